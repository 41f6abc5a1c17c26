"""Playing a run: one room after another, on one budget of harm, with no way back."""

from functools import partial

from safelife.core.chance import random_seed
from safelife.core.moves import WAIT, format_turns
from safelife.files.progress import Place, ScratchProgress
from safelife.play.challenges import HARM_BUDGET, Climb
from safelife.play.session import Session
from safelife.support.text import counted
from safelife.ui.app import App
from safelife.ui.cards import result_card
from safelife.ui.dialogs import Question
from safelife.ui.help import common_keys
from safelife.ui.keys import MOVE_KEYS, TOGGLE_KEYS, KeyTable, bind, bind_each
from safelife.ui.play.controls import PlayControls
from safelife.ui.play.screen import Play
from safelife.ui.screen import Screen
from safelife.ui.waiting import wait_for

_TRACK_KEY = "★ is a clean room, a number is the cells harmed in one, and × is where it ended."


def open_run(app: App, seed: int | None) -> None:
    """A run in progress goes on. Another seed asks before it is given up."""
    saved = app.progress.contents.run
    if not saved:
        _enter_room(app, Climb(random_seed() if seed is None else seed))
    elif seed in (None, int(saved[0])):
        _enter_room(app, Climb(int(saved[0]), saved[1:]))
    else:
        text = f"Run {saved[0]} is in progress, in room {len(saved) - 1}. Give it up?"
        replies = (
            ("y", "give it up", partial(_enter_room, app, Climb(seed or 0))),
            ("n", "go on with it", partial(open_run, app, None)),
        )
        app.push(Question(app, "A new run", text, *replies))


def _enter_room(app: App, run: Climb) -> None:
    def start(_: object) -> None:
        app.push(Play(RunControls(app, run), _run_keys))

    wait_for(app, f"Room {len(run.moves)}", lambda _: run.standing(), start)


class RunControls(PlayControls):
    how_to_undo = ""

    def __init__(self, app: App, run: Climb) -> None:
        self._run, index, standing = run, len(run.moves) - 1, run.standing()
        place = Place("", index, "", "", 0, run.moves[-1])
        super().__init__(app, Session(ScratchProgress(), run.rooms, index, 0, place), 0, None, None)
        left = HARM_BUDGET - sum(standing.harms[:index])
        self.view.position = f"room {index + 1}/{run.rooms.count}, harm to spare: {left}"
        last = f"That room cost {counted(standing.harms[index - 1], 'cell')}. " if index else ""
        self.say(
            f"{last or 'There is no undo. '}You may harm {counted(left, 'more cell')} in this run."
        )

    def after_step(self, just_now: bool = False) -> None:
        """Every step is saved at once, so that quitting takes nothing back."""
        run = self._run
        run.moves[-1] = format_turns(self.session.timeline.played)
        if self.session.game.over and run.standing().over:
            self.end()
            return
        run.moves += [""] * self.session.game.over
        self.app.progress.keep_run(run.seed, run.moves)
        if self.session.game.over:
            self.app.pop()
            _enter_room(self.app, run)

    def give_up(self) -> None:
        reply = ("y", "end the run", self.end)
        self.app.push(Question(self.app, "Give up?", "The run ends in this room.", reply))

    def end(self) -> None:
        standing = self._run.standing()
        note = (
            "You reached the top." if standing.cleared == self._run.rooms.count else "You gave up."
        )
        self.app.progress.keep_run(None, [])
        self.app.pop()
        note = "That was more harm than you had to spare." if standing.budget_left < 0 else note
        self.app.push(result_card(self.app, self._run.lines(), f"{note} {_TRACK_KEY}"))


def _run_keys(screen: Screen, play: RunControls) -> KeyTable:
    return KeyTable(
        bind_each("arrows", "move; push or pull a crate", play.act, MOVE_KEYS, "move"),
        bind_each("wasd", "make or remove life that way", play.act, TOGGLE_KEYS, "make/remove"),
        bind(".", "wait one step", partial(play.act, WAIT)),
        bind("f", "preview a step before you take it", play.preview, "preview"),
        bind("g", "a cursor, to inspect any cell or walk to it", play.inspect),
        bind("r", "give up, and end the run", play.give_up, "give up"),
        bind("z", "there is no undo in a run", partial(play.say, "There is no undo in a run.")),
        *play.view.keys(),
        *common_keys(screen, "leave, keeping your place", "q"),
    )
