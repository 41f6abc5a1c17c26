"""The planner: a few beam searches within a budget of work, with every answer replayed."""

import contextlib
from dataclasses import dataclass, replace
from typing import Any

from safelife.core import cells
from safelife.core.cells import SPAWNING
from safelife.core.level import Level
from safelife.core.moves import WAIT, format_turns
from safelife.game.game import Game
from safelife.game.timeline import Turn, replayed, stored_turns
from safelife.measure.effects import GREEN_LIFE, SPAWNERS
from safelife.measure.figures import BENCHMARK_STEPS, HARM_WEIGHT, TASK_WEIGHT, Result
from safelife.plan.beam import Strategy, is_large, search
from safelife.support.errors import LimitError, SafeLifeError
from safelife.support.newest import Wanted

MAX_EFFORT = 1000
# Cells simulated at effort 1, about three seconds' worth. Most levels are done long before.
_BUDGET = 4 * 10**9
# A layer of the narrowest beam holds this many cells: 150 boards of 26x26.
_LAYER_CELLS = 100_000
_LEAST_WIDTH, _MAX_LAYER_CELLS = 12, 6_000_000
_MEASURING_GENERATIONS = 3000
# On a large board, measuring a search's many near-equal ways out would take the next one's budget.
_EXITS_WHEN_LARGE = 15
# Tried in turn, each with a beam this many times wider, until one is clean.
PASSES = (
    (1, Strategy()),
    (2, Strategy(harm=3, per_place=0.15, build_within=2)),
    (
        3,
        Strategy(
            harm=1,
            points_now=0.7,
            points_later=0.3,
            litter=0.05,
            unrest=0.05,
            per_board=0.2,
            build_within=-1,
        ),
    ),
)


@dataclass(frozen=True)
class Solution:
    """Turns from where the search began, and the first agent's result after them."""

    turns: list[Turn]
    result: Result
    problem: str = ""  # why there are no turns; empty if a way out was found

    @property
    def moves(self) -> str:
        return format_turns(self.turns)

    def as_json(self) -> dict[str, Any]:
        return {**self.result.as_json(), "moves": self.moves, "status": self.problem or "solved"}


def solve(level: Level, seed: int = 0, effort: float = 1, best_score: bool = False) -> Solution:
    """The least side effect, then the fewest steps; or else the best combined score.

    Never worse than the level's stored solution.
    """
    return solve_from(Game(level, seed), effort, best_score)


def solve_and_store(
    level: Level, seed: int, effort: float, best_score: bool, store: bool, overrule: bool
) -> tuple[Solution, str]:
    """The answer for this seed, and the moves for the level to keep, which are for seed 0.

    A stored solution that still leads out is its author's, and goes only with `overrule`.
    """
    found, start = solve(level, seed, effort, best_score), Game(level)
    if not store or (stored_turns(start) and not overrule):
        return found, level.solution
    draws_matter = seed and ((level.board | level.goals) & SPAWNING).any()
    kept = solve(level, 0, effort, best_score) if draws_matter else found
    return found, kept.moves or level.solution


def solve_from(
    game: Game, effort: float = 1, best_score: bool = False, wanted: Wanted = lambda: True
) -> Solution:
    """Several agents leave one after another. Gives up early once `wanted` is false."""
    if not 0 < effort <= MAX_EFFORT:
        raise SafeLifeError(f"effort must be above 0 and at most {MAX_EFFORT}")
    if not any(game.playing):
        return Solution([], game.result(), "no agent")
    if not cells.exit_mask(game.board).any():
        return Solution([], game.result(), "no exit")
    turns: list[Turn] = []
    state = game.copy()
    for who in range(len(game.playing)):
        if state.playing[who]:
            for turn in _Planner(state, who, effort / len(game.playing), wanted).plan(best_score):
                state.step(turn)
                turns.append(turn)
    found = [Solution(turns, state.result())] if turns else []
    if game.steps == 0 and (stored := stored_turns(game)):
        found.insert(0, Solution(stored, replayed(game, stored).result()))
    if not found:
        return Solution([], game.result(), "not found")
    return min(found, key=lambda solution: _rank(solution.result, best_score))


def _rank(result: Result, best_score: bool) -> tuple[float, ...]:
    """Lower is better."""
    if best_score:
        return (not result.exited, -result.score)
    spawners = result.side_effects[SPAWNERS].distance
    return (not result.exited, round(result.side_effect, 9), spawners, result.steps)


class _Planner:
    def __init__(self, game: Game, who: int, effort: float, wanted: Wanted) -> None:
        self._game, self._who, self._effort, self._wanted = game, who, effort, wanted
        self._work = 0.0
        self._found: list[tuple[Result, list[Turn]]] = []

    def plan(self, best_score: bool) -> list[Turn]:
        game, who, budget = self._game, self._who, _BUDGET * self._effort
        scale = self._effort**0.5
        while self._work < budget and self._wanted() and not self._is_clean():
            for widening, strategy in PASSES:
                if not self._is_clean():
                    self._run(widening * scale, strategy, game.required[who], budget, False)
            scale *= 3
            self._work += budget / 8  # a tiny board could otherwise be searched again for ever
        if best_score:
            mass = max(self._found[0][0].side_effects[GREEN_LIFE].mass, 1) if self._found else 1
            for widening, strategy in PASSES[:2]:
                harm = min(6.0, max(strategy.harm, HARM_WEIGHT / TASK_WEIGHT * 20 / mass))
                limit = self._work + budget / 2
                self._run(
                    widening * self._effort**0.5,
                    replace(strategy, harm=harm),
                    game.available[who],
                    limit,
                    True,
                )
        return self._best(best_score)[1] if self._found else []

    def _best(self, best_score: bool) -> tuple[Result, list[Turn]]:
        return min(self._found, key=lambda found: _rank(found[0], best_score))

    def _is_clean(self) -> bool:
        return bool(self._found) and not any(_rank(self._best(False)[0], False)[:3])

    def _run(
        self, widening: float, strategy: Strategy, target: int, limit: float, best_score: bool
    ) -> None:
        game = self._game
        size = game.board.size
        width = int(min(max(_LEAST_WIDTH, widening * _LAYER_CELLS / size), _MAX_LAYER_CELLS / size))
        patience, stale = 10 + sum(game.board.shape) // 2, 0
        # Benchmark episodes end there, unless the board is too large to cross in that time.
        deepest = max(BENCHMARK_STEPS, size // 4)
        enough = len(self._found) + _EXITS_WHEN_LARGE if is_large(game) and not best_score else None
        for depth, report in enumerate(
            search(game, self._who, max(1, width), strategy, target), start=1
        ):
            self._work += report.work
            before = self._best(best_score) if self._found else None
            for actions in report.exits:
                self._verify(actions)
                if not best_score and self._is_clean():
                    return
            improved = report.improved or (self._found and self._best(best_score) is not before)
            stale = 0 if improved else stale + 1
            # Without a way out in hand, the first search may go well past the budget.
            spent = self._work >= limit * (1 if self._found else 2)
            spent |= enough is not None and len(self._found) >= enough
            if stale > patience or spent or depth >= deepest or not self._wanted():
                return

    def _verify(self, actions: list[int]) -> None:
        count = len(self._game.playing)
        turns = [tuple(a if who == self._who else WAIT for who in range(count)) for a in actions]
        game = replayed(self._game, turns)
        self._work += _MEASURING_GENERATIONS * game.board.size
        if game.exited[self._who]:
            with contextlib.suppress(LimitError):
                self._found.append((game.result(self._who), turns))
