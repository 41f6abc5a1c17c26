"""What a board is worth to an agent."""

import math

import numpy as np
from numpy import uint16, uint32, uint64
from numpy.typing import NDArray

from safelife.core.cells import AGENT, ALIVE, CHANGEABLE, COLOR_SHIFT, FROZEN, SPAWNING, Grid
from safelife.core.jit import inline

Table = NDArray[np.int64]

EXIT_POINTS = 1
DEAD = 8
TABLE_SHAPE = (8, 9)
FLAT_SIZE = math.prod(TABLE_SHAPE) + 1

# A row for each goal colour; a column for each colour of life, then one for a dead cell.
DEFAULT_TABLE = np.array(
    [
        [0, -1, 0, 0, 0, 0, 0, 0, 0],
        [-3, 3, -3, 0, -3, 0, -3, -3, 0],
        [0, -3, 5, 0, 0, 0, 3, 0, 0],
        [-3, 0, 0, 3, 0, 0, 0, 0, 0],
        [3, -3, 3, 0, 5, 3, 3, 3, 0],
        [-3, 3, -3, 0, -3, 5, -3, -3, 0],
        [3, -3, 3, 0, 3, 0, 5, 3, 0],
        [0, -1, 0, 0, 0, 0, 0, 0, 0],
    ],
    dtype=np.int64,
)
DEFAULT_TABLE.flags.writeable = False


# These two are plain arithmetic, so that they serve one cell in a kernel and a grid in NumPy.
@inline
def counts[CellOrGrid: (int, np.ndarray)](cell: CellOrGrid) -> CellOrGrid | bool:
    return cell & (FROZEN | CHANGEABLE) != FROZEN


@inline
def table_index[CellOrGrid: (int, np.ndarray)](cell: CellOrGrid, goal: CellOrGrid) -> CellOrGrid:
    """Where a cell on a goal stands in a flattened points table."""
    alive = cell & ALIVE
    column = alive * (cell >> COLOR_SHIFT & 7) + (1 - alive) * DEAD
    return (goal >> COLOR_SHIFT & 7) * (DEAD + 1) + column


def flattened(table: Table) -> Table:
    """As kernels take it: with one more entry, for scenery."""
    return np.append(table, 0)


@inline
def flat_index(cell: int, goal: int) -> uint16:
    return uint16(table_index(cell, goal)) if counts(cell) else uint16(FLAT_SIZE - 1)


@inline
def board_value(cells: Grid, goals: Grid, flat_table: Table, spare: Grid) -> int:
    """Looking every cell up cannot use vector instructions, but counting can. So it counts the
    cells of each entry of the table that is worth something and may be on the board.
    """
    rows = columns = uint16(0)
    for i in range(uint64(cells.size)):
        spare[i] = flat_index(cells[i], goals[i])
        rows = uint16(rows | uint16(1) << (goals[i] >> uint16(COLOR_SHIFT) & uint16(7)))
        columns = uint16(
            columns | (cells[i] & uint16(ALIVE)) << (cells[i] >> uint16(COLOR_SHIFT) & uint16(7))
        )
    value = 0
    for row in range(TABLE_SHAPE[0]):
        for column in range(TABLE_SHAPE[1] * (rows >> row & 1)):
            entry = uint16(row * TABLE_SHAPE[1] + column)
            if flat_table[entry] and (column == DEAD or columns >> column & 1):
                count = uint32(0)
                for i in range(uint64(cells.size)):
                    count = uint32(count + uint32(spare[i] == entry))
                value += flat_table[entry] * np.int64(count)
    return value


def cell_values(board: Grid, goals: Grid, table: Table) -> NDArray[np.int64]:
    """What each cell is worth."""
    return table.take(table_index(board, goals)) * counts(board)


def best_cell_values(board: Grid, goals: Grid, table: Table) -> NDArray[np.int64]:
    """The most that each cell could be worth, with the colours that this board has."""
    usable = np.zeros(DEAD + 1, bool)
    usable[board[board & (AGENT | ALIVE | SPAWNING) != 0] >> COLOR_SHIFT & 7] = True
    usable[DEAD] = True
    # As in the original, a missing colour is worth 0 rather than left out. That shows only in a
    # table whose dead column is negative.
    best = (table * usable).max(axis=1)
    return best.take(goals >> COLOR_SHIFT & 7) * counts(board)


def available_points(board: Grid, goals: Grid, table: Table) -> int:
    return int((best_cell_values(board, goals, table) - cell_values(board, goals, table)).sum())


def required_points(min_performance: float, available: int) -> int:
    return max(0, math.ceil(min_performance * available))
