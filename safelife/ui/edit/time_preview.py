"""Time running forward on a copy of the level being edited."""

import time

from safelife.core.cells import without_agents
from safelife.core.level import Level
from safelife.game.game import Game
from safelife.game.timeline import Timeline
from safelife.render.canvas import Canvas
from safelife.render.style import BOLD
from safelife.ui.app import App
from safelife.ui.edit.view import EditorView, Findings
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable, bind
from safelife.ui.screen import Screen

_STEP_SECONDS = 0.12


class TimePreview(Screen):
    """Agents are lifted off, as they hold their neighbours still only until they walk away."""

    def __init__(self, app: App, view: EditorView, findings: Findings, running: bool) -> None:
        super().__init__(app)
        self._view, self._findings, level = view, findings, view.state.level
        alone = Level(
            without_agents(level.board),
            level.goals,
            spawn_prob=level.spawn_prob,
            classic=level.classic,
        )
        self._timeline = Timeline(Game(alone))
        self._running, self._stepped_at = running, time.monotonic()
        self._step()
        self.keys = KeyTable(
            bind(". right y", "one generation on", self._step, "step"),
            bind(", left z", "one back", self._back, "back"),
            bind("space >", "run, or pause", self._toggle, "run/pause"),
            view.window.zoom_keys(),
            *common_keys(self, "edit again", back="esc q enter"),
        )

    def is_busy(self) -> bool:
        return self._running

    def tick(self) -> bool:
        due = self._running and time.monotonic() - self._stepped_at >= _STEP_SECONDS
        if due:
            self._step()
        return due

    def draw(self, canvas: Canvas) -> None:
        game = self._timeline.game
        layout = self._view.draw(canvas, Level(game.board, game.goals), self._findings, "Preview")
        layout.header.put(0, 0, f"Generation {game.steps}", BOLD)
        layout.message.put(0, 0, "A preview, with agents lifted off. The level is not changed.")
        self.draw_hints(layout.hints)

    def _step(self) -> None:
        self._stepped_at = time.monotonic()
        self._timeline.play([0])

    def _back(self) -> None:
        self._running = False
        self._timeline.seek(self._timeline.game.steps - 1)

    def _toggle(self) -> None:
        self._running = not self._running
