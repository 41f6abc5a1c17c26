"""A grid of styled characters to draw on."""

import functools
import textwrap
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from wcwidth import wcwidth

from safelife.render.style import FAINT, PLAIN, Style
from safelife.support.text import printable, text_width

# Each entry is one screen column: a code point, with a style above it.
Glyphs = NDArray[np.uint64]
STYLE_SHIFT = 32
WIDE_HEAD = 1 << 31  # set in the first column of a double-width character...
WIDE_TAIL = 0  # ...and the code in its second
CODE_MASK = WIDE_HEAD - 1
BLANK = ord(" ")

Span = tuple[str, Style]
Line = str | Iterable[Span]


@functools.lru_cache(maxsize=2048)
def glyphs(text: str, style: Style = PLAIN) -> Glyphs:
    """All text reaches the screen through here, so control characters never do."""
    codes: list[int] = []
    for character in printable(text[:2000]):
        width = wcwidth(character)
        codes += [ord(character) | WIDE_HEAD, WIDE_TAIL] if width == 2 else [ord(character)] * width
    return np.array(codes, np.uint64) | np.uint64(style << STYLE_SHIFT)


def line_glyphs(line: Line, style: Style = PLAIN) -> Glyphs:
    if isinstance(line, str):
        return glyphs(line, style)
    return _joined(tuple(line))


@functools.lru_cache(maxsize=1024)
def _joined(spans: tuple[Span, ...]) -> Glyphs:
    return np.concatenate([glyphs(*span) for span in spans] or [glyphs("")])


def without_broken_characters(cells: Glyphs) -> Glyphs:
    """Blanks what is left of any double-width character that has been half drawn over."""
    heads, tails = cells & WIDE_HEAD != 0, cells & CODE_MASK == WIDE_TAIL
    if not (heads.any() or tails.any()):
        return cells
    whole = heads[:, :-1] & tails[:, 1:]
    heads[:, :-1] ^= whole
    tails[:, 1:] ^= whole
    return np.where(heads | tails, np.uint64(BLANK), cells)


@functools.lru_cache(maxsize=64)
def wrap(text: str, width: int) -> list[str]:
    # Text with double-width characters is wrapped as if all of it were.
    width //= 2 if any(wcwidth(character) == 2 for character in text) else 1
    return textwrap.wrap(printable(text), max(1, width))


class Canvas:
    """Whatever is drawn past the edges is cut off."""

    def __init__(self, cells: Glyphs, top: int = 0, left: int = 0) -> None:
        self.cells, self._top, self._left = cells, top, left
        self.height, self.width = cells.shape

    @classmethod
    def blank(cls, height: int, width: int) -> Canvas:
        cells = np.empty((height, width), np.uint64)
        cells.fill(BLANK)
        return cls(cells)

    def part(
        self, top: int, left: int, height: int | None = None, width: int | None = None
    ) -> Canvas:
        """A window onto this canvas, by default as far as its edges."""
        top, left = top if top > 0 else 0, left if left > 0 else 0
        bottom = None if height is None else top + (height if height > 0 else 0)
        right = None if width is None else left + (width if width > 0 else 0)
        return Canvas(self.cells[top:bottom, left:right], self._top + top, self._left + left)

    def centered(self, height: int, width: int) -> Canvas:
        return self.part((self.height - height) // 2, (self.width - width) // 2, height, width)

    def put(self, row: int, column: int, line: Line, style: Style = PLAIN) -> int:
        """Write a line, ending in an ellipsis if it is cut. Returns the column after it."""
        return self._put(row, column, line_glyphs(line, style), self.width)

    def put_lines(self, top: int, lines: Iterable[Line], style: Style = PLAIN) -> None:
        for row, line in enumerate(lines, start=top):
            self.put(row, 0, line, style)

    def _put(self, row: int, column: int, drawn: Glyphs, limit: int) -> int:
        room = limit - column
        if not 0 <= row < self.height or room <= 0 or column < 0:
            return column
        if len(drawn) > room:
            drawn = drawn[:room].copy()
            drawn[-1] = drawn[-1] >> STYLE_SHIFT << STYLE_SHIFT | ord("…")
        self.cells[row, column : column + len(drawn)] = drawn
        return column + len(drawn)

    def put_ends(self, row: int, left: Line, right: Line, style: Style = PLAIN) -> None:
        """Write at both ends of a row. The left gives way."""
        drawn = line_glyphs(right, style)
        self._put(row, 0, line_glyphs(left, style), self.width - len(drawn) - bool(len(drawn)))
        self._put(row, max(0, self.width - len(drawn)), drawn, self.width)

    def put_centered(self, row: int, line: Line, style: Style = PLAIN) -> None:
        drawn = line_glyphs(line, style)
        self._put(row, max(0, (self.width - len(drawn)) // 2), drawn, self.width)

    def paste(self, block: Glyphs) -> None:
        height, width = min(self.height, block.shape[0]), min(self.width, block.shape[1])
        self.cells[:height, :width] = block[:height, :width]

    def frame(self, title: str = "", style: Style = FAINT, edges: str = "─│") -> Canvas:
        """Clear, draw a border, and return the inside."""
        if self.height >= 2 and self.width >= 2:
            self.cells[:] = _frame(self.height, self.width, title, style, edges)
        return self.part(1, 1, self.height - 2, self.width - 2)

    def clear(self) -> None:
        self.cells[:] = BLANK

    def restyle(self, style: Style) -> None:
        self.cells[:] = self.cells & (CODE_MASK | WIDE_HEAD) | style << STYLE_SHIFT

    def locate(self, row: int, column: int) -> tuple[int, int] | None:
        """A place on the screen as a place on this canvas, if it is on it."""
        row, column = row - self._top, column - self._left
        return (row, column) if 0 <= row < self.height and 0 <= column < self.width else None

    def text(self) -> str:
        """The characters alone."""
        rows = (self.cells & CODE_MASK).tolist()
        return "\n".join("".join(map(chr, filter(None, row))).rstrip() for row in rows)


@functools.lru_cache(maxsize=32)
def _frame(height: int, width: int, title: str, style: Style, edges: str) -> Glyphs:
    canvas = Canvas.blank(height, width)
    canvas.cells[:, 0] = canvas.cells[:, -1] = glyphs(edges[1], style)[0]
    canvas.put(0, 0, f"╭{edges[0] * (width - 2)}╮", style)
    canvas.put(height - 1, 0, f"╰{edges[0] * (width - 2)}╯", style)
    if title:
        top = canvas.part(0, 1, 1, width - 2)
        top.put(0, text_width(title) + 3 < top.width, f" {title} ", style)
    return canvas.cells
