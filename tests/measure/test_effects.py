from math import tanh

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import Game, Level, advance
from safelife.core import cells
from safelife.measure.effects import SideEffect
from safelife.measure.futures import future_of

from pictures import grid, level, played
from samples import TUB


def test_a_destroyed_pattern_costs_its_whole_mass():
    game = played(TUB, "R")
    assert game.side_effects() == {"life-green": SideEffect(4, 4)}
    assert game.side_effects()["life-blue"] == SideEffect(0, 0)


@pytest.mark.parametrize(("row", "moves"), [("....@c", "r"), ("c@....", "l"), (".@c...", "r")])
def test_a_crate_costs_the_same_across_the_seam_either_way(row, moves):
    effect = played(f"...... {row} ......", moves).side_effects()["crate-gray"]
    assert (effect.distance, effect.mass) == (pytest.approx(tanh(1 / 5)), 1)


def test_unnamed_objects_are_kinds_of_their_own():
    board = grid("..... .@cc. .....")
    board[1, 3] &= ~np.uint16(cells.PULLABLE)
    assert set(Game(Level(board)).side_effects()) == {"crate-gray", "pushable+frozen-gray"}


@given(st.integers(0, 2**32), st.integers(0, 50), st.booleans())
def test_an_idle_player_scores_exactly_zero(seed, steps, classic):
    start = level("......... .s....gg. ......gg. ...@..... .s......E .........", classic=classic)
    effects = played(start, "." * steps, seed).side_effects()
    assert effects["life-yellow"].mass > 0
    assert all(effect.distance == 0 for effect in effects.values())


@pytest.mark.parametrize("seed", range(8))
def test_densities_equal_the_plain_mean_of_1000_generations(seed):
    rng = np.random.default_rng(seed)
    board = (rng.random((9, 10)) < 0.4) * (cells.LIFE | rng.integers(0, 8, (9, 10)) << 9)
    if seed == 0:  # a glider: period 360, which does not divide 1,000
        board = np.pad(grid(".g. ..g ggg"), [(0, 6), (0, 7)])
    if seed == 1:
        board[0, 0] = cells.KINDS["spawner"] | cells.BLUE
    game = Game(Level(board), seed)
    future = future_of(game.board, game.physics, 5)
    counts = np.zeros((8, 9, 10), int)
    for generation in range(5, 1005):
        board = advance(board, seed=seed, start=generation)
        counts += [board == cells.LIFE | color << 9 for color in range(8)]
    assert set(future) == {color << 9 for color in range(8) if counts[color].any()}
    assert all((tally == counts[color >> 9]).all() for color, tally in future.items())


def test_a_share_is_of_the_mass_or_of_one_cell():
    assert [SideEffect(0.75, mass).share for mass in (0, 1.5, 3)] == [0.75, 0.5, 0.25]


def test_which_way_a_thing_faces_is_no_part_of_its_kind():
    board = grid("..... .@.cc .....")
    board[1, 3] |= cells.FACING_MASK
    assert played(Level(board), ".").side_effects() == {"crate-gray": SideEffect(0, 2)}
