"""Measuring side effects on another thread, so that scoring never holds up a key."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass

import numpy as np

from safelife.core.cells import GREEN, Grid, without_agents
from safelife.core.errors import LimitError
from safelife.core.evolve import evolve
from safelife.core.game import Game
from safelife.measure.effects import Comparison, SideEffects
from safelife.render.board import Marks
from safelife.render.looks import Mark

HISTORY = 24
# A cell is marked when it gains or loses green for this share of the future.
_NOTICEABLE = 0.1
_LAG_SECONDS = 0.15


@dataclass(frozen=True)
class Reading:
    token: int
    inaction: Grid
    effects: SideEffects | None = None  # None past the measure's limit
    marks: Marks | None = None
    if_away: float = 0.0  # the green figure with the agents lifted off the board


class Meter:
    """Measures the latest state first, then those that fast play skipped, for the history."""

    def __init__(self) -> None:
        self.reading: Reading | None = None
        self.history: dict[int, float] = {}  # token -> green figure
        self.updates = 0
        self._waiting: OrderedDict[int, Game] = OrderedDict()
        self._latest, self._behind_since = -1, time.monotonic()
        self._baseline: tuple[int, Grid] | None = None
        self._worker: threading.Thread | None = None
        self._failure: Exception | None = None
        self._changed = threading.Condition()

    @property
    def busy(self) -> bool:
        return self._worker is not None

    @property
    def current(self) -> Reading | None:
        """The reading, if it is of the state last asked about."""
        if self._failure:
            raise self._failure
        reading = self.reading
        return reading if reading and reading.token == self._latest else None

    @property
    def lagging(self) -> bool:
        """Whether the reading has been out of date for long enough to notice."""
        return not self.current and time.monotonic() - self._behind_since > _LAG_SECONDS

    def ask(self, token: int, game: Game) -> None:
        """`game` must not be stepped afterwards. Nothing happens until `work`."""
        with self._changed:
            if self.current:
                self._behind_since = time.monotonic()
            self._latest = token
            self._waiting[token] = game
            self._waiting.move_to_end(token)
            while len(self._waiting) > HISTORY:
                self._waiting.popitem(last=False)

    def work(self) -> None:
        with self._changed:
            if self._waiting and not self._worker:
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()

    def wait(self) -> Reading:
        self.work()
        with self._changed:
            while not (reading := self.current):
                self._changed.wait()
            return reading

    def cancel(self) -> None:
        with self._changed:
            self._waiting.clear()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.notify_all()
                if self._failure or not self._waiting:
                    self._worker = None
                    return
                token, game = self._waiting.popitem()
                latest = token == self._latest
            try:
                if latest or token not in self.history:
                    self._measure(token, game, latest)
                    self.updates += 1
            except Exception as error:
                self._failure = error

    def _measure(self, token: int, game: Game, in_full: bool) -> None:
        inaction = self._inaction(game)
        comparison = Comparison.of(game, inaction)
        try:
            if not in_full:
                self.history[token] = comparison.life_effect(GREEN).share
                return
            effects = comparison.side_effects()
            self.history[token] = away = effects["life-green"].share
            if game.steps and any(game.playing):
                away = comparison.with_board(without_agents(game.board)).life_effect(GREEN).share
            self.reading = Reading(token, inaction, effects, _damage(comparison), away)
        except LimitError:
            if in_full:
                self.reading = Reading(token, inaction, None, _damage(comparison))

    def _inaction(self, game: Game) -> Grid:
        """Kept a little behind the game, so that an undo seldom has to start from the beginning."""
        step, board = self._baseline or (0, game.start_board)
        if step > game.steps:
            step, board = 0, game.start_board
        behind = max(step, game.steps - 4 * HISTORY)
        board = evolve(board, game.physics, step, behind - step)
        self._baseline = (behind, board)
        return evolve(board, game.physics, behind, game.steps - behind)


def _damage(comparison: Comparison) -> Marks:
    change = comparison.density_change(GREEN)
    # A lost glider is spread thin, and must still show.
    least = max(min(_NOTICEABLE, np.abs(change).max() / 2), 1e-9)
    return ((change <= -least) * Mark.LOST + (change >= least) * Mark.STRAY).astype(np.uint8)
