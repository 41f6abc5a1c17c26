import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife.render.canvas import Canvas
from safelife.render.theme import Theme
from safelife.ui.layout import NARROW_PANEL_WIDTH, Layout, Wishes

LESSON = "word " * 28


def laid_out(size, board, theme=Theme(), steps=0, note=LESSON, compare=False):  # noqa: B008
    canvas = Canvas.blank(*size)
    return canvas, Layout(canvas, Wishes(board, theme, steps, note, compare, NARROW_PANEL_WIDTH))


@pytest.mark.parametrize(
    ("size", "board", "zoom"),
    [
        ((24, 80), (10, 15), 2),
        ((24, 80), (11, 15), 1),
        ((24, 80), (26, 26), 1),
        ((40, 120), (10, 15), 3),
        ((55, 200), (10, 15), 4),
        ((55, 200), (26, 26), 2),
        ((55, 200), (6, 6), 8),
    ],
)
def test_the_largest_size_that_fits_is_chosen(size, board, zoom):
    assert laid_out(size, board, note=LESSON * (board[0] < 26))[1].geometry.zoom == zoom


@pytest.mark.parametrize("theme", [Theme(0), Theme(8), Theme(ascii=True), Theme(largest_zoom=1)])
def test_plain_terminals_keep_to_characters(theme):
    assert laid_out((55, 200), (6, 6), theme)[1].geometry.zoom == 1


@given(
    st.tuples(st.integers(12, 70), st.integers(40, 220)),
    st.tuples(st.integers(3, 40), st.integers(3, 40)),
    st.integers(-6, 6),
    st.sampled_from(["", LESSON, LESSON * 9]),
    st.booleans(),
)
def test_no_part_is_cut_off_or_covers_another(size, board, steps, note, compare):
    canvas, layout = laid_out(size, board, Theme(), steps, note, compare)
    parts = [layout.header, layout.hints, layout.message, layout.panel or layout.status]
    canvas.cells[:] = 0
    for part in parts + layout.panes:
        assert part.cells.size and not part.cells.any()
        part.cells[:] = 1
    assert [pane.cells.shape for pane in layout.panes] == [b[2:] for b in layout.geometry.panes]
