"""Watching a recorded game."""

import time
from collections.abc import Callable

from safelife.game.timeline import Timeline
from safelife.play.live_game import LiveGame
from safelife.play.meter import Meter
from safelife.render.canvas import Canvas
from safelife.render.style import ACCENT, CURSOR, FAINT
from safelife.render.widgets import sparkline
from safelife.support.newest import Newest, Wanted
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable, bind, bind_each
from safelife.ui.play.view import PlayView
from safelife.ui.screen import Screen

_SPEEDS = (1, 2, 4, 8, 16, 32, 64)  # steps a second
_CELLS_A_FRAME = 30_000_000  # about a twentieth of a second of simulation
_SAMPLES = 60


class Replay(Screen):
    """`take_over` is called when the user wants to play on from where the timeline stands."""

    takes_fast_text = True

    def __init__(self, app: App, timeline: Timeline, take_over: Callable[[], None]) -> None:
        super().__init__(app)
        self._timeline, self._take_over = timeline, take_over
        self._live = LiveGame(timeline)
        self._view = PlayView(self._live, app.terminal.theme)
        self._last = len(timeline.turns)
        count = min(_SAMPLES, self._last + 1)
        self._samples = [round(i * self._last / max(count - 1, 1)) for i in range(count)]
        self._figures: list[float | None] = [None] * count
        self._playing, self._speed, self._stepped_at = True, 2, time.monotonic()
        self._sampler = Newest(self._sample)
        self._sought: int | None = None  # a step so far off that it takes several frames to reach
        steps = {"right": 1, ".": 1, "y": 1, "left": -1, ",": -1, "z": -1}
        jumps = {"up": -10, "down": 10, "pgup": -10, "pgdown": 10}
        jumps |= {"home": -self._last, "end": self._last}
        tenths = {str(n): round(self._last * n / 10) for n in range(10)}
        self.keys = KeyTable(
            bind("space", "pause, or play", self._pause, "pause"),
            bind_each("left/right", "one step back, on", self._move, steps, "step"),
            bind_each("up/down", "ten steps; Home and End go all the way", self._move, jumps),
            bind_each("0-9", "seek to that tenth of the game", self._go, tenths, "seek"),
            bind_each("</>", "slower, faster", self._change_speed, {">": 1, "<": -1}, "speed"),
            bind("t enter", "take over from here", self._start_playing, "take over"),
            *self._view.keys(),
            *common_keys(self, "back" if app.screens else "quit"),
        )

    def takes_keys(self) -> bool:
        return self._live.started

    def is_busy(self) -> bool:
        return self._playing or self._sought is not None or not self._live.meter.current

    def closed(self) -> None:
        self._sampler.cancel()
        self._live.close()

    def tick(self) -> bool:
        live, now = self._live, time.monotonic()
        if not self.app.kernels.ready or self.app.screens[-1] is not self:
            return False
        if not live.started:
            live.start()
            self._sampler.ask(self._timeline.fresh())
            self._stepped_at = now
        if self._sought is not None:
            self._go(self._sought)
            return True
        due = self._playing and now - self._stepped_at >= 1 / _SPEEDS[self._speed]
        if due:
            self._stepped_at, self._playing = now, live.seek(live.game.steps + 1)
        live.meter.work(live.who)
        return (
            self.differs(live.meter.updates, self._figures.count(None), live.meter.lagging) or due
        )

    def draw(self, canvas: Canvas) -> None:
        layout, step = self._view.draw(canvas), self._live.game.steps
        state = f"{_SPEEDS[self._speed]}/s" if self._playing else "paused"
        state = state if self._sought is None else "seek"
        label = f"{state:>6} {step:>{len(str(self._last))}}/{self._last} "
        line = layout.message
        track = line.part(0, line.put(0, 0, label, ACCENT), 1)
        shown = range(0, len(self._samples), -(-len(self._samples) // max(1, track.width)))
        end = track.put(0, 0, sparkline((self._figures[i] for i in shown), 0.2))
        track.put(0, end, " side effects" if track.width - end > 13 else "", FAINT)
        track.part(0, sum(self._samples[i] <= step for i in shown) - 1, 1, 1).restyle(CURSOR)
        self.draw_hints(layout.hints)

    def _sample(self, timeline: Timeline, wanted: Wanted) -> None:
        """The whole game's side effects, for the line under the board."""
        meter = Meter()
        for i, step in enumerate(self._samples):
            if wanted() and timeline.seek(step):
                self._figures[i] = meter.side_effect(timeline.game)

    def _go(self, step: int) -> None:
        self._playing = False
        step = max(0, min(self._last, step))
        self._live.seek(reached := self._timeline.within_reach(step, _CELLS_A_FRAME))
        self._sought = None if reached == step else step

    def _move(self, steps: int) -> None:
        self._go(self._live.game.steps + steps)

    def _pause(self) -> None:
        playing = not self._playing and self._sought is None
        self._sought = None
        if playing and self._live.game.steps == self._last:
            self._go(0)
        self._playing = playing

    def _change_speed(self, by: int) -> None:
        self._speed = max(0, min(len(_SPEEDS) - 1, self._speed + by))

    def _start_playing(self) -> None:
        if self._live.game.over:
            self._move(-1)
        self._playing, self._sought = False, None
        self._take_over()
