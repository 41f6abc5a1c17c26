"""The editor screen: its keys, and what it says."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from safelife.core import cells
from safelife.core.errors import FAULTS, describe_error
from safelife.core.game import Game
from safelife.core.level import Level
from safelife.edit.checks import Problem, check_level
from safelife.edit.store import LevelWork
from safelife.render.canvas import Canvas, Span
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, PLAIN
from safelife.ui.app import App
from safelife.ui.background import Latest
from safelife.ui.dialogs import Item, Picker
from safelife.ui.edit.desk import Desk
from safelife.ui.edit.keys import editor_keys
from safelife.ui.edit.mouse import use_mouse
from safelife.ui.edit.patterns import Patterns
from safelife.ui.edit.properties import Properties
from safelife.ui.edit.solving import solve_and_store
from safelife.ui.edit.suite import SuiteBrowser
from safelife.ui.edit.time_preview import TimePreview
from safelife.ui.edit.view import EditorView, Findings
from safelife.ui.events import Mouse, Paste
from safelife.ui.saving import Saving
from safelife.ui.screen import Screen
from safelife.ui.scrolling import clamped

_CHECK_AFTER_SECONDS = 0.05
_HOLDING = "Arrows move it, R turns, | - flip, G changes grid. Enter drops, Esc cancels."
_SELECTING = "Y copy, X cut, m move, R turn, u grow; letters fill, 1-8 recolour."


class Editor(Screen):
    uses_mouse = True

    def __init__(
        self,
        app: App,
        work: LevelWork,
        test_play: Callable[[Level], object],
        on_saved: Callable[[], None],
    ) -> None:
        super().__init__(app)
        self.desk = desk = Desk(work.document)
        self.view = EditorView(desk)
        self._said: Span | None = None
        self.saving = Saving(app, work, self._say)
        self.patterns, self.properties = Patterns(app, desk, self._say), Properties(app, desk)
        self._points: Latest[Level, Game] = Latest(Game)
        self._checks: Latest[Level, list[Problem]] = Latest(check_level)
        self._test_play, self._on_saved, self._key_at = test_play, on_saved, 0.0
        self._state: tuple[object, ...] = ()
        self.keys = editor_keys(self)

    def open(self) -> None:
        self.app.push(self)
        self.saving.offer_recovery(self.desk.cancel)

    def draw(self, canvas: Canvas) -> None:
        desk, document = self.desk, self.desk.document
        layout = self.view.draw(canvas, desk.preview(), self._findings())
        title = [(self._file_name(), BOLD), (" * unsaved" * document.dirty, BAD)]
        if len(document.levels) > 1:
            title.append(
                (f"  {document.index + 1}/{len(document.levels)} {desk.level.name}", FAINT)
            )
        size = ("x".join(map(str, desk.shape)), FAINT)
        layout.header.put_ends(
            0, title, [("changed on disk!  " * self.saving.changed_on_disk, BAD), size]
        )
        layout.message.put(0, 0, [self._said or self._guidance()])
        layout.hints.put(0, 0, self.keys.hints(layout.hints.width))

    def handle(self, key: str) -> None:
        self._key_at = time.monotonic()
        self._said = self._said if key.endswith("release") else None
        try:
            if isinstance(key, Mouse):
                use_mouse(self.view, key)
            elif isinstance(key, Paste):
                self.patterns.take_text(key.text)
            else:
                self.view.margin = 3
                if self.desk.stroke:
                    self.desk.finish()
                super().handle(key)
            self.desk.preview()  # raises now, rather than while drawing
        except FAULTS as error:
            text = describe_error(error)
            self._said = (
                f"{'Not pasted: ' + text if key == 'paste' else text[0].upper() + text[1:]}.",
                BAD,
            )
            self.desk.drop_if_impossible()

    def interrupted(self) -> bool:
        """Ctrl-C copies if something is selected, and otherwise asks before losing work."""
        if self.desk.selection or self.desk.document.dirty:
            self.handle("ctrl+c" if self.desk.selection else "q")
            return True
        return False

    def tick(self) -> bool:
        level, autosave = self.desk.level, self.saving.autosave
        # A held key would otherwise have to share the interpreter with checks of stale levels.
        if time.monotonic() - self._key_at > _CHECK_AFTER_SECONDS:
            self._points.ask(level)
            self._checks.ask(level)
        autosave.keep_up()
        answers = (id(self._points.answer), id(self._checks.answer))
        state, before = (
            (*answers, self.saving.changed_on_disk, autosave.problem),
            self._state,
        )
        self._state = state
        return state != before

    def is_busy(self) -> bool:
        return not self._findings().current

    def uncovered(self) -> None:
        if max(c - n for c, n in zip(self.desk.cursor, self.desk.shape, strict=True)) >= 0:
            self.desk.cancel()

    def closed(self) -> None:
        self.saving.close()

    def _file_name(self) -> str:
        work = self.saving.work
        return work.file.path.name if work.file else f"a copy of {Path(work.origin).stem}"

    def _findings(self) -> Findings:
        game, checked = self._points.answer, self._checks.answer
        points = (game[1].available, game[1].required) if game else ((), ())
        return Findings(
            points, checked[1] if checked else None, bool(checked and checked[0] is self.desk.level)
        )

    def _guidance(self) -> Span:
        desk = self.desk
        if desk.floating:
            return (_HOLDING, ACCENT)
        if desk.tool:
            return (
                f"Drawing a {desk.tool}: arrows stretch it. Enter finishes, Esc cancels.",
                ACCENT,
            )
        if desk.span:
            return (f"{desk.span.size[0]}x{desk.span.size[1]}: {_SELECTING}", ACCENT)
        if problem := self.saving.autosave.problem:
            return (problem, BAD)
        return (self.view.whereabouts(), PLAIN)

    def _say(self, text: str) -> None:
        self._said = (text, PLAIN)

    def place(self, flags: int, another_agent: bool = False) -> None:
        if self.desk.floating:
            return
        self.desk.choose(flags)
        if not self.desk.tool:
            self.desk.paint(another_agent)

    def paint(self) -> None:
        self.desk.finish() if self.desk.pending else self.desk.paint()

    def pick_up(self) -> None:
        self.desk.brush.pick_up(self.desk.cell_at_cursor())
        self._say(
            f"The brush is now {cells.cell_name(self.desk.brush.cell)}. Space paints with it."
        )

    def tool(self, tool: str) -> None:
        self.desk.finish() if self.desk.tool == tool else self.desk.begin(tool)

    def select(self) -> None:
        self.desk.cancel() if self.desk.selection else self.desk.begin()

    def toggle_both(self) -> None:
        self.desk.both_grids = both = not self.desk.both_grids
        self._say(f"Selections take {'both grids' if both else 'only the grid being edited'}.")

    def copy(self, cut: bool = False) -> None:
        rows, columns = self.desk.copy().size
        self.patterns.offer_as_text()
        self.desk.clear() if cut else self.desk.cancel()
        self._say(
            f"{'Cut' if cut else 'Copied'} {rows}x{columns}. V pastes it, here or in another level."
        )

    def to_other_grid(self) -> None:
        self.desk.lift()
        self.desk.switch_grid()

    def history(self, step: Callable[[], bool], name: str) -> None:
        if not self.desk.pending and not step():
            self._say(f"Nothing to {name}.")
        self.desk.cancel(keep_selection=True)

    def page(self, step: int) -> None:
        document = self.desk.document
        document.index = clamped(document.index + step, len(document.levels))
        self.desk.cancel()

    def solve(self) -> None:
        self.desk.cancel()
        solve_and_store(self.app, self.desk.document, self._say)

    def browse(self) -> None:
        self.desk.cancel()
        self.app.push(SuiteBrowser(self.app, self.desk.document, self._file_name()))

    def list_problems(self) -> None:
        def jump(problem: Problem) -> None:
            if problem.cells is not None:
                self.desk.cancel()
                row, column = np.argwhere(problem.cells)[0].tolist()
                self.desk.cursor = (row, column)
            self._say(problem.text)

        findings = self._findings()
        if findings.current and findings.problems:
            items = [Item(problem.text, partial(jump, problem)) for problem in findings.problems]
            self.app.push(Picker(self.app, "Problems", lambda: items))
        else:
            self._say("No problems found." if findings.current else "Still checking.")

    def enter(self) -> None:
        self.desk.finish() if self.desk.pending else self._test_play(self.desk.level)

    def preview(self, running: bool) -> None:
        self.desk.finish()
        self.app.push(TimePreview(self.app, self.view, self._findings(), running))

    def save(self) -> None:
        if self.desk.pending:
            self.desk.finish()
        self.saving.save()

    def leave(self) -> None:
        def close() -> None:
            self.app.pop()
            if self.saving.saved:
                self._on_saved()

        self.desk.cancel() if self.desk.pending else self.saving.leave(close)
