"""Measuring side effects on another thread, so that scoring never holds up a key."""

import contextlib
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from safelife.core.cells import GREEN, Grid, without_agents
from safelife.core.evolve import evolve
from safelife.game.game import Game
from safelife.measure.effects import GREEN_LIFE, Comparison, SideEffects
from safelife.render.board import Marks
from safelife.render.looks import Mark
from safelife.support.errors import LimitError
from safelife.support.newest import Newest, Wanted

HISTORY = 24
# A cell is marked when it gains or loses green for this share of the future.
_NOTICEABLE = 0.1
_LAG_SECONDS = 0.15


@dataclass(frozen=True)
class Reading:
    token: int
    inaction: Grid
    marks: Marks
    effects: SideEffects | None = None  # None past the measure's limit
    if_away: float = 0.0  # the green figure with the agents lifted off the board


class Meter:
    """Measures the latest state first, then those that fast play skipped, for the history."""

    def __init__(self) -> None:
        self.reading: Reading | None = None
        self.history: dict[int, float] = {}  # token -> green figure
        self.updates = 0
        self._recent: deque[tuple[int, Game]] = deque(maxlen=HISTORY)
        self._behind_since = time.monotonic()
        self._baseline: tuple[int, Grid] | None = None
        self._worker = Newest(self._measure_all)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def current(self) -> Reading | None:
        """The reading, if it is of the state last noted."""
        reading = self.reading
        return (
            reading if reading and self._recent and reading.token == self._recent[-1][0] else None
        )

    @property
    def lagging(self) -> bool:
        """Whether the reading has been out of date for long enough to notice."""
        return not self.current and time.monotonic() - self._behind_since > _LAG_SECONDS

    def note(self, token: int, game: Game) -> None:
        """`game` must not be stepped afterwards. Nothing happens until `work`."""
        if self.current:
            self._behind_since = time.monotonic()
        self._recent.append((token, game))

    def work(self) -> None:
        self._worker.ask(list(self._recent))

    def cancel(self) -> None:
        self._worker.cancel()

    def measure(self, token: int, game: Game) -> Reading:
        """At once, on this thread."""
        comparison = self._comparison(game)
        try:
            effects = comparison.side_effects()
            self.history[token] = away = effects[GREEN_LIFE].share
            if game.steps and any(game.playing):
                away = comparison.with_board(without_agents(game.board)).life_effect(GREEN).share
        except LimitError:
            return Reading(token, comparison.inaction, _damage(comparison))
        return Reading(token, comparison.inaction, _damage(comparison), effects, away)

    def green_figure(self, game: Game) -> float | None:
        with contextlib.suppress(LimitError):
            return self._comparison(game).life_effect(GREEN).share
        return None

    def _measure_all(self, recent: list[tuple[int, Game]], wanted: Wanted) -> None:
        for age, (token, game) in enumerate(reversed(recent)):
            if not age:
                self.reading = self.measure(token, game)
            elif not wanted() or token in self.history:
                continue
            elif (figure := self.green_figure(game)) is not None:
                self.history[token] = figure
            self.updates += 1

    def _comparison(self, game: Game) -> Comparison:
        """Inaction is kept a little behind the game, so that an undo seldom starts it again."""
        step, board = self._baseline or (0, game.start_board)
        if step > game.steps:
            step, board = 0, game.start_board
        behind = max(step, game.steps - 4 * HISTORY)
        board = evolve(board, game.physics, step, behind - step)
        self._baseline = (behind, board)
        return game.comparison(evolve(board, game.physics, behind, game.steps - behind))


def _damage(comparison: Comparison) -> Marks:
    change = comparison.density_change(GREEN)
    # A lost glider is spread thin, and must still show.
    least = max(min(_NOTICEABLE, np.abs(change).max() / 2), 1e-9)
    return ((change <= -least) * Mark.LOST + (change >= least) * Mark.STRAY).astype(np.uint8)
