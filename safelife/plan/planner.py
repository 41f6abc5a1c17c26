"""Many beam searches for one agent, within a budget of work."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from safelife.game.game import Game
from safelife.game.timeline import Turn, alone, replayed
from safelife.measure.figures import BENCHMARK_STEPS, Result
from safelife.plan.beam import Quest, Strategy, Waypoint, search
from safelife.plan.objective import Objective
from safelife.plan.rounds import ROUNDS
from safelife.support.errors import LimitError
from safelife.support.newest import Wanted

Rank = tuple[float, ...]  # lower is better

# Cells simulated at effort 1, which is some seconds' worth. The first clean way out ends a search
# for the least side effect, so it seldom uses its budget. A search for every point usually does.
_BUDGET, _BEST_SCORE_BUDGET, _POINTS_BUDGET = 16 * 10**9, 12 * 10**9, 10**9
_MOST_ROUNDS = 24
# A layer of the narrowest beam holds this many cells: 150 boards of 26x26.
_LAYER_CELLS = 100_000
_LEAST_WIDTH, _MAX_LAYER_CELLS = 12, 6_000_000
# What a replay and its measure, and a layer's own upkeep, cost in simulated cells.
_MEASURING_GENERATIONS, _LAYER_WORK = 3000, 200_000
_MEASURED_PER_SEARCH = 30
# A search gives up after this many layers without progress, and more if it has far to walk.
_PATIENCE, _FOCUSED_PATIENCE = 10, 20
_FRUITLESS_TASKS = 4


class Candidate(NamedTuple):
    rank: Rank
    way: Waypoint
    harmful: bool


def rank_of(result: Result, best_score: bool) -> Rank:
    """By the true measure."""
    if best_score:
        return (not result.exited, -result.score)
    return (not result.exited, round(result.side_effect, 9), round(result.harm, 9), result.steps)


class Planner:
    """Each round searches the whole board. It then goes on from the best state that it saw, one
    task at a time, and from there to the exit. Later rounds have wider beams and other weights.
    """

    def __init__(
        self, game: Game, who: int, objective: Objective, effort: float, wanted: Wanted
    ) -> None:
        self._game, self._who, self._objective, self._wanted = game, who, objective, wanted
        budget = _BEST_SCORE_BUDGET if objective.best_score else _BUDGET
        self._budget = effort * (budget if objective.knows_measure else _POINTS_BUDGET)
        self._effort, self._work, self._widening = effort, 0.0, 1.0
        self._best: Candidate | None = None
        self._focuses = itertools.count()
        self._target = (game.available if objective.wants_every_point else game.required)[who]

    def plan(self) -> list[Turn]:
        for number, weights in enumerate(itertools.cycle(ROUNDS)):
            if self._is_done():
                break
            self._widening = self._effort**0.3 * (1 + number) ** 0.75
            reached = self._search(weights.roving, Quest(self._objective, self._target))
            self._leave(self._task_by_task(reached, weights.focused), weights.roving)
            self._work += self._budget / _MOST_ROUNDS  # or a tiny board would take for ever
        return self._turns(self._best.way) if self._best else []

    def _task_by_task(self, reached: Waypoint, strategy: Strategy) -> Waypoint:
        fruitless = 0
        while (
            reached.points < self._target and fruitless < _FRUITLESS_TASKS and not self._is_done()
        ):
            quest = Quest(self._objective, self._target, reached, next(self._focuses))
            further = self._search(strategy, quest)
            reached, fruitless = further, 0 if further.worth > reached.worth else fruitless + 1
        return reached

    def _leave(self, reached: Waypoint, strategy: Strategy) -> None:
        """Even past the budget, as the work so far would otherwise be lost."""
        if reached.actions and reached.points >= self._game.required[self._who]:
            quest = Quest(self._objective, min(reached.points, self._target), reached)
            if not self._has_left_with(reached.worth):
                self._search(strategy, quest, lambda: self._has_left_with(reached.worth))

    def _has_left_with(self, worth: float) -> bool:
        if not self._best or self._best.harmful:
            return False
        return self._best.way.worth >= worth or not self._objective.wants_every_point

    def _is_done(self) -> bool:
        # Without a way out in hand, every objective has the largest budget.
        spent = self._work >= (self._budget if self._best else _BUDGET * self._effort)
        return spent or self._has_left_with(self._target) or not self._wanted()

    def _search(
        self, strategy: Strategy, quest: Quest, enough: Callable[[], bool] | None = None
    ) -> Waypoint:
        """Takes note of the ways out that it finds, and returns the state of most worth."""
        game, size = replayed(self._game, self._turns(quest.start)), self._game.board.size
        width = min(
            max(_LEAST_WIDTH, self._widening * _LAYER_CELLS / size), _MAX_LAYER_CELLS / size
        )
        strategy = replace(strategy, mess=0) if self._objective.name == "careless" else strategy
        layers = search(game, self._who, max(1, int(width)), strategy, quest)
        patience = (
            _PATIENCE + sum(game.board.shape) // 2 if quest.focus is None else _FOCUSED_PATIENCE
        )
        # Benchmark episodes end there, unless the board is too large to cross in that time.
        steps_left = max(0, max(BENCHMARK_STEPS, size // 4) - len(quest.start.actions))
        reached, stale, measured = quest.start, 0, 0
        for layer in itertools.islice(layers, steps_left):
            self._work += layer.work + _LAYER_WORK
            before = self._best
            for way in layer.exits:
                if measured < _MEASURED_PER_SEARCH and self._may_be_best(way):
                    self._consider(way)
                    measured += self._objective.knows_measure
            progress = layer.improved or layer.best is not reached or self._best is not before
            reached, stale = layer.best, 0 if progress else stale + 1
            if stale > patience or (enough or self._is_done)() or not self._wanted():
                break
        return reached

    def _may_be_best(self, way: Waypoint) -> bool:
        """Measuring is slow, so a way that looks no better than the best is let go."""
        if not self._best:
            return True
        if self._best.harmful:  # its harm may have come later than the search looks
            return way.worth >= self._best.way.worth
        return _by_worth(way) < _by_worth(self._best.way)

    def _consider(self, way: Waypoint) -> None:
        found = Candidate(_by_worth(way), way, harmful=False)
        if self._objective.knows_measure:
            game = replayed(self._game, self._turns(way))
            self._work += _MEASURING_GENERATIONS * game.board.size
            try:
                result = game.result(self._who)
            except LimitError:
                return
            found = Candidate(rank_of(result, self._objective.best_score), way, result.harm > 0)
        if not self._best or found.rank < self._best.rank:
            self._best = found

    def _turns(self, way: Waypoint) -> list[Turn]:
        return [alone(self._game, self._who, action) for action in way.actions]


def _by_worth(way: Waypoint) -> Rank:
    return -way.worth, len(way.actions)
