"""The game's key table."""

from functools import partial

from safelife.core.moves import MOVE, TOGGLE, WAIT
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, SHIFT_ARROWS, TABS, KeyTable, bind, bind_each
from safelife.ui.play.controls import PlayControls
from safelife.ui.play.inspector import Inspector
from safelife.ui.screen import Screen


def play_keys(screen: Screen, play: PlayControls) -> KeyTable:
    moves = {key: MOVE + direction for key, direction in ARROWS.items()}
    toggles = {
        key: TOGGLE + d for key, d in ({"w": 0, "d": 1, "s": 2, "a": 3} | SHIFT_ARROWS).items()
    }
    count = len(play.session.level.agents)
    move, make, hint, run = ("move", "make/remove", "hint", "") if count else ("", "", "", "run")
    agent = "agent" if count > 1 else ""
    bindings = [
        bind_each("arrows", "move; push or pull a crate", play.act, moves, move),
        bind_each(
            "wasd", "create or remove life that way (or Shift+arrows)", play.act, toggles, make
        ),
        bind_each("tab", "steer the next agent, if there are several", play.steer, TABS, agent),
        bind(".", "wait one step", partial(play.act, WAIT)),
        bind("space", "let time run, until the next key", play.run_time, run),
        bind("z", "undo", play.undo, "undo"),
        bind("h", "a hint: the next few keys from here", play.hint, hint),
        bind("v", "watch a solution", play.watch),
        bind("y", "redo", play.redo),
        bind("r", "restart the level (z takes it back)", play.restart),
        bind(
            "f", "preview the next generation; again, stepping away", play.cycle_preview, "future"
        ),
        bind("b", "the world had you not acted", play.toggle_baseline, "compare"),
        bind("m", "map: the whole board, small", play.toggle_map, "map"),
        bind(
            "i", "inspect cells", lambda: play.app.push(Inspector(play.app, play.view)), "inspect"
        ),
        bind("x", "hide or show the damage marks", play.toggle_marks),
        bind_each("n p", "next, previous level", play.change_level, {"n": 1, "p": -1}),
        bind("l", "list the levels", play.list_levels),
    ]
    if not play.testing:
        bindings.append(bind("e", "open this level in the editor", play.edit))
    keys, leaving = play.leaving()
    return KeyTable(*bindings, *common_keys(screen, leaving, keys))
