"""Geometry on a board that wraps round."""

import numpy as np

from safelife.core.jit import inline

Position = tuple[int, int]

# (rows, columns) for up, right, down and left.
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))


@inline
def shortest_offset[Coordinate: (int, np.ndarray)](
    start: Coordinate | int, end: Coordinate, length: int
) -> Coordinate:
    """The signed steps from start to end along one axis, the shorter way round."""
    return (end - start + length // 2) % length - length // 2


@inline
def neighbor(index: int, down: int, right: int, columns: int, size: int) -> int:
    """The flat index of the cell at most one row and one column away."""
    column = index % columns + right
    index += down * columns + right
    index += columns if column < 0 else -columns if column >= columns else 0
    return index + (size if index < 0 else -size if index >= size else 0)
