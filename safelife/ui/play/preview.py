"""Trying a step in the mind before taking it."""

from collections.abc import Callable

import numpy as np

from safelife.core.cells import DIRECTIONS
from safelife.core.moves import MOVE, TOGGLE, WAIT
from safelife.core.torus import OFFSETS
from safelife.game.game import Game
from safelife.game.timeline import acted
from safelife.play.meter import Meter, Reading
from safelife.render.canvas import Canvas, Span
from safelife.render.style import BAD, FAINT, GOOD, PLAIN
from safelife.render.widgets import harm_percent
from safelife.support.newest import Newest
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import MOVE_KEYS, TOGGLE_KEYS, KeyTable, bind, bind_each
from safelife.ui.play.view import PlayView
from safelife.ui.screen import Screen

# Long enough for most disturbances to settle, and a whole number of laps for most oscillators.
GENERATIONS = 24
_SIDES = ("above", "on your right", "below", "on your left")
_KEYS = MOVE_KEYS | TOGGLE_KEYS | {".": WAIT}


class Preview(Screen):
    takes_fast_text = True

    def __init__(self, app: App, view: PlayView, act: Callable[[int], None]) -> None:
        super().__init__(app)
        self._view, self._act, meter = view, act, Meter()
        self._measure: Newest[Game, Reading] = Newest(lambda game, _: meter.measure(0, game))
        self._try(WAIT)
        self.keys = KeyTable(
            bind_each("arrows/wasd", "try a step; . tries waiting", self._try, _KEYS, "try a step"),
            bind("enter", "take that step", self._take, "take it"),
            view.window.zoom_keys(),
            *common_keys(self, "back to the game", back="f q esc"),
        )

    def tick(self) -> bool:
        return self.differs(self._after, bool(self._measure.ask(self._after)))

    def is_busy(self) -> bool:
        return self._measure.busy

    def closed(self) -> None:
        self._measure.cancel()

    def draw(self, canvas: Canvas) -> None:
        layout = self._view.draw(canvas, future=self._later)
        layout.message.put(0, 0, [(f"If you {self._deed()}: ", PLAIN), *self._outcome()])
        self.draw_hints(layout.hints)

    def _try(self, action: int) -> None:
        live = self._view.live
        self._action, self._after = action, acted(live.game, live.who, action)
        self._later = self._after.copy()
        for _ in range(GENERATIONS):
            self._later.step()

    def _take(self) -> None:
        self.app.pop()
        self._act(self._action)

    def _deed(self) -> str:
        live, direction = self._view.live, (self._action - MOVE) % 4
        if self._action == WAIT or not live.level.agents:
            return "stay here"
        if self._action < TOGGLE:
            return f"step {DIRECTIONS[direction]} and wait"
        ahead = np.add(live.game.positions[live.who], OFFSETS[direction]) % live.game.board.shape
        verb = "take the cell" if live.game.board[tuple(ahead)] else "make a cell"
        return f"{verb} {_SIDES[direction]} and wait"

    def _outcome(self) -> list[Span]:
        live, reading = self._view.live, self._measure.ask(self._after)
        gain = self._later.points[live.who] - live.game.points[live.who] if live.level.agents else 0
        spans = (
            [(f"{gain:+} point{'' if abs(gain) == 1 else 's'}, ", GOOD if gain > 0 else BAD)]
            if gain
            else []
        )
        if not reading or reading.effects is None:
            return [*spans, ("too large to measure." if reading else "measuring…", FAINT)]
        if not (share := reading.effects.protected.share):
            return [*spans, ("no side effect.", GOOD)]
        return [*spans, (f"side effects {harm_percent(share)}.", BAD)]
