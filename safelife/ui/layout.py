"""Where the parts of a board screen go."""

from dataclasses import dataclass

from safelife.render.canvas import Canvas, wrap

PANEL_WIDTH = 24
_PANEL_HEIGHT = 21
_PANEL_FROM_COLUMNS = 60
_TEXT_WIDTH = 78
_NOTE_LINES = 3


@dataclass(frozen=True)
class Layout:
    header: Canvas
    stage: Canvas  # all the room that the panes may use
    panes: list[Canvas]  # with room for their frames
    panel: Canvas | None  # dropped on a narrow screen...
    status: Canvas | None  # ...where this one line stands in for it
    message: Canvas
    hints: Canvas


def lay_out(
    canvas: Canvas, board: tuple[int, ...], note: str = "", compare: bool = False
) -> Layout:
    """Writes the note. With `compare` there are two panes, if both fit at full width."""
    pane_width = 2 * board[1] + 2
    count = 2 if compare and 2 * pane_width + 1 <= canvas.width else 1
    least_width = 2 * pane_width + 2 + PANEL_WIDTH if count == 2 else _PANEL_FROM_COLUMNS
    beside = PANEL_WIDTH + 2 if canvas.width >= least_width else 0
    if beside and canvas.width - beside < count * (pane_width + 1) - 1:
        beside -= 1
    pane_width = min(pane_width, (canvas.width - beside) // 2 * 2)
    body_width = count * (pane_width + 1) - 1 + beside
    width = min(canvas.width, max(body_width, _TEXT_WIDTH))

    note_lines = wrap(note, width)
    if len(note_lines) > _NOTE_LINES:
        note_lines = [*note_lines[: _NOTE_LINES - 1], " ".join(note_lines[_NOTE_LINES - 1 :])]
    note_lines = note_lines if canvas.height >= 20 else []
    above, below = 1 if beside else 2, 2 + len(note_lines)
    body_height = min(
        canvas.height - above - below, max(board[0] + 2, _PANEL_HEIGHT if beside else 0)
    )

    page = canvas.centered(above + body_height + below, width)
    body = page.part(above, 0, body_height)
    stage = body.part(0, 0, width=width - beside)
    boards = stage.centered(board[0] + 2, body_width - beside)
    foot = page.part(above + body_height, 0)
    foot.put_lines(1, note_lines)
    return Layout(
        header=page.part(0, 0, 1),
        stage=stage,
        panes=[boards.part(0, i * (pane_width + 1), width=pane_width) for i in range(count)],
        panel=body.part(1, width - PANEL_WIDTH) if beside else None,
        status=None if beside else page.part(1, 0, 1),
        message=foot.part(0, 0, 1),
        hints=foot.part(below - 1, 0, 1),
    )
