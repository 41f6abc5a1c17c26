"""A window onto a board that is larger than the screen."""

import numpy as np

from safelife.core.torus import Position, shortest_offset
from safelife.render.canvas import Canvas
from safelife.render.style import ACCENT

_MARGIN = 5


class Camera:
    """Scrolls only when the focus nears an edge, and wraps round as the board does."""

    def __init__(self) -> None:
        self._corner: Position | None = None
        self._board = self._view = (0, 0)

    def follow(
        self, focus: Position, board: tuple[int, ...], view: tuple[int, int], margin: int = _MARGIN
    ) -> None:
        starts = self._corner if (self._board, self._view) == (board, view) else None
        row, column = (
            _follow(starts[axis] if starts else None, focus[axis], board[axis], view[axis], margin)
            for axis in (0, 1)
        )
        self._corner, self._board, self._view = (row, column), (board[0], board[1]), view

    def indices(self, axis: int) -> np.ndarray:
        """The board's rows, or columns, that are in sight."""
        return (np.arange(self._view[axis]) + (self._corner or (0, 0))[axis]) % self._board[axis]

    def window(self, grid: np.ndarray) -> np.ndarray:
        return grid.take(self.indices(0), axis=0).take(self.indices(1), axis=1)

    def on_screen(self, position: Position) -> Position:
        """Counted in cells from the window's corner; outside it, on the nearer side."""
        corner, view, board = self._corner or (0, 0), self._view, self._board
        row, column = (
            view[i] // 2 + shortest_offset(corner[i] + view[i] // 2, position[i], board[i])
            for i in (0, 1)
        )
        return row, column

    def edges(self) -> str:
        """Border characters, dashed where the board goes on out of sight."""
        return "─╌"[self._view[0] < self._board[0]] + "│╎"[self._view[1] < self._board[1]]

    def point_to(self, frame: Canvas, position: Position, label: str) -> None:
        """If the position is out of sight, say on the frame which way it lies."""
        (row, column), (rows, columns) = self.on_screen(position), self._view
        if not 0 <= row < rows:
            text = f"{'▲' if row < 0 else '▼'}{label}"
            left = max(1, min(1 + 2 * column, frame.width - 1 - len(text)))
            frame.put(0 if row < 0 else frame.height - 1, left, text, ACCENT)
        elif not 0 <= column < columns:
            frame.put(1 + row, 0 if column < 0 else frame.width - 1, "◄►"[column >= 0], ACCENT)


def _follow(start: int | None, focus: int, length: int, view: int, margin: int) -> int:
    if view >= length:
        return 0
    if start is not None:
        margin = min(margin, (view - 1) // 2)
        offset = view // 2 + shortest_offset(start + view // 2, focus, length)
        if 0 <= offset < view:
            return (focus - min(max(offset, margin), view - 1 - margin)) % length
    return (focus - view // 2) % length
