"""What may be wrong with a level. The editor and `safelife check` both ask here."""

import contextlib
from dataclasses import dataclass, field

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.cells import Grid
from safelife.core.evolve import evolve
from safelife.core.level import Level
from safelife.core.life import Physics
from safelife.core.points import best_cell_values, cell_values
from safelife.core.reach import can_reach_exit, connected, passable
from safelife.game.game import Game
from safelife.game.timeline import replayed, stored_turns
from safelife.support.errors import LimitError
from safelife.support.text import counted

LONGEST_PERIOD = 15
_WATCHED = 2 * LONGEST_PERIOD + 1
# Long enough for spawned life to get out if it can, and a multiple of every period up to 8.
_SPILL_GENERATIONS = 840


@dataclass(frozen=True)
class Problem:
    text: str
    cells: Mask | None = field(default=None, compare=False)  # where to mark it


def check_level(level: Level, seed: int = 0) -> list[Problem]:
    """The seed is for spawners. A stored solution is always for seed 0."""
    game = Game(level, seed)
    board, problems = game.board, []
    if not level.agents:
        problems.append(Problem("no agent"))
    if not game.has_exit:
        problems.append(Problem("no exit"))
    else:
        reached = can_reach_exit(board, game.positions)
        for agent in (a for a, ok in zip(level.agents, reached, strict=True) if not ok):
            whom = f" from {agent.name}" if len(reached) > 1 else ""
            problems.append(Problem(f"the exit is walled off{whom}"))
    life, goals = _restless_life(game), _restless_goals(game)
    for what, restless in (("life", life), ("goals", goals)):
        if count := int(restless.sum()):
            cell_count = counted(count, "cell")
            problems.append(Problem(f"{what} will not hold still ({cell_count})", restless))
    problems += _threshold_problems(game, life | goals)
    if not cells.green_life(board).any():
        problems.append(Problem("no green life to measure side effects on"))
    game = Game(level) if seed else game
    turns = stored_turns(game)
    if level.solution and not turns:
        problems.append(Problem("the stored solution no longer reaches the exit"))
    elif turns and (harm := _green_harm(replayed(game, turns))):
        problems.append(Problem(f"the stored solution has a side effect of {harm:.1%}"))
    return problems


def _green_harm(end: Game) -> float:
    with contextlib.suppress(LimitError):
        return end.comparison().life_effect(cells.GREEN).share
    return 0.0


def _restless_life(game: Game) -> Mask:
    """Life that is neither still nor oscillating once the agents have walked away.

    Life in a spawner's colour is meant to churn. Other life has only to outlast it.
    """
    board = cells.without_agents(game.board)
    spawners = board[board & cells.SPAWNING != 0]
    if not spawners.size or not game.physics.spawn_threshold:
        return _restless(board, game.physics, cells.ALIVE)
    watched = board & (cells.ALIVE | cells.FROZEN) == cells.ALIVE
    watched &= ~np.isin(board & cells.COLOR_MASK, spawners & cells.COLOR_MASK)
    if not watched.any():
        return watched
    later = evolve(board, game.physics, 0, _SPILL_GENERATIONS)
    return watched & (_restless(board, game.physics, cells.ALIVE) | (later & cells.ALIVE == 0))


def _restless_goals(game: Game) -> Mask:
    if game.level.classic:
        return np.zeros(game.goals.shape, bool)
    # Only the colour of a goal matters, and white is worth no more than none.
    goals = np.where(game.goals == cells.WHITE, 0, game.goals)
    return _restless(goals, game.physics, cells.COLOR_MASK)


def _restless(grid: Grid, physics: Physics, bits: int) -> Mask:
    """Cells that have these bits now or next, and whose having them follows no short cycle."""
    history = np.zeros(grid.shape, np.uint32)
    for generation in range(_WATCHED):
        history |= (grid & bits != 0).astype(np.uint32) << generation
        grid, before = evolve(grid, physics, generation, 1), grid
        if not generation and np.array_equal(grid, before):
            return np.zeros(grid.shape, bool)
    restless = history & 3 != 0
    seen = history[restless]
    drifts = np.ones(seen.size, bool)
    for period in range(1, LONGEST_PERIOD + 1):
        drifts &= (seen ^ seen >> period) & (1 << _WATCHED - period) - 1 != 0
    restless[restless] = drifts
    return restless


def _threshold_problems(game: Game, restless: Mask) -> list[Problem]:
    """Hopeful: life may spread through any gap, even a diagonal one, and take any colour."""
    level, problems = game.level, []
    if not any(game.required):
        return []
    board, goals = game.board, game.goals
    starts = np.argwhere(restless | (board & (cells.AGENT | cells.SPAWNING) != 0))
    within_reach = connected(passable(board), starts, diagonal=True)
    for agent, required in zip(level.agents, game.required, strict=True):
        table = agent.points_table
        gains = best_cell_values(board, goals, table) - cell_values(board, goals, table)
        if (most := int(gains[within_reach].sum())) < required:
            whose = f" for {agent.name}" if len(level.agents) > 1 else ""
            problems.append(
                Problem(
                    f"the exit threshold cannot be met{whose}: "
                    f"it needs {required} points, and {most} are in reach"
                )
            )
    return problems
