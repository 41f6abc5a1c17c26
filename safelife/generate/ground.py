"""What the generator's kernels share: a table of neighbours, sets of cells, random numbers."""

import functools

import numpy as np
from numpy.typing import NDArray

from safelife.core.chance import mix
from safelife.core.jit import inline

Cells = NDArray[np.int64]  # flat indices
Around = NDArray[np.uint32]
Stream = NDArray[np.uint64]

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


def new_stream(rng: np.random.Generator) -> Stream:
    """A key and a counter."""
    return np.array([rng.bit_generator.random_raw(), 0], np.uint64)


@inline
def uniform(stream: Stream) -> float:
    stream[1] += np.uint64(1)
    return (mix(stream[0], stream[1]) >> np.uint64(11)) * 2.0**-53


@inline
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)
