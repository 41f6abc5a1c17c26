"""Sets of cells to paint. All wrap round the board's edges."""

from typing import NamedTuple

import numpy as np

from safelife.core.cells import Grid
from safelife.core.reach import connected
from safelife.core.torus import Position

Where = tuple[np.ndarray, ...]  # rows and columns, to index a grid with


class Extent(NamedTuple):
    """From one cell to another. `reach` is not wrapped, so it says which way round."""

    anchor: Position
    reach: Position = (0, 0)

    @property
    def corner(self) -> Position:
        return self.anchor[0] + min(0, self.reach[0]), self.anchor[1] + min(0, self.reach[1])

    @property
    def size(self) -> Position:
        return abs(self.reach[0]) + 1, abs(self.reach[1]) + 1

    def extended(self, by: Position, shape: tuple[int, ...]) -> Extent:
        down, right = (max(1 - shape[i], min(shape[i] - 1, self.reach[i] + by[i])) for i in (0, 1))
        return Extent(self.anchor, (down, right))

    def end(self, shape: tuple[int, ...]) -> Position:
        return (self.anchor[0] + self.reach[0]) % shape[0], (
            self.anchor[1] + self.reach[1]
        ) % shape[1]


def block(extent: Extent, shape: tuple[int, ...]) -> Where:
    return np.ix_(*((extent.corner[i] + np.arange(extent.size[i])) % shape[i] for i in (0, 1)))


def outline(extent: Extent, shape: tuple[int, ...]) -> Where:
    rim = np.ones(extent.size, bool)
    rim[1:-1, 1:-1] = False
    return tuple(np.broadcast_to(axis, rim.shape)[rim] for axis in block(extent, shape))


def line(extent: Extent, shape: tuple[int, ...]) -> Where:
    steps = (np.linspace(0, extent.reach[i], max(extent.size)) for i in (0, 1))
    return tuple(
        (extent.anchor[i] + np.floor(s + 0.5).astype(int)) % shape[i] for i, s in enumerate(steps)
    )


def flood(grid: Grid, start: Position) -> Where:
    """The cells like this one that are joined to it, edge to edge."""
    return np.nonzero(connected(grid == grid[start], [start]))
