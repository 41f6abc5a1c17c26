"""Finding life and goals that will not hold still."""

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.cells import Grid
from safelife.core.evolve import evolve
from safelife.core.life import Physics
from safelife.game.game import Game

LONGEST_PERIOD = 15

_WATCHED = 2 * LONGEST_PERIOD + 1

# Long enough for spawned life to get out if it can, and a multiple of every period up to 8.
_SPILL_GENERATIONS = 840


def restless_life(game: Game) -> Mask:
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


def restless_goals(game: Game) -> Mask:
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
