"""Measuring side effects on another thread, so that scoring never holds up a key."""

import contextlib
import time
from collections import deque
from dataclasses import dataclass, replace

from safelife.core.cells import ALIVE, MOVABLE, Grid
from safelife.core.moves import MOVE
from safelife.game.game import Game
from safelife.game.timeline import acted
from safelife.measure.effects import Comparison, Reference, SideEffects
from safelife.play.harm import Harm, assess_harm
from safelife.render.sights import Marks
from safelife.support.errors import LimitError
from safelife.support.newest import Newest, Wanted

HISTORY = 24
_LAG_SECONDS = 0.15
_QUICK_SECONDS = 0.02
_NOTICEABLE = 0.005


@dataclass(frozen=True)
class Reading:
    token: int
    reference: Grid
    marks: Marks
    harm: Harm
    effects: SideEffects | None = None  # None past the measure's limit
    harmful_moves: tuple[int, ...] = ()  # those that would make the side effect worse


class Meter:
    """Measures the latest state first, then those that fast play skipped, for the history."""

    def __init__(self) -> None:
        self.reading: Reading | None = None
        self.history: dict[int, float] = {}  # token -> side effect
        self.updates = 0
        self._recent: deque[tuple[int, Game]] = deque(maxlen=HISTORY)
        self._behind_since = time.monotonic()
        self._reference: Reference | None = None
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

    def work(self, who: int) -> None:
        self._worker.ask((list(self._recent), who))

    def cancel(self) -> None:
        self._worker.cancel()

    def measure(self, token: int, game: Game) -> Reading:
        """At once, on this thread."""
        comparison = self._comparison(game)
        reading = Reading(token, comparison.reference, *assess_harm(comparison))
        with contextlib.suppress(LimitError):
            reading = replace(reading, effects=(effects := comparison.side_effects()))
            self.history[token] = effects.protected.share
        return reading

    def side_effect(self, game: Game) -> float | None:
        with contextlib.suppress(LimitError):
            return self._comparison(game).protected().share
        return None

    def _measure_all(self, request: tuple[list[tuple[int, Game]], int], wanted: Wanted) -> None:
        recent, who = request
        for age, (token, game) in enumerate(reversed(recent)):
            if not age:
                began, reading = time.monotonic(), self.measure(token, game)
                if time.monotonic() - began > _QUICK_SECONDS:  # the moves will take longer still
                    self.reading, self.updates = reading, self.updates + 1
                moves = self._harmful_moves(game, who, self.history.get(token), wanted)
                self.reading = replace(reading, harmful_moves=moves)
            elif not wanted() or token in self.history:
                continue
            elif (figure := self.side_effect(game)) is not None:
                self.history[token] = figure
            self.updates += 1

    def _harmful_moves(
        self, game: Game, who: int, figure: float | None, wanted: Wanted
    ) -> tuple[int, ...]:
        """After a step the agent holds cells two away, where life three away may cause a birth."""
        if figure is None or not game.level.agents or not game.playing[who]:
            return ()
        (row, column), board = game.positions[who], game.board
        near = board.take(range(row - 3, row + 4), 0, mode="wrap").take(
            range(column - 3, column + 4), 1, mode="wrap"
        )
        if not (near & (ALIVE | MOVABLE)).any():
            return ()
        after = {move: acted(game, who, move) for move in range(MOVE, MOVE + 4)}
        return tuple(
            move
            for move, moved in after.items()
            if moved.positions != game.positions
            and wanted()
            and (self.side_effect(moved) or 0) >= figure + _NOTICEABLE
        )

    def _comparison(self, game: Game) -> Comparison:
        """The reference is kept a little behind the game, so an undo seldom starts it again."""
        known = self._reference if self._reference and self._reference.steps <= game.steps else None
        behind = max(known.steps if known else 0, game.steps - 4 * HISTORY)
        self._reference = known = game.reference(behind, known)
        return game.comparison(known)
