"""Which cells are joined to which."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from safelife.core.arrays import Mask
from safelife.core.cells import AGENT, CHANGEABLE, FROZEN, Grid, exit_mask
from safelife.core.jit import kernel
from safelife.core.torus import Position, neighbor


def passable(board: Grid) -> Mask:
    """Hopeful: whatever can die, move or be removed is taken to give way."""
    return (board & (FROZEN | CHANGEABLE) != FROZEN) | (board & AGENT != 0)


def can_reach_exit(board: Grid, positions: Sequence[Position]) -> list[bool]:
    reached = connected(passable(board), np.argwhere(exit_mask(board)))
    return [bool(reached[position]) for position in positions]


def connected(
    is_open: Mask, starts: Sequence[Position] | np.ndarray, diagonal: bool = False
) -> Mask:
    """The starts, and the open cells that can be walked to from them."""
    reached = np.zeros(is_open.shape, bool)
    reached[tuple(np.array(starts, np.int64).reshape(-1, 2).T)] = True
    queue, first = np.empty(is_open.size, np.int64), np.flatnonzero(reached)
    queue[: first.size] = first
    _flood(is_open.reshape(-1), is_open.shape[1], diagonal, reached.reshape(-1), queue, first.size)
    return reached


@kernel
def _flood(
    is_open: Mask, columns: int, diagonal: bool, reached: Mask, queue: NDArray[np.int64], count: int
) -> None:
    while count:
        count -= 1
        here = queue[count]
        for side in range(0 if diagonal else 1, 9, 1 if diagonal else 2):
            there = neighbor(here, side // 3 - 1, side % 3 - 1, columns, is_open.size)
            if is_open[there] and not reached[there]:
                reached[there], queue[count] = True, there
                count += 1
