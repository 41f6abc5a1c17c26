"""A table of each cell's neighbours, and the cells that are near others."""

import functools

import numpy as np
from numpy.typing import NDArray

from safelife.core.cells import ALIVE, Grid

Cells = NDArray[np.int64]  # flat indices
Around = NDArray[np.uint32]

# The columns of an `around` table that share an edge with the cell.
EDGES = (1, 3, 5, 7)


@functools.lru_cache(maxsize=2)
def around_table(rows: int, columns: int) -> Around:
    """For each cell, the nine cells of its 3x3 block."""
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    shifted = [np.roll(index, (-i, -j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    return np.stack(shifted, axis=-1).reshape(-1, 9)


def near(cells: Cells, distance: int, around: Around) -> NDArray[np.bool_]:
    """A mask of everything within this many steps of the cells, diagonals included."""
    mask = np.zeros(len(around), bool)
    mask[cells] = True
    for step in range(distance):
        if not cells.size:
            break
        reached = around[cells].reshape(-1).astype(np.int64)
        reached = reached[~mask[reached]]
        mask[reached] = True
        cells = np.unique(reached) if step + 2 < distance else reached
    return mask


def live_neighbors(board: Grid) -> Grid:
    alive = board & ALIVE
    return alive.take(around_table(*board.shape)).sum(1, np.uint16).reshape(board.shape) - alive
