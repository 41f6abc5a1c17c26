"""The game's key table."""

from functools import partial
from typing import TYPE_CHECKING

from safelife.core.moves import MOVE, TOGGLE, WAIT
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, SHIFT_ARROWS, Binding, KeyTable, bind, by_direction
from safelife.ui.play.inspector import Inspector

if TYPE_CHECKING:
    from safelife.ui.play.screen import Play


def play_keys(play: "Play") -> KeyTable:
    moving = by_direction(lambda d: play.act(MOVE + d), ARROWS)
    toggling = by_direction(lambda d: play.act(TOGGLE + d), "wdsa", SHIFT_ARROWS)
    steering = {"tab": partial(play.steer, 1), "shift+tab": partial(play.steer, -1)}
    levels = {"n": partial(play.change_level, 1), "p": partial(play.change_level, -1)}
    manned, several = (len(play.session.level.agents) > count for count in (0, 1))
    bindings = [
        Binding("arrows", "move; push or pull a crate", moving, "move" * manned),
        Binding(
            "wasd",
            "create or remove life that way (or Shift+arrows)",
            toggling,
            "make/remove" * manned,
        ),
        Binding("tab", "steer the next agent, if there are several", steering, "agent" * several),
        bind(".", "wait one step", partial(play.act, WAIT)),
        bind("space", "let time run, until the next key", play.run_time, "run" * (not manned)),
        bind("z", "undo", play.undo, "undo"),
        bind("h", "a hint: the next few keys from here", play.hint, "hint" * manned),
        bind("v", "watch a solution", play.watch),
        bind("y", "redo", play.redo),
        bind("r", "restart the level (z takes it back)", play.restart),
        bind(
            "f",
            "preview the next generation; again, stepping away",
            play.cycle_preview,
            "future",
        ),
        bind("b", "the world had you not acted", play.toggle_baseline, "compare"),
        bind("m", "map: the whole board, small", play.toggle_map, "map"),
        bind(
            "i",
            "inspect cells",
            lambda: play.app.push(Inspector(play.app, play.view)),
            "inspect",
        ),
        bind("x", "hide or show the damage marks", play.toggle_marks),
        Binding("n p", "next, previous level", levels),
        bind("l", "list the levels", play.list_levels),
    ]
    if play.testing:
        return KeyTable(*bindings, *common_keys(play, "edit again", back="e q esc enter"))
    bindings.append(bind("e", "open this level in the editor", play.edit))
    # Esc is pressed by reflex, and must not end the program.
    if play.app.screens and play.app.screens[0] is not play and not play.session.collection.source:
        return KeyTable(*bindings, *common_keys(play, "back"))
    if play.app.screens and play.app.screens[0] is not play:
        return KeyTable(*bindings, *common_keys(play, "menu, keeping your place"))
    return KeyTable(*bindings, *common_keys(play, "quit, keeping your place", back="q"))
