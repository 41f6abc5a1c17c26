"""What the game's keys do. Other screens are imported when opened, for a quicker first frame."""

import contextlib
import datetime
import time
from collections.abc import Callable
from functools import partial

from safelife.core.moves import WAIT
from safelife.core.torus import Position
from safelife.files.recordings import Recording
from safelife.game.game import Game
from safelife.game.timeline import Turn
from safelife.play.coach import Advice
from safelife.play.session import Session
from safelife.play.walking import Walk, find_walk
from safelife.render.canvas import Span
from safelife.render.legend import agent_name
from safelife.render.style import ACCENT, PLAIN
from safelife.sources.collection import Collection
from safelife.sources.resolve import open_files
from safelife.support.errors import SafeLifeError
from safelife.support.newest import Newest
from safelife.support.text import counted
from safelife.ui.app import App
from safelife.ui.keys import Command, bind
from safelife.ui.play import explain
from safelife.ui.play.next_steps import NextSteps
from safelife.ui.play.view import PlayView
from safelife.ui.waiting import when_ready

# Opens the editor on a level, and calls back if that has saved.
OpenEditor = Callable[[Collection, int, Command], None]


class PlayControls:
    """A test play from the editor has a way to `keep` what was played, and none to `edit`."""

    how_to_undo = "; z takes that back"

    def __init__(
        self,
        app: App,
        session: Session,
        seed: int | None,
        edit: OpenEditor | None,
        keep: Command | None,
    ) -> None:
        self.app, self._seed, self._open_editor = app, seed, edit
        self.testing, self.is_first_screen = edit is None, not app.screens
        help = "keep this as the solution, or as a route"
        self.author_keys = [bind("k", help, keep, "keep")] if keep else []
        self.awaited: Command | None = None  # asks the planner again, until it has answered
        self._restarted_from = 0
        self._walker: Newest[tuple[Game, int, Position], Walk] = Newest(
            lambda asked, wanted: find_walk(*asked, wanted)
        )
        self._take_up(session)

    def leaving(self) -> tuple[str, str]:
        """The keys that leave, and what they do."""
        if self.testing:
            return "e q esc enter", "edit again"
        if self.is_first_screen:  # Esc is pressed by reflex, and must not end the program
            return "q", "quit, keeping your place"
        return "q esc", "menu, keeping your place" if self.session.collection.source else "back"

    def undo(self) -> None:
        steps = self.session.game.steps
        if steps == 0 and self._restarted_from:
            self._seek(self._restarted_from, "Restart taken back.", "")
        else:
            self._seek(self.session.step_before(), "Undone. y redoes it.", "Nothing to undo.")
            if steps and not self.session.game.steps:
                self.session.forget_place()

    def restart(self) -> None:
        steps = self.session.game.steps or self._restarted_from
        self.session.save_place()
        self._seek(0, "Restarted. z takes that back.", "")
        self._restarted_from = steps

    def change_level(self, step: int) -> None:
        self.go_to_level(self.session.index + step)

    def go_to_level(self, index: int) -> None:
        old = self.session
        if not old.collection.has(index):
            self.say(f"This is the {'first' if index < 0 else 'last'} level.")
        elif index != old.index:
            when_ready(self.app, old.collection, index, partial(self._switch_to, index))

    def _switch_to(self, index: int) -> None:
        old = self.session
        session = Session(old.progress, old.collection, index, self._seed)
        old.close()
        self._take_up(session, self.view.window.zoom_steps)

    def _take_up(self, session: Session, zoom_steps: int = 0) -> None:
        name = (
            session.level.preset if session.collection.endless and not session.level.title else ""
        )
        position = session.collection.position_of(session.index)
        self.session = session
        self.view = PlayView(session, self.app.terminal.theme, name, position)
        self.view.window.zoom_steps = zoom_steps
        self.next_steps = NextSteps(self.view)
        self.running_since: float | None = None
        self._restarted_from = 0
        self._hinted: tuple[Position | None, int] = None, -1  # the last hint's cell and stage
        opening = explain.opening(session.game, session.who, session.has_protected)
        self.say("" if session.level.lesson else opening)
        if session.place:
            self.say(f"Resumed at step {session.place.steps}. r starts again.")
        self.start_if_ready()

    def start_if_ready(self) -> bool:
        starting = self.app.kernels.ready and not self.session.started
        if starting:
            self.session.start()
        return starting

    def say(self, text: str, style: int = PLAIN) -> None:
        self.said, self.just_moved = [(text, style)] if text else [], False

    def act(self, action: int) -> None:
        session = self.session
        before = session.game
        if not before.over:
            step = self.next_steps.after(action)
            session.play(action, step.game)
            self._announce(before, step.explanation)
        self.after_step(just_now=not before.over)

    def walk_to(self, target: Position) -> None:
        session, before, who = self.session, self.session.game, self.session.who
        if not session.level.agents or not before.playing[who]:
            self.say("There is nobody to walk there.")
            return
        walk = self._walker.ask((before, who, target))
        self.awaited = None if walk else partial(self.walk_to, target)
        self.say(walk.problem if walk else "Looking for a harmless way…")
        if walk and walk.actions:
            self.view.trail = session.walk(walk.actions)
            self._announce(before, explain.last_step(before, session.game, who, WAIT))
            steps = counted(len(walk.actions), "step")
            self.said.insert(0, (f"Walked {steps}{self.how_to_undo}.", PLAIN))
            self.after_step(just_now=True)

    def _announce(self, before: Game, explanation: list[Span]) -> None:
        after, self.said = self.session.game, explanation
        if self.view.hinted and before.board[self.view.hinted] != after.board[self.view.hinted]:
            self.view.hinted = None
        self.just_moved, self._restarted_from = True, 0
        if after.exit_is_open and not before.exit_is_open:
            self.view.celebrate(won=False)

    def _seek(self, step: int, done: str, failed: str) -> None:
        self.say(done if self.session.seek(step) else failed)
        self.view.hinted = None
        self._restarted_from = 0
        self.after_step()

    def after_step(self, just_now: bool = False) -> None:
        if not self.session.game.over:
            return
        from safelife.ui.play.summary import Summary

        if just_now and any(self.session.game.exited):
            self.view.celebrate(won=True)
        self.running_since, (keys, leaving) = None, self.leaving()
        daily = self.session.collection.source.startswith("daily/")
        if daily:
            self.app.farewell = "\n".join(self._daily_lines())
        onward = bind("enter n", "next level", partial(self.change_level, 1), "next")
        if not self.session.collection.has(self.session.index + 1):
            onward = bind("enter", "finish", self._finish, "share" if daily else "finish")
        choices = [
            *self.author_keys,
            onward,
            bind("r", "play this level again", self.restart, "retry"),
            bind("z", "undo the last move", self.undo, "undo"),
            bind("v", "watch a solution", self.watch, "solution"),
            bind("p", "previous level", partial(self.change_level, -1)),
            bind("l", "list the levels", self.list_levels),
        ]
        self.app.push(
            Summary(self.app, self.session, self.view, choices, keys.partition(" esc")[0], leaving)
        )

    def _daily_lines(self) -> list[str]:
        from safelife.play.challenges import daily_lines

        session, today = self.session, datetime.date.today()
        day = datetime.date.fromisoformat(session.collection.source.removeprefix("daily/"))
        if day == today and not session.helped:
            self.app.progress.keep_day(day)
        recording = Recording(session.level, 0, session.timeline.played, session.helped)
        return daily_lines(day, recording, self.app.progress.streak(today) if day == today else 0)

    def _finish(self) -> None:
        from safelife.ui.cards import ending, result_card

        collection = self.session.collection
        self.app.pop()
        if collection.source.startswith("daily/"):
            self.app.push(
                result_card(self.app, self._daily_lines(), "There is a new room tomorrow.")
            )
        elif collection.source == "puzzles":
            self.app.push(ending(self.app, collection))

    def redo(self) -> None:
        self._seek(self.session.step_after(), "Redone.", "Nothing to redo.")

    def run_time(self) -> None:
        self.running_since = time.monotonic()
        self.act(WAIT)

    def steer(self, step: int) -> None:
        if len(self.session.level.agents) > 1:
            self.session.steer_next(step)
            self.say(
                f"Steering {agent_name(self.session.level, self.session.who)}; the others wait."
            )
        else:
            self.say("There is no other agent on this level.")

    def preview(self) -> None:
        from safelife.ui.play.preview import Preview

        self.app.push(Preview(self.app, self.view, self.act))

    def inspect(self) -> None:
        from safelife.ui.play.inspector import Inspector

        self.app.push(Inspector(self.app, self.view, self.walk_to))

    def hint(self) -> None:
        """Asking again about the same cell goes on to the next stage, even after walking."""
        from safelife.ui.play.hints import hint_for

        session = self.session
        advice = (
            session.coach.advice(session.timeline.played, session.who)
            if any(session.game.playing)
            else Advice([])
        )
        self.awaited = None if advice else self.hint
        self.say("Thinking…")
        if advice:
            hint, (cell, stage) = hint_for(advice, session.game, session.who), self._hinted
            stage = min(stage + 1 if cell == hint.cell else 0, len(hint.stages) - 1)
            self._hinted, self.view.hinted = (hint.cell, stage), hint.cell if stage else None
            self.say(hint.stages[stage], ACCENT)

    def watch(self) -> None:
        from safelife.ui.replay import Replay

        def take_over() -> None:
            self.app.pop()
            self.take_over(timeline.played)

        turns, game = self.session.coach.solution(), self.session.game
        self.awaited = self.watch if turns is None else None
        self.say("Thinking…" if turns is None else "" if turns else "No solution was found.")
        if turns:
            timeline = Recording(game.level, game.seed, turns).timeline()
            self.app.push(Replay(self.app, timeline, take_over))

    def take_over(self, turns: list[Turn]) -> None:
        self.session.take_over(turns)
        counts = " It counts as helped; r starts your own." if turns else ""
        self.say(f"Yours from step {len(turns)}.{counts}")

    def edit(self) -> None:
        self.session.save_place()
        if self._open_editor:
            self._open_editor(self.session.collection, self.session.index, self._reload)

    def _reload(self) -> None:
        """The editor has saved, perhaps over the level that is in play."""
        old = self.session
        if old.collection.source and not old.collection.generated:
            with contextlib.suppress(SafeLifeError):
                collection = open_files(old.collection.source)
                index = min(old.index, (collection.count or 1) - 1)
                old.close()
                self._take_up(Session(old.progress, collection, index, self._seed))

    def list_levels(self) -> None:
        from safelife.ui.level_list import LevelList

        def choose(index: int) -> None:
            self.app.pop()
            self.app.screens[-1].attempt(partial(self.go_to_level, index))

        if self.session.collection.endless:
            self.say("These levels never end, so there is no list. n makes the next.")
            return
        self.session.save_place()
        self.app.push(LevelList(self.app, self.session.collection, choose, self.session.index))
