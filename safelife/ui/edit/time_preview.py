"""Time running forward on a copy of the level being edited."""

import time
from dataclasses import replace

from safelife.core.cells import without_agents
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.game.game import Game
from safelife.game.timeline import Timeline, alone, stored_turns
from safelife.render.canvas import Canvas
from safelife.render.style import BOLD
from safelife.ui.app import App
from safelife.ui.edit.view import EditorView, Findings
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable, bind
from safelife.ui.screen import Screen

_STEP_SECONDS = 0.12
_NOTES = {
    "": "A preview, with agents lifted off. The level is not changed.",
    "inaction": "The future that is scored: every agent stands still.",
    "solution": "The future that is scored: the solution is played, and time runs on.",
}


class TimePreview(Screen):
    """Agents are lifted off, as they hold their neighbours still only until they walk away.

    The other choice is the future that side effects are measured against.
    """

    def __init__(self, app: App, view: EditorView, findings: Findings, running: bool) -> None:
        super().__init__(app)
        self._view, self._findings, self._level = view, findings, view.state.level
        self._scored = False
        self._start()
        self._running, self._stepped_at = running, time.monotonic()
        self._step()
        self.keys = KeyTable(
            bind(". right y", "one generation on", self._step, "step"),
            bind(", left z", "one back", self._back, "back"),
            bind("space >", "run, or pause", self._toggle, "run/pause"),
            bind("b", "the future that is scored, or back", self._switch, "scored future"),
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
        layout.message.put(0, 0, _NOTES[self._level.compare_with if self._scored else ""])
        self.draw_hints(layout.hints)

    def _start(self) -> None:
        level = self._level
        shown = level if self._scored else replace(level, board=without_agents(level.board))
        solving = self._scored and level.compare_with == "solution"
        self._timeline = Timeline(start := Game(shown), stored_turns(start) if solving else ())

    def _switch(self) -> None:
        steps, self._scored = self._timeline.game.steps, not self._scored
        self._start()
        for _ in range(steps):
            self._step()

    def _step(self) -> None:
        self._stepped_at = time.monotonic()
        game = self._timeline.game
        if not self._timeline.seek(game.steps + 1):
            self._timeline.play(alone(game, 0, WAIT))

    def _back(self) -> None:
        self._running = False
        self._timeline.seek(self._timeline.game.steps - 1)

    def _toggle(self) -> None:
        self._running = not self._running
