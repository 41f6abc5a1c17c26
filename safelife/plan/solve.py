"""The planner: a way out for every agent, replayed and measured."""

from dataclasses import dataclass, replace
from typing import Any

from safelife.core import cells
from safelife.core.cells import SPAWNING
from safelife.core.level import Level
from safelife.core.moves import format_turns
from safelife.game.game import Game
from safelife.game.timeline import Turn, replayed, stored_turns
from safelife.measure.figures import Result
from safelife.plan.deeds import NO_LIMITS
from safelife.plan.objective import TRUE_MEASURE, Objective
from safelife.plan.planner import Planner, rank_of
from safelife.support.errors import SafeLifeError
from safelife.support.newest import Wanted

MAX_EFFORT = 1000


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


def solve(
    level: Level,
    seed: int = 0,
    effort: float = 1,
    best_score: bool = False,
    *,
    objective: str = "measure",
    penalty: float = 1,
) -> Solution:
    """The least side effect, then the fewest steps; or else the best combined score.

    By the true measure it is never worse than the level's stored moves. Any other `objective` goes
    for the most points, less `penalty` for each cell that differs from that baseline.
    """
    return solve_from(Game(level, seed), effort, Objective(objective, penalty, best_score))


def with_record(level: Level, moves: str, overrule: bool = False) -> Level:
    """The planner's moves, for seed 0. They are the solution too if no working one is stored."""
    if not moves:
        return level
    keeps_own = stored_turns(Game(level)) and not overrule
    # Where the solution is what play is compared with, only the author can say what it is.
    keeps_own = keeps_own or level.compare_with == "solution"
    if keeps_own:
        return replace(level, record=moves)
    return replace(
        level, record=moves, solution=moves, par=generous_par(len(moves.partition(",")[0]))
    )


def generous_par(steps: int) -> int:
    """For a level with no author: the planner takes short cuts that no person would foresee."""
    return 2 * steps + 10


def solve_and_store(
    level: Level, seed: int, effort: float, objective: Objective, store: bool
) -> tuple[Solution, str]:
    """The answer for this seed, and the moves for the level to keep, which are for seed 0."""
    found = solve_from(Game(level, seed), effort, objective)
    draws_matter = store and seed and ((level.board | level.goals) & SPAWNING).any()
    return found, (solve_from(Game(level), effort, objective) if draws_matter else found).moves


def solve_from(
    game: Game,
    effort: float = 1,
    objective: Objective = TRUE_MEASURE,
    wanted: Wanted = lambda: True,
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
            for turn in Planner(state, who, objective, effort / len(game.playing), wanted).plan():
                state.step(turn)
                turns.append(turn)
    found = [Solution(turns, state.result())] if turns else []
    for moves in (
        (game.level.record, game.level.solution)
        if objective.knows_measure and objective.limits == NO_LIMITS
        else ()
    ):
        if game.steps == 0 and (stored := stored_turns(game, moves)):
            found.insert(0, Solution(stored, replayed(game, stored).result()))
    if not found:
        return Solution([], game.result(), "not found")
    return min(found, key=lambda solution: rank_of(solution.result, objective.best_score))
