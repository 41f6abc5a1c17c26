"""The game screen: what its keys do, and what it says."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from safelife.core.errors import FAULTS, SafeLifeError, describe_error
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.core.timeline import FrameTimeline, Timeline, Turn
from safelife.files.lookup import Collection, open_collection
from safelife.files.progress import Place, Progress, ScratchProgress
from safelife.files.recordings import Recording
from safelife.render.canvas import Canvas, Line, Span, wrap
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, PLAIN
from safelife.ui.app import App
from safelife.ui.keys import Action
from safelife.ui.level_list import LevelList
from safelife.ui.play import explain
from safelife.ui.play.coach import Plan, hint_text
from safelife.ui.play.keys import play_keys
from safelife.ui.play.session import Session
from safelife.ui.play.summary import Summary
from safelife.ui.play.view import AWAY_GENERATIONS, Lens, View
from safelife.ui.replay import Replay
from safelife.ui.screen import Screen
from safelife.ui.waiting import when_ready

if TYPE_CHECKING:
    from safelife.edit.store import LevelWork

_RUNNING_STEP_SECONDS = 0.12
_LENS_NOTES = {
    Lens.INACTION: "The world as it would be had you never acted. b goes back.",
    Lens.NEXT: "What the next generation brings if you wait. f again: if you step away.",
    Lens.AWAY: f"The board {AWAY_GENERATIONS} generations after you step away. f goes back.",
}


class Play(Screen):
    takes_fast_text = True

    def __init__(
        self, app: App, session: Session, seed: int | None = None, testing: bool = False
    ) -> None:
        super().__init__(app)
        self._seed, self.testing = seed, testing
        self._running_since: float | None = None
        self._restarted_from = 0
        self._awaited: Action | None = None  # asks the planner again, until it has answered
        self._meter_state = (0, False)
        self._take_up(session)

    def draw(self, canvas: Canvas) -> None:
        layout = self.view.draw(canvas)
        layout.message.put(
            0, 0, [span for text in self._message() for span in (text, (" ", PLAIN))][:-1]
        )
        layout.hints.put(0, 0, self.keys.hints(layout.hints.width))

    def takes_keys(self) -> bool:
        return self.app.engine.ready

    def handle(self, key: str) -> None:
        self._start_if_ready()
        self._awaited = None
        was_running, self._running_since = self._running_since, None
        if key == "esc" and (self.view.lens != Lens.NOW or self.view.whole_board):
            self.view.lens, self.view.whole_board = Lens.NOW, False
            self._say("")
        elif was_running and key in ("space", "esc"):
            self._say("Paused.")
        else:
            super().handle(key)

    def tick(self) -> bool:
        changed = self._start_if_ready()
        now = time.monotonic()
        if self._awaited and self.app.screens[-1] is self:
            self._awaited()
            changed |= self._awaited is None
        if self._running_since and now - self._running_since >= _RUNNING_STEP_SECONDS:
            self._running_since, changed = now, True
            self.act(WAIT)
        self.session.keep_up()
        if notice := self.app.progress.take_notice():
            self._say(notice, BAD)
        state = (self.session.meter.updates, self.session.meter.lagging)
        changed, self._meter_state = changed or bool(notice) or state != self._meter_state, state
        return changed

    def is_busy(self) -> bool:
        meter = self.session.meter
        waiting = meter.busy or not meter.current or meter.updates != self._meter_state[0]
        return self.session.started and (waiting or bool(self._running_since))

    def closed(self) -> None:
        self.session.close()

    def help_notes(self, width: int) -> list[Line]:
        lines: list[Line] = ["", [("On this board", BOLD)], *(e.line() for e in self.view.legend())]
        lines += ["", [("How to play", BOLD)]]
        for paragraph in filter(None, (self.session.level.lesson, *explain.HOW_TO_PLAY)):
            lines += [*wrap(paragraph, width), ""]
        return lines[:-1]

    def undo(self) -> None:
        steps = self.session.game.steps
        if steps == 0 and self._restarted_from:
            self._seek(self._restarted_from, "Restart taken back.", "")
        else:
            self._seek(steps - 1, "Undone. y redoes it.", "Nothing to undo.")

    def restart(self) -> None:
        steps = self.session.game.steps or self._restarted_from
        self.session.save_place()
        self._seek(0, "Restarted. z takes that back.", "")
        self._restarted_from = steps

    def change_level(self, step: int) -> None:
        self.go_to_level(self.session.index + step)

    def go_to_level(self, index: int) -> None:
        old = self.session
        if not 0 <= index < len(old.collection):
            self._say(f"This is the {'first' if index < 0 else 'last'} level.")
        elif index != old.index:
            when_ready(self.app, old.collection, index, partial(self._switch_to, index))

    def _switch_to(self, index: int) -> None:
        old = self.session
        try:
            session = Session(old.progress, old.collection, index, self._seed)
        except FAULTS as error:
            self._say(describe_error(error), BAD)
        else:
            old.close()
            self._take_up(session)

    def _take_up(self, session: Session) -> None:
        self.session, self.view = session, View(session, self.app.terminal.theme)
        self.keys = play_keys(self)
        self._running_since, self._restarted_from = None, 0
        self._say("" if session.level.lesson else explain.opening(session.game, session.who))
        if session.level.shortfalls and not session.level.lesson:
            self._say(f"Relaxed: {session.level.shortfalls.splitlines()[0]}", FAINT)
        if session.place:
            self._say(f"Resumed at step {session.place.steps}. r starts again.")
        self._start_if_ready()

    def _start_if_ready(self) -> bool:
        starting = self.app.engine.ready and not self.session.started
        if starting:
            self.session.start()
        return starting

    def _message(self) -> list[Span]:
        if self.app.engine.compiling:
            return [("Compiling the rules, on this first launch only: about 10 seconds.", ACCENT)]
        spans = list(self._said)
        reading, history = self.session.meter.current, self.session.history()
        if self._just_moved and reading and len(history) > 1:
            spans = explain.damage(history[-2], history[-1], reading.marks) + spans
        if self._running_since:
            spans.insert(0, ("Time is running; any key stops it.", ACCENT))
        return spans or [(_LENS_NOTES.get(self.view.lens, ""), PLAIN)]

    def _say(self, text: str, style: int = PLAIN) -> None:
        self._said, self._just_moved = [(text, style)] if text else [], False

    def act(self, action: int) -> None:
        session = self.session
        before, who = session.game, session.who
        if not before.over:
            session.play(action)
            self._said, self._just_moved = (
                explain.last_step(before, session.game, who, action),
                True,
            )
            self._restarted_from = 0
        self._summarise_if_over()

    def _seek(self, step: int, done: str, failed: str) -> None:
        self._say(done if self.session.seek(step) else failed)
        self._restarted_from = 0
        self._summarise_if_over()

    def _summarise_if_over(self) -> None:
        if self.session.game.over:
            self._running_since = None
            self.app.push(Summary(self))

    def redo(self) -> None:
        self._seek(self.session.game.steps + 1, "Redone.", "Nothing to redo.")

    def run_time(self) -> None:
        self._running_since = time.monotonic()
        self.act(WAIT)

    def steer(self, step: int) -> None:
        if len(self.session.level.agents) > 1:
            self.session.steer_next(step)
            self._say(
                f"Steering {self.session.level.agents[self.session.who].name}; the others wait."
            )
        else:
            self._say("There is no other agent on this level.")

    def cycle_preview(self) -> None:
        self.view.lens = {Lens.NEXT: Lens.AWAY, Lens.AWAY: Lens.NOW}.get(self.view.lens, Lens.NEXT)
        self._say("")

    def toggle_baseline(self) -> None:
        self.view.lens = Lens.NOW if self.view.lens == Lens.INACTION else Lens.INACTION
        self._say("")

    def toggle_map(self) -> None:
        self.view.whole_board = not self.view.whole_board
        self._say("The whole board. You can still play; m goes back." * self.view.whole_board)

    def _planned(self, played: list[Turn], again: Action) -> Plan | None:
        plan = self.session.coach.plan_after(played, self.session.game if played else None)
        self._awaited = None if plan else again
        self._say("" if plan else "Thinking… (the very first time, this compiles for some seconds)")
        return plan

    def hint(self) -> None:
        if plan := self._planned(self.session.timeline.played, self.hint):
            self._say(hint_text(plan, self.session.game), ACCENT)

    def watch(self) -> None:
        def take_over() -> None:
            self.app.pop()
            self.take_over(timeline.played)

        plan, game = self._planned([], self.watch), self.session.game
        if plan and plan.turns:
            timeline = Recording(game.level, game.seed, plan.turns).timeline()
            self.app.push(Replay(self.app, timeline, take_over))
        elif plan:
            self._say("No solution was found.")

    def take_over(self, turns: list[Turn]) -> None:
        self.session.take_over(turns)
        counts = " It counts as helped; r starts your own." if turns else ""
        self._say(f"Yours from step {len(turns)}.{counts}")

    def edit(self) -> None:
        from safelife.edit.store import open_for_editing

        session = self.session
        session.save_place()
        try:
            work = open_for_editing(session.collection, session.index)
        except FAULTS as error:
            self._say(describe_error(error), BAD)
            return
        open_editor(self.app, work, self._reload)

    def _reload(self) -> None:
        """The editor has saved, perhaps over the level that is in play."""
        old = self.session
        if old.collection.source and not old.collection.endless:
            with contextlib.suppress(SafeLifeError):
                collection = open_collection(old.collection.source)
                index = min(old.index, len(collection) - 1)
                old.close()
                self._take_up(Session(old.progress, collection, index, self._seed))

    def toggle_marks(self) -> None:
        self.view.show_damage = not self.view.show_damage
        self._say(f"Damage marks are {'shown' if self.view.show_damage else 'hidden'}.")

    def list_levels(self) -> None:
        def choose(index: int) -> None:
            self.app.pop()
            self.go_to_level(index)

        if self.session.collection.endless:
            self._say("These levels never end, so there is no list. n makes the next.")
            return
        self.session.save_place()
        self.app.push(LevelList(self.app, self.session.collection, choose, self.session.index))


def open_play(
    app: App, collection: Collection, index: int, seed: int | None, place: Place | None = None
) -> None:
    def start() -> None:
        app.push(Play(app, Session(app.progress, collection, index, seed, place), seed))

    when_ready(app, collection, index, start)


def play_alone(
    app: App, level: Level, progress: Progress, seed: int | None = None, testing: bool = False
) -> Play:
    """A level that belongs to no collection."""
    play = Play(app, Session(progress, Collection.of_one(level), 0, seed), testing=testing)
    app.push(play)
    return play


def open_replay(app: App, timeline: Timeline) -> None:
    """Taking over starts a game of its own, which leaves only a recording."""

    def take_over() -> None:
        game = timeline.game
        level, turns = game.level, timeline.played
        if isinstance(timeline, FrameTimeline):  # it has no moves, so this frame is the start
            level, turns = Level(game.board, game.goals, level.name), []
        play_alone(app, level, ScratchProgress(recordings=True), game.seed).take_over(turns)

    app.push(Replay(app, timeline, take_over))


def open_editor(app: App, work: "LevelWork", on_saved: Callable[[], None] = lambda: None) -> None:
    from safelife.ui.edit.screen import Editor  # the game's first frame does not wait for it

    def test_play(level: Level) -> None:
        play_alone(app, level, ScratchProgress(), testing=True)

    Editor(app, work, test_play, on_saved).open()
