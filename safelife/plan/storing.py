"""Which solution a level should keep."""

from safelife.core.cells import SPAWNING
from safelife.core.game import Game
from safelife.core.level import Level
from safelife.core.timeline import stored_turns
from safelife.plan.solve import Solution, solve


def solve_and_store(
    level: Level, seed: int, effort: float, best_score: bool, store: bool, replace: bool
) -> tuple[Solution, str]:
    """The answer for this seed, and the moves for the level to keep, which are for seed 0.

    A stored solution that still leads out is its author's, and goes only with `replace`.
    """
    found, start = solve(level, seed, effort, best_score), Game(level)
    if not store or (stored_turns(start) and not replace):
        return found, level.solution
    draws_matter = seed and ((level.board | level.goals) & SPAWNING).any()
    kept = solve(level, 0, effort, best_score) if draws_matter else found
    return found, kept.moves or level.solution
