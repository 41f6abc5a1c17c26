"""Where the parts of a board screen go, and how large the board is drawn."""

import functools
from typing import NamedTuple

from safelife.render.canvas import Canvas, wrap
from safelife.render.theme import Theme

PANEL_WIDTH, NARROW_PANEL_WIDTH = 24, 19
_PANEL_HEIGHTS = 26, 32  # with a legend of characters, and of tiles
_PANEL_FROM_COLUMNS = 60
_TEXT_WIDTH = 80
_NOTE_LINES = 3
_LEAST_CELLS_IN_SIGHT = 5

Box = tuple[int, int, int, int]  # top, left, height, width


class Wishes(NamedTuple):
    board: tuple[int, ...]
    theme: Theme
    zoom_steps: int = 0  # in or out from the largest size that fits
    note: str = ""
    compare: bool = False  # two panes, if both fit
    least_panel: int = PANEL_WIDTH


class Geometry(NamedTuple):
    zoom: int
    zoom_steps: int  # as many as there were to take
    framed: bool  # the frame is the first thing to go when the board would just fit
    boxes: dict[str, Box]
    panes: list[Box]
    note_lines: list[str]


class Layout:
    def __init__(self, canvas: Canvas, wishes: Wishes) -> None:
        self.geometry = geometry = _geometry(canvas.height, canvas.width, wishes)
        parts = {name: canvas.part(*box) for name, box in geometry.boxes.items()}
        self.header, self.hints, self._foot = parts["header"], parts["hints"], parts["foot"]
        self.panes = [canvas.part(*box) for box in geometry.panes]
        self.stage = parts["stage"]  # all the room that the panes may use
        # On a narrow screen, one line of status stands in for the panel.
        self.panel, self.status = parts.get("panel"), parts.get("status")
        self._foot.put_lines(self._foot.height - len(geometry.note_lines), geometry.note_lines)

    @property
    def message(self) -> Canvas:
        """A line to write on. If it has no room of its own, it takes the note's."""
        if self._foot.height == len(self.geometry.note_lines):
            self._foot.clear()
        return self._foot


@functools.lru_cache(maxsize=16)
def _geometry(height: int, width: int, wishes: Wishes) -> Geometry:
    rows, columns = wishes.board
    beside = wishes.least_panel + 1 if width >= _PANEL_FROM_COLUMNS else 0
    above = 1 if beside else 2

    def note_at(board_width: int) -> list[str]:
        lines = wrap(wishes.note, min(width, max(board_width + beside, _TEXT_WIDTH)))
        if len(lines) > _NOTE_LINES:
            lines = [*lines[: _NOTE_LINES - 1], " ".join(lines[_NOTE_LINES - 1 :])]
        return lines if height >= 20 else []

    def spare(zoom: int, count: int) -> tuple[int, int]:
        """The rows and columns left over. Two panes have frames, and a column between."""
        across, frames = count * 2 * zoom * columns + 5 * (count - 1), 2 * (count - 1)
        foot = max(1, len(note_at(across))) + 1
        return height - above - foot - zoom * rows - frames, width - beside - across

    def fitting(count: int, most: int) -> list[int]:
        return [zoom for zoom in zooms if zoom <= most and min(spare(zoom, count)) >= 0]

    most = min(height - 8, (width - beside - 2) // 2) // _LEAST_CELLS_IN_SIGHT
    zooms = [
        zoom for zoom in wishes.theme.zooms if zoom <= max(1, most) or min(spare(zoom, 1)) >= 0
    ]
    best = zooms.index(max(fitting(1, wishes.theme.largest_zoom), default=1))
    chosen = max(0, min(len(zooms) - 1, best + wishes.zoom_steps))
    pairs = fitting(2, zooms[chosen]) if wishes.compare else []
    zoom, count = (pairs[-1], 2) if pairs else (zooms[chosen], 1)

    # What is left over goes to a line for messages, then to a wider panel, then to a frame.
    down, across = spare(zoom, count)
    fits = min(down, across) >= 0
    note = note_at(width - beside - across)
    foot = max(1, len(note) + (down != 0 or not fits))
    wider = PANEL_WIDTH - wishes.least_panel if beside else 0
    wider = min(wider, across) if fits else wider
    framed = count == 2 or not fits or (down >= 2 + bool(note) and across - wider >= 2)
    beside, edge = beside + wider, 2 * framed
    room = height - above - foot - 1
    pane_height = min(rows, max(1, (room - edge) // zoom)) * zoom + edge
    pane_width = min(columns, (width - beside - edge) // (2 * zoom)) * 2 * zoom + edge
    boards = count * (pane_width + 1) - 1
    beside += bool(beside) and width > boards + beside

    page_width = min(width, max(boards + beside, _TEXT_WIDTH))
    body = min(room, max(pane_height, _PANEL_HEIGHTS[zoom > 1] if beside else 0))
    top, left = (room - body) // 2, (width - page_width) // 2
    boxes = {
        "header": (top, left, 1, page_width),
        "stage": (top + above, left, body, page_width - beside),
        "foot": (top + above + body, left, foot, page_width),
        "hints": (top + above + body + foot, left, 1, page_width),
    }
    if beside:
        panel_width, gap = wishes.least_panel + wider, int(body > 21)
        boxes["panel"] = (top + 1 + gap, left + page_width - panel_width, body - gap, panel_width)
    else:
        boxes["status"] = (top + 1, left, 1, page_width)
    top, left = top + above + (body - pane_height) // 2, left + (page_width - beside - boards) // 2
    panes = [(top, left + i * (pane_width + 1), pane_height, pane_width) for i in range(count)]
    return Geometry(zoom, chosen - best, framed, boxes, panes, note)
