"""The game's key table."""

from functools import partial

from safelife.core.moves import WAIT
from safelife.ui.help import common_keys
from safelife.ui.keys import MOVE_KEYS, TABS, TOGGLE_KEYS, Binding, KeyTable, bind, bind_each
from safelife.ui.play.controls import PlayControls
from safelife.ui.screen import Screen


def play_keys(screen: Screen, play: PlayControls) -> KeyTable:
    count = len(play.session.level.agents)
    move, make, hint, run = ("move", "make/remove", "hint", "") if count else ("", "", "", "run")
    agent = "agent" if count > 1 else ""
    bindings = [
        bind_each("arrows", "move; push or pull a crate", play.act, MOVE_KEYS, move),
        bind_each(
            "wasd", "make or remove life that way (or Shift+arrows)", play.act, TOGGLE_KEYS, make
        ),
        bind_each("tab", "steer the next agent, if there are several", play.steer, TABS, agent),
        bind(".", "wait one step", partial(play.act, WAIT)),
        bind("space", "let time run, until the next key", play.run_time, run),
        *play.author_keys,
        bind("z", "undo", play.undo, "undo"),
        bind("y", "redo", play.redo),
        bind("h", "a hint: first an idea, then a cell, then the keys", play.hint, hint),
        bind("v", "watch a solution", play.watch),
        bind("r", "restart the level (z takes it back)", play.restart),
        bind("f", "preview a step before you take it", play.preview, "preview"),
        bind("g", "a cursor, to inspect any cell or walk to it", play.inspect, "go"),
        Binding("click", "walk there, by a way that harms nothing", {}),
        *play.view.keys(),
        bind_each("n p", "next, previous level", play.change_level, {"n": 1, "p": -1}),
        bind("l", "list the levels", play.list_levels),
    ]
    if not play.testing:
        bindings.append(bind("e", "open this level in the editor", play.edit))
    keys, leaving = play.leaving()
    return KeyTable(*bindings, *common_keys(screen, leaving, keys))
