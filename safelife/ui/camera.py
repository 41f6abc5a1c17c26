"""A window onto a board that is larger than the screen."""

import functools

import numpy as np

from safelife.core.arrays import Ints
from safelife.core.torus import Position, shortest_offset

MARGIN = 5


class Camera:
    """Scrolls only when the focus nears an edge, and wraps round as the board does."""

    def __init__(self) -> None:
        self._corner = self._board = self.view = (0, 0)

    def follow(
        self, focus: Position, board: tuple[int, ...], view: tuple[int, int], margin: int = MARGIN
    ) -> None:
        starts = self._corner if (self._board, self.view) == (board, view) else (None, None)
        row, column = map(_follow, starts, focus, board, view, (margin, margin), strict=False)
        self._corner, self._board, self.view = (row, column), (board[0], board[1]), view

    @property
    def place(self) -> tuple[Position, Position]:
        """Equal for cameras that show the same cells."""
        return self._corner, self.view

    def indices(self, axis: int) -> Ints:
        """The board's rows, or columns, that are in sight."""
        return (np.arange(self.view[axis]) + self._corner[axis]) % self._board[axis]

    def window(self, grid: np.ndarray, border: int = 0) -> np.ndarray:
        """What is in sight, and `border` cells more on every side."""
        return grid.take(_places(self._corner, self.view, self._board, border))

    def on_screen(self, position: Position) -> Position:
        """Counted in cells from the window's corner; outside it, on the nearer side."""
        corner, view, board = self._corner, self.view, self._board
        row, column = (
            view[i] // 2 + shortest_offset(corner[i] + view[i] // 2, position[i], board[i])
            for i in (0, 1)
        )
        return row, column

    def block_at(self, position: Position) -> list[int]:
        """The flat indices, in the window, of what it shows of the 3x3 block round a cell."""
        rows, columns = (
            [(position[i] - self._corner[i] + step) % self._board[i] for step in (-1, 0, 1)]
            for i in (0, 1)
        )
        height, width = self.view
        return [row * width + c for row in rows if row < height for c in columns if c < width]

    def edges(self) -> str:
        """Border characters, dashed where the board goes on out of sight."""
        return "─╌"[self.view[0] < self._board[0]] + "│╎"[self.view[1] < self._board[1]]


@functools.lru_cache(maxsize=64)
def _places(corner: Position, view: Position, board: Position, border: int) -> Ints:
    rows, columns = ((np.arange(-border, view[i] + border) + corner[i]) % board[i] for i in (0, 1))
    return rows[:, None] * board[1] + columns


def _follow(start: int | None, focus: int, length: int, view: int, margin: int) -> int:
    if view >= length:
        return 0
    if start is not None:
        margin = min(margin, (view - 1) // 2)
        offset = view // 2 + shortest_offset(start + view // 2, focus, length)
        if 0 <= offset < view:
            return (focus - min(max(offset, margin), view - 1 - margin)) % length
    return (focus - view // 2) % length
