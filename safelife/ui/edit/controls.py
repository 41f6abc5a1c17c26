"""What the editor's keys do, beyond what its state does by itself."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from safelife.core import cells
from safelife.core.level import Level
from safelife.edit.checks import Problem, review
from safelife.edit.clip import Clip
from safelife.edit.state import EditorState
from safelife.edit.work import LevelWork
from safelife.game.game import Game
from safelife.game.timeline import Timeline
from safelife.render.canvas import Span
from safelife.render.style import PLAIN
from safelife.support.newest import Newest, Wanted
from safelife.ui.app import App
from safelife.ui.dialogs import Item, Picker, Question, Reply
from safelife.ui.edit.patterns import Patterns
from safelife.ui.edit.properties import Properties
from safelife.ui.edit.routes import Routes
from safelife.ui.edit.solving import solve_and_store
from safelife.ui.edit.suite import SuiteBrowser
from safelife.ui.edit.time_preview import TimePreview
from safelife.ui.edit.view import EditorView, Findings
from safelife.ui.keys import Command
from safelife.ui.saving import Saving
from safelife.ui.scrolling import clamped

# Plays a level, and gives the game's timeline. The command keeps what is being played.
TestPlay = Callable[[Level, Command], Timeline]


class EditorControls:
    def __init__(
        self,
        app: App,
        work: LevelWork,
        test_play: TestPlay,
        watch: Callable[[Timeline], None],
        on_saved: Command | None,
    ) -> None:
        self.app, self._test_play, self._on_saved = app, test_play, on_saved
        self.state = state = EditorState(work.document)
        self.view = EditorView(state, app.terminal.theme)
        self.said: Span | None = None
        self.saving = Saving(app, work, self._say)
        self.patterns, self.properties = Patterns(app, state, self._say), Properties(app, state)
        self.routes = Routes(app, work.document, self._say, watch)
        self._tested: tuple[str, Timeline] | None = None  # the level's name, and the last test play
        self.checker: Newest[Level, Findings] = Newest(_find)

    def file_name(self) -> str:
        work = self.saving.work
        return work.file.path.name if work.file else f"a copy of {Path(work.origin).stem}"

    def findings(self) -> Findings:
        found = self.checker.answer or Findings()
        return replace(found, current=found.level is self.state.level)

    def _say(self, text: str) -> None:
        self.said = (text, PLAIN)

    def place(self, flags: int, another_agent: bool = False) -> None:
        if self.state.floating:
            return
        self.state.choose(flags)
        if not self.state.tool:
            self.state.paint(another_agent)

    def paint(self) -> None:
        self.state.finish() if self.state.pending else self.state.paint()

    def pick_up(self) -> None:
        self.state.brush.pick_up(self.state.cell_at_cursor())
        self._say(
            f"The brush is now {cells.cell_name(self.state.brush.cell)}. Space paints with it."
        )

    def tool(self, tool: str) -> None:
        self.state.finish() if self.state.tool == tool else self.state.begin(tool)

    def select(self) -> None:
        self.state.cancel() if self.state.selection else self.state.begin()

    def toggle_both(self) -> None:
        self.state.both_grids = both = not self.state.both_grids
        self._say(f"Selections take {'both grids' if both else 'only the grid being edited'}.")

    def copy(self, cut: bool = False) -> None:
        rows, columns = self.state.copy().size
        self.patterns.offer_as_text()
        self.state.clear() if cut else self.state.cancel()
        self._say(
            f"{'Cut' if cut else 'Copied'} {rows}x{columns}. V pastes it, here or in another level."
        )

    def flip_or_zoom_out(self) -> None:
        if self.state.selection or self.state.floating:
            self.state.change_clip(partial(Clip.flipped, left_right=False))
        else:
            self.view.window.zoom(-1)

    def to_other_grid(self) -> None:
        self.state.lift()
        self.state.switch_grid()

    def history(self, back: bool) -> None:
        if not self.state.pending and not self.state.document.step_history(back):
            self._say(f"Nothing to {'undo' if back else 'redo'}.")
        self.state.cancel(keep_selection=True)

    def page(self, step: int) -> None:
        document = self.state.document
        document.index = clamped(document.index + step, len(document.levels))
        self.state.cancel()

    def solve(self) -> None:
        self.state.cancel()
        solve_and_store(self.app, self.state.document, self._say)

    def browse(self) -> None:
        self.state.cancel()
        self.app.push(SuiteBrowser(self.app, self.state.document, self.file_name()))

    def list_problems(self) -> None:
        def jump(problem: Problem) -> None:
            if problem.cells is not None:
                self.state.cancel()
                row, column = np.argwhere(problem.cells)[0].tolist()
                self.state.cursor = (row, column)
            self._say(problem.text)

        def item(problem: Problem) -> Item:
            level = self.state.level
            answers: list[Reply] = [("enter", "show me", partial(jump, problem))]
            if problem.name:
                meant = replace(level, intended=[*level.intended, problem.name])
                answers.append(("i", "it is intended", partial(self.state.document.edit, meant)))
            question = Question(self.app, "Problem", f"{problem.text}.", *answers)
            return Item(problem.text, partial(self.app.push, question))

        findings = self.findings()
        if findings.current and findings.problems:
            items = list(map(item, findings.problems))
            self.app.push(Picker(self.app, "Problems", lambda: items))
        else:
            self._say("No problems found." if findings.current else "Still checking.")

    def enter(self) -> None:
        if self.state.pending:
            self.state.finish()
            return
        level, depth = self.state.level, len(self.app.screens)

        def edit_again() -> None:
            while len(self.app.screens) > depth:
                self.app.pop()

        self._tested = level.name, self._test_play(level, partial(self.keep_test, edit_again))

    def keep_test(self, then: Callable[[], None] = lambda: None) -> None:
        name, timeline = self._tested or ("", None)
        self.routes.keep(
            timeline.played if timeline and name == self.state.level.name else [], then
        )

    def preview(self, running: bool) -> None:
        self.state.finish()
        self.app.push(TimePreview(self.app, self.view, self.findings(), running))

    def save(self) -> None:
        if self.state.pending:
            self.state.finish()
        self.saving.save()

    def leave(self) -> None:
        def close() -> None:
            self.app.pop()
            if self.saving.saved and self._on_saved:
                self._on_saved()

        self.state.cancel() if self.state.pending else self.saving.leave(close)


def _find(level: Level, wanted: Wanted) -> Findings:
    game = Game(level)
    found = review(level, wanted=wanted)
    return Findings(level, (game.available, game.required), found.problems, len(found.routes))
