import itertools

import numpy as np
import pytest
from PIL import Image

from safelife.core import cells
from safelife.kinds import TABLE
from safelife.render.board import cell_glyphs, zoomed
from safelife.render.canvas import Canvas
from safelife.render.palette import Ink
from safelife.render.sights import BORN, DYING, HELD, Mark, Sight, sights_of
from safelife.render.style import INKS
from safelife.render.theme import Theme
from safelife.render.tiles import SIDES, sprites, tile

from pictures import grid, level

GREEN, RED = (cells.LIFE | color for color in (cells.GREEN, cells.RED))
RGB = np.array([ink.rgb for ink in INKS])
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}
IN_PLAY = [
    *(Sight(cells.KINDS[kind]) for kind in ("empty", "agent", "exit", "life", "wall", "crate")),
    *(Sight(cell) for cell in (GREEN, RED, cells.LIFE | cells.YELLOW)),
    *(Sight(cell, 4) for cell in (0, cells.LIFE)),
    *(Sight(GREEN, mark=mark) for mark in (Mark.DOOMED, Mark.STRAY)),
    *(Sight(0, mark=Mark.LOST), Sight(0, flags=HELD), Sight(cells.KINDS["exit"] | cells.RED)),
    *(Sight(GREEN, flags=fate) for fate in (DYING, BORN)),
]


def test_every_kind_has_a_square_picture_at_every_size():
    assert TABLE.keys() - sprites().keys() == {"empty", "hard-life"}
    assert all(sizes[n].shape == (n, n) for sizes in sprites().values() for n in SIDES)


@pytest.mark.parametrize("side", SIDES)
def test_the_cells_of_a_block_can_be_counted(side):
    from scipy.ndimage import label

    block = np.tile(tile(Sight(GREEN), side), (2, 2))
    assert label(block != INKS.index(Ink.GROUND))[1] == 4


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("mark", [Mark.DOOMED, Mark.STRAY])
def test_a_mark_leaves_most_of_the_cell_in_sight(side, mark):
    same = tile(Sight(GREEN), side) == tile(Sight(GREEN, mark=mark), side)
    assert 0.8 < same.mean() < 1


@pytest.mark.parametrize("side", SIDES)
def test_things_and_marks_differ_in_16_colours(side):
    basic = np.array([ink.value[2] or 0 for ink in INKS])
    assert len({basic[tile(sight, side, dotted=True)].tobytes() for sight in IN_PLAY}) == len(
        IN_PLAY
    )


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("blindness", BLINDNESS)
def test_things_and_marks_differ_for_the_colour_blind(side, blindness):
    seen = np.clip((RGB / 255) ** 2.2 @ np.transpose(BLINDNESS[blindness]), 0, 1) ** (1 / 2.2)

    def difference(a, b):
        return np.linalg.norm(seen[tile(a, side)] - seen[tile(b, side)], axis=2)

    assert all(difference(a, b).max() > 0.2 for a, b in itertools.combinations(IN_PLAY, 2))
    assert difference(Sight(GREEN), Sight(RED)).mean() > 0.25


def test_a_board_in_half_blocks():
    board = grid("g.")
    assert Canvas(zoomed(sights_of(board, board * 0), Theme(), 2)).text() == "▄\n▄▄▄"


def test_a_picture_is_made_of_the_same_tiles(cli, saved, tmp_path):
    cli("show", saved(level("... .r. ...")), "-o", tmp_path / "x.png")
    with Image.open(tmp_path / "x.png") as picture:
        pixels = np.asarray(picture)
    top, left = np.argwhere((pixels == Ink.RED.rgb).all(2))[0]
    assert (pixels[top : top + 32, left : left + 32] == RGB[tile(Sight(RED), 32)]).all()


@pytest.mark.parametrize("kind", ["crate", "wall", "life", "spawner", "agent", "tree"])
@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_cells_that_behave_differently_look_different(kind, zoom):
    usual = cells.KINDS[kind]
    flags = set(cells.FLAGS.values()) - {
        cells.EXIT,
        cells.AGENT,
        cells.DESTRUCTIBLE * (kind == "agent"),
    }
    mixes = [usual, *(usual ^ flag for flag in flags)]
    looks = {cell_glyphs(Sight(mix), zoom, Theme()).tobytes() for mix in mixes}
    assert len(looks) == len(mixes)
