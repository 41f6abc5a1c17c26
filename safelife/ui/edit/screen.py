"""The editor screen: where events go, and what it says."""

import time
from functools import partial

from safelife.core.grids import size_text
from safelife.render.canvas import Canvas, Span
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, PLAIN
from safelife.ui.edit.controls import EditorControls
from safelife.ui.edit.keys import editor_keys
from safelife.ui.edit.mouse import use_mouse
from safelife.ui.events import Mouse, Paste
from safelife.ui.screen import Screen

_CHECK_AFTER_SECONDS = 0.05
_HOLDING = "Arrows move it, R turns, | - flip, G changes grid. Enter drops, Esc cancels."
_SELECTING = "Y copy, X cut, m move, R turn, u grow; letters fill, 1-8 recolour."


class Editor(Screen):
    def __init__(self, controls: EditorControls) -> None:
        super().__init__(controls.app)
        self._controls = controls
        self.state, self.view, self.saving = controls.state, controls.view, controls.saving
        self._key_at = 0.0
        self.keys = editor_keys(self, controls)

    def open(self) -> None:
        self.app.push(self)
        self.saving.offer_recovery(self.state.cancel)

    def draw(self, canvas: Canvas) -> None:
        state, document = self.state, self.state.document
        layout = self.view.draw(canvas, state.preview(), self._controls.findings())
        title = [(self._controls.file_name(), BOLD), (" * unsaved" if document.dirty else "", BAD)]
        if len(document.levels) > 1:
            title.append(
                (f"  {document.index + 1}/{len(document.levels)} {state.level.name}", FAINT)
            )
        size = (size_text(state.shape), FAINT)
        layout.header.put_ends(
            0, title, [("changed on disk!  " if self.saving.changed_on_disk else "", BAD), size]
        )
        layout.message.put(0, 0, [self._controls.said or self._guidance()])
        self.draw_hints(layout.hints)

    def handle(self, key: str) -> None:
        self._key_at = time.monotonic()
        self._controls.said = self._controls.said if key.endswith("release") else None
        self.problem = ""
        if isinstance(key, Mouse):
            self.attempt(partial(use_mouse, self.view, key))
        elif isinstance(key, Paste):
            self.attempt(partial(self._controls.patterns.take_text, key.text))
        else:
            self.view.margin = 3
            if self.state.stroke:
                self.state.finish()
            super().handle(key)
        if not self.attempt(self.state.preview):  # it must fail now, rather than while drawing
            self.state.cancel()
        if text := self.problem:
            text = f"Not pasted: {text}" if key == "paste" else text[0].upper() + text[1:]
            self._controls.said = (f"{text}.", BAD)

    def interrupted(self) -> bool:
        """Ctrl-C copies if something is selected, and otherwise asks before losing work."""
        if self.state.selection or self.state.document.dirty:
            self.handle("ctrl+c" if self.state.selection else "q")
            return True
        return False

    def tick(self) -> bool:
        level, autosave = self.state.level, self.saving.autosave
        # A held key would otherwise have to share the interpreter with checks of stale levels.
        if time.monotonic() - self._key_at > _CHECK_AFTER_SECONDS:
            self._controls.checker.ask(level)
        autosave.keep_up()
        return self.differs(
            self._controls.findings().level, self.saving.changed_on_disk, autosave.problem
        )

    def is_busy(self) -> bool:
        return not self._controls.findings().current

    def uncovered(self) -> None:
        if max(c - n for c, n in zip(self.state.cursor, self.state.shape, strict=True)) >= 0:
            self.state.cancel()

    def closed(self) -> None:
        self.saving.close()

    def _guidance(self) -> Span:
        state = self.state
        if state.floating:
            return (_HOLDING, ACCENT)
        if state.tool:
            return (
                f"Drawing a {state.tool}: arrows stretch it. Enter finishes, Esc cancels.",
                ACCENT,
            )
        if state.extent:
            return (f"{state.extent.size[0]}x{state.extent.size[1]}: {_SELECTING}", ACCENT)
        if problem := self.saving.autosave.problem:
            return (problem, BAD)
        return (self.view.whereabouts(), PLAIN)
