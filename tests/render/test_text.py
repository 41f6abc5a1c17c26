import textwrap

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife.core import cells
from safelife.render import board as boards
from safelife.render import style
from safelife.render.ansi import Encoder, Theme
from safelife.render.canvas import Canvas
from safelife.render.looks import Mark, look_of
from safelife.render.sheet import level_sheet

from pictures import grid, level


def test_a_level_as_text():
    start = level(".gg.r. .gg..# @_cT.E", name="demo", min_performance=1)
    expected = """\
        demo
        3x6, 4 points available, 4 required
        ╭────────────╮
        │ ·()() ·>< ·│
        │ ·()() · ·██│
        │@▲[]▒▒/\\ ·ex│
        ╰────────────╯
        @► you                    ex exit                   >< red: remove
        () green: protect         [] blue goal: fill        ▒▒ crate: push or pull
        /\\ green tree             ██ wall
        """
    assert level_sheet(start).text() == textwrap.dedent(expected)


def test_shape_alone_tells_things_apart_even_in_ascii():
    looks = [look_of(flags) for flags in cells.KINDS.values()]
    looks += [look_of(life | color << 9) for life in (1, 9) for color in range(1, 8)]
    looks += [look_of(0, goal) for goal in range(1, 8)]
    looks += [look_of(c, 0, m) for c in (0, 0x409) for m in (Mark.LOST, Mark.STRAY, Mark.DYING)]
    looks.append(look_of(cells.KINDS["exit"] | cells.RED))
    canvas = Canvas.blank(len(looks), 2)
    for row, look in enumerate(looks):
        canvas.put(row, 0, look.text)
    shapes = Encoder(Theme(0, ascii=True, emphasis=False)).lines(canvas).split("\n")
    assert len(set(shapes)) == len(looks) and "?" not in "".join(shapes)


def test_every_cell_value_has_a_look():
    assert {len(look_of(cell).text) for cell in range(0, 2**16, 7)} == {2}


def test_the_compact_view_shows_what_matters_most():
    board = grid("#g..r. g@.... ...#.. ..#E.c")
    picture = boards.compact(boards.sights_of(board, board * 0), 2, 6, colored=False)
    assert Canvas(picture).text() == "o@  x\n  █e ▒"
    picture = boards.compact(boards.sights_of(board, board * 0), 1, 3, colored=False)
    assert Canvas(picture).text() == "@ex"


def test_control_characters_never_reach_the_terminal():
    sheet = level_sheet(level("... .@. ...", name="a\x1b[2J\x07", lesson="b\x9b1m\r\u202e"))
    printed = Encoder(Theme(0, emphasis=False)).lines(sheet)
    assert "a?[2J?" in printed and printed.replace("\n", "").isprintable()


@pytest.mark.parametrize(("colors", "rows"), [(0, 3), (8, 3), (16, 3), (256, 3), (256, 30)])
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
