"""How far it is to walk, for steering the search."""

import numpy as np
from numpy.typing import NDArray

from safelife.core.cells import ALIVE, Grid
from safelife.core.jit import kernel
from safelife.core.reach import passable
from safelife.core.torus import OFFSETS, neighbor

FAR = 60_000


def walking_distances(board: Grid, sources: list[NDArray[np.int64]]) -> Grid:
    """[cell, k]: steps to the nearest of `sources[k]`. Anything in the way adds a few."""
    costs = np.where(passable(board), 1 + 2 * (board & ALIVE) + (board != 0), 0).astype(np.uint16)
    distances = np.full((len(sources), board.size), FAR, np.uint16)
    queue, queued = np.empty(board.size + 1, np.int64), np.zeros(board.size, bool)
    for row, cells in zip(distances, sources, strict=True):
        row[cells], queue[: cells.size], queued[cells] = 0, cells, True
        _relax(costs.reshape(-1), board.shape[1], row, queue, queued, cells.size)
    return np.ascontiguousarray(distances.T)


@kernel
def _relax(
    costs: Grid,
    columns: int,
    distances: Grid,
    queue: NDArray[np.int64],
    queued: NDArray[np.bool_],
    tail: int,
) -> None:
    """A cost of 0 means no way through. The queue is a ring."""
    head = 0
    while head != tail:
        here, head = queue[head], (head + 1) % queue.size
        queued[here] = False
        for down, right in OFFSETS:
            there = neighbor(here, down, right, columns, costs.size)
            if costs[there] and distances[here] + costs[there] < distances[there]:
                distances[there] = distances[here] + costs[there]
                if not queued[there]:
                    queue[tail], queued[there], tail = there, True, (tail + 1) % queue.size
