import textwrap

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife.core import cells
from safelife.render import board as boards
from safelife.render import style
from safelife.render.ansi import Encoder
from safelife.render.canvas import Canvas
from safelife.render.looks import look_of
from safelife.render.sheet import level_sheet
from safelife.render.sights import BORN, DYING, HELD, Mark, Sight, sights_of
from safelife.render.theme import Theme

from pictures import grid, level

PLAIN = Theme(0, emphasis=False)


def test_a_level_as_text():
    start = level(".gg.r. .gg..# @_cT.E", name="demo", min_performance=1)
    expected = """\
        demo
        3x6, 4 points available, 4 required
        ╭────────────╮
        │ ·()() ·>< ·│
        │ ·()() · ·░░│
        │@▲[]▒▒/\\ ·ex│
        ╰────────────╯
        @► you                    >< red: remove            () green: protect
        [] blue goal: fill        ex exit: shut             ▒▒ crate: push/pull
        /\\ green tree             ░░ wall
        """
    assert level_sheet(start, PLAIN).text() == textwrap.dedent(expected)


def test_shape_alone_tells_things_apart_even_in_ascii():
    green = cells.LIFE | cells.GREEN
    sights = [Sight(flags) for flags in cells.KINDS.values()]
    sights += [Sight(life | color << 9) for life in (1, 9) for color in range(1, 8)]
    sights += [Sight(0, goal) for goal in range(1, 8)]
    sights += [Sight(0, mark=mark) for mark in (Mark.LOST, Mark.SPREADING, Mark.TRAIL)]
    sights += [Sight(green, mark=mark) for mark in (Mark.DOOMED, Mark.STRAY)]
    sights += [Sight(green, flags=DYING), Sight(green, flags=BORN), Sight(0, flags=HELD)]
    sights.append(Sight(cells.KINDS["exit"] | cells.RED))
    canvas, theme = Canvas.blank(len(sights), 2), PLAIN._replace(ascii=True)
    canvas.put_lines(0, (look_of(sight, theme) for sight in sights))
    shapes = Encoder(theme).lines(canvas).split("\n")
    assert len(set(shapes)) == len(sights) and "?" not in "".join(shapes)


@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_every_cell_value_has_a_look(zoom):
    shapes = {boards.cell_glyphs(Sight(cell), zoom, Theme()).shape for cell in range(0, 2**16, 37)}
    assert shapes == {(zoom, 2 * zoom)}


def test_the_compact_view_shows_what_matters_most():
    board = grid("#g..r. g@.... ...#.. ..#E.c")
    picture = boards.compact(sights_of(board, board * 0), 2, 6, PLAIN)
    assert Canvas(picture).text() == "o@  x\n  ░e ▒"
    picture = boards.compact(sights_of(board, board * 0), 1, 3, PLAIN)
    assert Canvas(picture).text() == "@ex"


def test_control_characters_never_reach_the_terminal():
    sheet = level_sheet(level("... .@. ...", name="a\x1b[2J\x07", lesson="b\x9b1m\r\u202e"), PLAIN)
    printed = Encoder(Theme(0, emphasis=False)).lines(sheet)
    assert "a?[2J?" in printed and printed.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("colors", "rows"), [(0, 3), (8, 3), (16, 3), (256, 3), (256, 30), (2**24, 3)]
)
@given(st.integers(0, 2**32))
def test_painting_changes_gives_the_same_screen_as_painting_afresh(colors, rows, seed):
    rng, encoder = np.random.default_rng(seed), Encoder(Theme(colors))
    styles = [
        0,
        style.BAD,
        style.CURSOR,
        style.style(style.Ink.RED, style.Ink.GROUND, style.REVERSE),
    ]
    blank = Canvas.blank(rows, 12).cells

    def shown(*frames):
        screen = pyte.Screen(13, rows)
        for before, after in zip((blank, *frames), frames, strict=False):
            pyte.Stream(screen).feed(encoder.changes(before, after))
        return [[screen.buffer[row][column] for column in range(12)] for row in range(rows)]

    frames = []
    for _ in range(3):
        canvas = Canvas.blank(rows, 12)
        for _ in range(5):
            text = "".join(rng.choice(list("ab █" + "水" * (seed % 2)), 4))
            canvas.put(rng.integers(3), rng.integers(12), text, int(rng.choice(styles)))
        frames.append(canvas.cells)
    assert shown(*frames) == shown(frames[-1])
