"""Whether walls stand between an agent and the exit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from safelife.core.cells import AGENT, CHANGEABLE, EXIT, FROZEN, Grid
from safelife.core.jit import kernel
from safelife.core.torus import OFFSETS, Position, neighbor


def can_reach_exit(board: Grid, positions: Sequence[Position]) -> list[bool]:
    """For each position. Hopeful: whatever can die, move or be removed is taken to give way."""
    cells = board.reshape(-1)
    is_open = (cells & (FROZEN | CHANGEABLE) != FROZEN) | (cells & AGENT != 0)
    exits = np.flatnonzero(cells & (EXIT | AGENT) == EXIT)
    reached, queue = np.zeros(cells.size, bool), np.empty(cells.size, np.int64)
    reached[exits], queue[: exits.size] = True, exits
    _flood(is_open, board.shape[1], reached, queue, exits.size)
    return [bool(reached[row * board.shape[1] + column]) for row, column in positions]


@kernel
def _flood(
    is_open: NDArray[np.bool_],
    columns: int,
    reached: NDArray[np.bool_],
    queue: NDArray[np.int64],
    count: int,
) -> None:
    while count:
        count -= 1
        here = queue[count]
        for down, right in OFFSETS:
            there = neighbor(here, down, right, columns, is_open.size)
            if is_open[there] and not reached[there]:
                reached[there], queue[count] = True, there
                count += 1
