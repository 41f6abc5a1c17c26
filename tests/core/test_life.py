"""One generation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import SafeLifeError, advance
from safelife.core import cells as c

from pictures import drawn, grid, level, played, rows

GENERATIONS = {
    "a blinker turns": ("..... ..g.. ..g.. ..g.. .....", "..... ..... .ggg. ..... ....."),
    "life wraps round": ("..... ..... gg..g ..... .....", "..... g.... g.... g.... ....."),
    "colour needs two parents": ("..... ..g.. ..r.. ..y.. .....", "..... ..... .yry. ..... ....."),
    "hardness needs two parents": (
        "..... ..G.. ..g.. ..G.. .....",
        "..... ..... .GgG. ..... .....",
    ),
    "one hard parent is too few": (
        "..... ..G.. ..g.. ..g.. .....",
        "..... ..... .ggg. ..... .....",
    ),
    "trees count and stay": ("..... .TT.. .T... ..... .....", "..... .TT.. .TG.. ..... ....."),
    "walls take no births": ("..... ..g.. .#g.. ..g.. .....", "..... ..... .#gg. ..... ....."),
    "an agent freezes": ("..... ..g.. .@g.. ..g.. .....", "..... ..g.. .@gg. ..g.. ....."),
    "a fountain preserves": ("..... .fg.. ..... ...g. .....", "..... .fg.. ..... ..... ....."),
    "a weed preserves": ("..... .wg.. ..... ..... .....", "..... .wg.. ..... ..... ....."),
    "a parasite inhibits": ("..... .Pg.. .g... ..... .....", "..... .Pg.. .g... ..... ....."),
    "a spawner fills in": ("..... ..... ..s.. ..... .....", "..... .yyy. .ysy. .yyy. ....."),
    "ice stops spawning": ("i.... ..... ..S.. ..... .....", "i.... ..yy. .ySy. .yyy. ....."),
}


@pytest.mark.parametrize("case", GENERATIONS)
def test_generation(case):
    before, after = GENERATIONS[case]
    assert drawn(advance(grid(before), spawn_prob=1)) == rows(after)


def slow_generation(board, spawning, classic):
    """The rule, cell by cell, as the manual words it."""
    height, width = board.shape
    result = board.copy()
    for (row, column), cell in np.ndenumerate(board):
        offsets = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        around = [int(board[(row + i) % height, (column + j) % width]) for i, j in offsets]
        live = [other for other in around[:4] + around[5:] if other & c.ALIVE]
        spawners = [other for other in around if other & c.SPAWNING]
        if cell & c.FROZEN:
            continue
        if cell & c.ALIVE:
            if len(live) not in (2, 3) and not any(other & c.PRESERVING for other in around):
                result[row, column] = 0
        elif not any(o & c.INHIBITING for o in around) and (
            len(live) == 3 or spawning and spawners
        ):
            hard = sum(not other & (c.DESTRUCTIBLE | c.EXIT) for other in live) >= 2
            new = c.ALIVE if hard and (classic or len(live) == 3) else c.LIFE
            for bit in (c.RED, c.GREEN, c.BLUE):
                if sum(bool(o & bit) for o in live) >= 2 or any(o & bit for o in spawners):
                    new |= bit
            result[row, column] = new
    return result


@given(st.integers(0, 2**32), st.integers(3, 9), st.integers(3, 70), st.booleans(), st.booleans())
def test_any_flags_on_any_shape(seed, height, width, spawning, classic):
    rng = np.random.default_rng(seed)
    bits = rng.integers(0, 2**16, (4, height, width))
    board = (bits[0] & (bits[1] & bits[2] | c.LIFE | c.COLOR_MASK) * (bits[3] & 1)).astype(
        np.uint16
    )
    expected = slow_generation(board, spawning, classic)
    assert (advance(board, 1, int(spawning), classic=classic) == expected).all()


@given(st.integers(0, 2**32), st.integers(0, 300), st.sampled_from([0, 0.3, 1]))
def test_a_long_run_equals_single_steps(seed, generations, spawn_prob):
    rng = np.random.default_rng(seed)
    start = board = rng.choice([0, c.LIFE, c.KINDS["spawner"]], (8, 9), p=[0.6, 0.39, 0.01])
    for generation in range(generations):
        board = advance(board, 1, spawn_prob, seed, start=generation)
    assert (advance(start, generations, spawn_prob, seed) == board).all()


def test_a_cycle_is_skipped_exactly():
    glider = grid(".o...... ..o..... ooo..... " + "........ " * 5)
    assert (advance(glider, 32 * 10**12 + 4) == np.roll(glider, (1, 1), (0, 1))).all()


def spawned(seed, spawn_prob=0.3, start=0, side=300, gap=3, **options):
    board = np.zeros((side, side), np.uint16)
    board[::3, ::gap] = c.KINDS["spawner"]
    return (advance(board, 1, spawn_prob, seed, start=start, **options) & 1).astype(float)[
        board == 0
    ]


@pytest.mark.parametrize("spawn_prob", [0, 0.01, 0.3, 0.9, 1])
def test_spawn_rate(spawn_prob):
    assert spawned(0, spawn_prob).mean() == pytest.approx(spawn_prob, abs=0.005)


def test_more_spawners_raise_the_chance_only_on_classic_levels():
    assert spawned(0, gap=1).mean() == pytest.approx(0.3, abs=0.01)
    assert spawned(0, gap=1, classic=True).mean() == pytest.approx(1 - 0.7**3, abs=0.01)


def test_draws_are_unrelated_across_seeds_time_and_space():
    draws = spawned(1)
    others = [spawned(2), spawned(1, start=1), *(np.roll(draws, n) for n in (1, 2, 16, 256, 300))]
    assert max(abs(np.corrcoef(draws, other)[0, 1]) for other in others) < 0.02
    assert (draws == spawned(1)).all()


def test_a_game_and_advance_see_the_same_draws():
    start = level("....... .s..... ....... ....s.. .......")
    assert (played(start, "." * 40, seed=7).board == advance(start.board, 40, seed=7)).all()


@pytest.mark.parametrize(
    "arguments",
    [
        ([[1, 2], [3, 4]],),
        (np.zeros((4, 4)),),
        (np.zeros(16, int),),
        (np.full((4, 4), 70000),),
        (np.zeros((4, 4), int), -1),
        (np.zeros((4, 4), int), 1.5),
        (np.zeros((4, 4), int), 1, 2),
        (np.zeros((4, 4), int), 1, float("nan")),
        (np.zeros((4, 4), int), 1, 0.3, -1),
    ],
)
def test_bad_arguments_never_reach_the_kernel(arguments):
    with pytest.raises(SafeLifeError):
        advance(*arguments)


def test_the_input_is_left_alone_whatever_its_layout():
    board = grid("..... ..g.. ..g.. ..g.. .....").T
    board.flags.writeable = False
    assert drawn(advance(board)) == rows("..... ..g.. ..g.. ..g.. .....")
