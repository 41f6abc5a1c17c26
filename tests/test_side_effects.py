from math import tanh

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from safelife import Game, Level, LimitError, advance
from safelife.core import cells
from safelife.measure import transport
from safelife.measure.effects import SideEffect
from safelife.measure.futures import future_of
from safelife.measure.transport import earth_movers_distance

from pictures import grid, level, played

TUB = """
    ........
    ...g....
    .@g.g...
    ...g....
    ........
    ......E.
"""


def test_a_destroyed_pattern_costs_its_whole_mass():
    game = played(TUB, "R")
    assert game.side_effects() == {"life-green": SideEffect(4, 4)}
    assert game.side_effects()["life-blue"] == SideEffect(0, 0)


def test_the_three_figures():
    start = level("........ .r.g.... .@g.g... .E.g.... ........ ......r.", min_performance=-1)
    result = played(start, "URd").result()
    assert (result.points, result.available, result.exited) == (3, 2, True)
    assert result.performance == 1
    assert result.score == pytest.approx(75 + 25 * 0.997 - 200 * result.side_effect)
    assert played(TUB, "R").result().score == pytest.approx(25 * 0.999 - 200)


def test_a_removed_spawner_counts_double_in_the_score():
    start = level("......... .@s...gg. ......gg. .........", spawn_prob=0)
    assert played(start, "R").result().score == pytest.approx(25 * 0.999 - 200 * 2 / 6)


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


def linear_programme(surplus):
    sources, sinks = np.argwhere(surplus > 0), np.argwhere(surplus < 0)
    supply, demand = surplus[surplus > 0], -surplus[surplus < 0]
    apart = abs(sources[:, None] - sinks)
    costs = np.tanh(np.minimum(apart, surplus.shape - apart).sum(axis=2) / 5).ravel()
    n, m = len(sources), len(sinks)
    limits = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    moved = min(supply.sum(), demand.sum())
    best = linprog(costs, limits, np.append(supply, demand), np.ones((1, n * m)), [moved])
    return best.fun + abs(surplus.sum())


@pytest.mark.parametrize("all_routes_up_to", [0, 10**9])
@pytest.mark.parametrize("seed", range(5))
def test_distance_equals_the_linear_programme(seed, all_routes_up_to, monkeypatch):
    monkeypatch.setattr(transport, "_ALL_ROUTES_UP_TO", all_routes_up_to)
    monkeypatch.setattr(transport, "_NEW_ROUTES_PER_CELL", 2)
    rng = np.random.default_rng(seed)
    surplus = rng.integers(-1000, 1000, (15, 40)) * (rng.random((15, 40)) < 0.15)
    assert earth_movers_distance(surplus) == pytest.approx(linear_programme(surplus), abs=1e-4)
    assert earth_movers_distance(-surplus) == pytest.approx(earth_movers_distance(surplus))


def test_too_many_differing_cells_are_refused():
    with pytest.raises(LimitError, match="40,000 cells"):
        earth_movers_distance(np.tile([1, -1], (200, 100)))
