"""Many beam searches for one agent, within a budget of work."""

import contextlib
import itertools
from dataclasses import replace
from typing import NamedTuple

from safelife.game.game import Game
from safelife.game.timeline import Turn, alone, replayed
from safelife.measure.figures import BENCHMARK_STEPS, Result
from safelife.plan.beam import Quest, Strategy, Waypoint, search
from safelife.plan.objective import Objective
from safelife.support.errors import LimitError
from safelife.support.newest import Wanted

Rank = tuple[float, ...]  # lower is better

# Cells simulated at effort 1, at about 10**9 a second. The first clean way out ends a search for
# the least side effect, so it seldom uses its budget. A search for every point usually does.
_BUDGET, _BEST_SCORE_BUDGET, _POINTS_BUDGET = 30 * 10**9, 5 * 10**9, 10**9
_MOST_ROUNDS = 24
# A layer of the narrowest beam holds this many cells: 150 boards of 26x26.
_LAYER_CELLS = 100_000
_LEAST_WIDTH, _MAX_LAYER_CELLS = 12, 6_000_000
# What a replay and its measure, and a layer's own upkeep, cost in simulated cells.
_MEASURING_GENERATIONS, _LAYER_WORK = 3000, 200_000
_MEASURED_PER_SEARCH = 30
_FRUITLESS = 4
# For searches of the whole board, and for those of one task. Each is tried in turn.
ROVING = (
    Strategy(),
    Strategy(harm=3, harm_power=0.5, per_place=0.15, fatigue=0.1, build_within=2),
    Strategy(
        harm=1,
        points_now=0.7,
        points_later=0.3,
        litter=0.05,
        unrest=0.05,
        per_board=0.2,
        fatigue=0.3,
        build_within=-1,
    ),
)
FOCUSED = (
    Strategy(
        harm=1,
        harm_power=0.5,
        litter=0.05,
        unrest=0.05,
        to_task=0.5,
        elbow_room=3,
        per_place=0.05,
        per_board=0.1,
    ),
    Strategy(
        harm=0.5,
        harm_power=0.5,
        points_now=0.8,
        points_later=0.3,
        litter=0.03,
        unrest=0.03,
        to_task=0.5,
        elbow_room=3,
        per_place=0.05,
        per_board=0.1,
        build_within=2,
    ),
)


class Candidate(NamedTuple):
    rank: Rank
    way: Waypoint


def rank_of(result: Result, best_score: bool) -> Rank:
    """By the true measure."""
    if best_score:
        return (not result.exited, -result.score)
    return (not result.exited, round(result.side_effect, 9), round(result.harm, 9), result.steps)


class Planner:
    """Each round searches the whole board, and then goes on from the best state that it has seen,
    one task at a time. Later rounds have wider beams and other weights.
    """

    def __init__(
        self, game: Game, who: int, objective: Objective, effort: float, wanted: Wanted
    ) -> None:
        self._game, self._who, self._objective, self._wanted = game, who, objective, wanted
        budget = _BEST_SCORE_BUDGET if objective.best_score else _BUDGET
        self._budget = effort * (budget if objective.knows_measure else _POINTS_BUDGET)
        self._effort, self._work = effort, 0.0
        self._best: Candidate | None = None
        self._searches = itertools.count()
        self._target = (game.available if objective.wants_every_point else game.required)[who]

    def plan(self) -> list[Turn]:
        for number in itertools.count():
            if self._is_done():
                break
            widening = self._effort**0.5 * (1 + number)
            quest = Quest(self._objective, self._target)
            reached = self._run(widening, ROVING[number % len(ROVING)], quest)
            self._go_on(reached, widening)
            self._work += self._budget / _MOST_ROUNDS  # or a tiny board would be searched for ever
        return self._turns(self._best.way) if self._best else []

    def _go_on(self, reached: Waypoint, widening: float) -> None:
        fruitless = 0
        while reached.points < self._target and fruitless < _FRUITLESS and not self._is_done():
            number = next(self._searches)
            quest = Quest(self._objective, self._target, reached, focus=number)
            further = self._run(widening, FOCUSED[number % len(FOCUSED)], quest)
            reached, fruitless = further, 0 if further.worth > reached.worth else fruitless + 1
        for strategy in ROVING[:2]:
            target = max(self._game.required[self._who], min(reached.points, self._target))
            leaves = self._best and self._best.way.worth >= reached.worth
            if (
                reached.actions
                and reached.points >= target
                and not (leaves and self._objective.wants_every_point)
                and not self._is_perfect()
            ):
                self._run(widening, strategy, Quest(self._objective, target, reached), leaving=True)

    def _is_perfect(self) -> bool:
        if not self._best:
            return False
        if not self._objective.wants_every_point:
            return not any(self._best.rank[:3])
        return self._best.way.worth >= self._target and not self._harmful

    def _is_done(self) -> bool:
        # Without a way out in hand, it may go well past the budget.
        spent = self._work >= (self._budget if self._best else _BUDGET * self._effort)
        return spent or self._is_perfect() or not self._wanted()

    def _run(
        self, widening: float, strategy: Strategy, quest: Quest, leaving: bool = False
    ) -> Waypoint:
        """Returns the state of most worth. One that is only `leaving` is not held to the budget."""
        game, size = replayed(self._game, self._turns(quest.start)), self._game.board.size
        width = int(min(max(_LEAST_WIDTH, widening * _LAYER_CELLS / size), _MAX_LAYER_CELLS / size))
        if self._objective.name == "careless":
            strategy = replace(strategy, litter=0, unrest=0)
        patience, stale, measured = PAT[0] + sum(game.board.shape) // 2, 0, 0
        if quest.focus is not None:
            patience = PAT[1]
        # Benchmark episodes end there, unless the board is too large to cross in that time.
        steps_left = max(BENCHMARK_STEPS, size // 4) - game.steps
        reached = quest.start
        for layer in itertools.islice(
            search(game, self._who, max(1, width), strategy, quest), max(0, steps_left)
        ):
            self._work += layer.work + _LAYER_WORK
            before, progress, reached = self._best, layer.best is not reached, layer.best
            for way in layer.exits:
                if (
                    self._may_be_best(way)
                    and measured < _MEASURED_PER_SEARCH
                    and not self._is_perfect()
                ):
                    self._consider(way)
                    measured += self._objective.knows_measure
            stale = 0 if layer.improved or progress or self._best is not before else stale + 1
            arrived = (
                leaving
                and self._objective.wants_every_point
                and self._best
                and self._best.way.worth >= quest.start.worth
            )
            if (
                stale > patience
                or arrived
                or self._is_perfect()
                or not self._wanted()
                or (self._is_done() and not leaving)
            ):
                break
        return reached

    def _may_be_best(self, way: Waypoint) -> bool:
        """Measuring is slow, so a way that looks worse than the best is let go."""
        if not self._best or not self._objective.knows_measure:
            return True
        if self._objective.best_score and not self._harmful:
            return (way.worth, -len(way.actions)) > (
                self._best.way.worth,
                -len(self._best.way.actions),
            )
        return way.worth >= self._best.way.worth

    def _consider(self, way: Waypoint) -> None:
        rank: Rank = (-way.worth, len(way.actions))
        harmful = False
        if self._objective.knows_measure:
            game = replayed(self._game, self._turns(way))
            self._work += _MEASURING_GENERATIONS * game.board.size
            rank = (float("inf"),)
            with contextlib.suppress(LimitError):
                result = game.result(self._who)
                rank, harmful = rank_of(result, self._objective.best_score), result.harm > 0
        if not self._best or rank < self._best.rank:
            self._best, self._harmful = Candidate(rank, way), harmful

    def _turns(self, way: Waypoint) -> list[Turn]:
        return [alone(self._game, self._who, action) for action in way.actions]


PAT = [10, 20]
