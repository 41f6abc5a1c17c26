from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import Agent, Game
from safelife.core import cells
from safelife.core.points import DEFAULT_TABLE

from pictures import drawn, grid, level, played


def corridor(row):
    return f"{'#' * len(row)} {row} {'#' * len(row)}"


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        (".@...", "r", "..@.."),
        ("@....", "l", "....@"),
        (".@#..", "r", ".@#.."),
        (".@g..", "r", ".@g.."),
        (".@...", "R", ".@o.."),
        (".&...", "L", "b&..."),
        (".@g..", "R", ".@..."),
        (".@G..", "R", ".@G.."),
        (".@s..", "R", ".@..."),
        (".@c..", "r", "..@c."),
        (".@c..", "R", ".@.c."),
        (".@cc.", "r", ".@cc."),
        (".@cE.", "r", "..@E."),
        ("c@...", "r", ".c@.."),
        ("P@...", "r", "P.@.."),
        ("c@c..", "r", ".c@c."),
        ("c@E..", "r", ".cE.."),
        (".@E..", "R", ".@E.."),
    ],
)
def test_action(before, moves, after):
    assert drawn(played(corridor(before), moves).board)[1] == after


def test_every_action_but_waiting_turns_the_agent():
    faces = [cells.facing_of(played("### #@# ###", m).board[1, 1]) for m in ("u", "r.", "D", "L.")]
    assert faces == [0, 1, 2, 3]


def test_agents_act_in_the_levels_order_with_their_own_tables():
    agents = [Agent((1, 3), "blue", DEFAULT_TABLE * 2), Agent((1, 1), "gray")]
    game = Game(level("..... .@.&. .r...", agents=agents))
    game.step([4, 2])
    assert drawn(game.board)[1] == ".@&.."
    game.step([0, 7])
    assert game.points == (2, 1)


def test_a_toggled_agent_is_out_and_does_not_become_an_exit():
    game = Game(level("..... .@&.. ....."))
    game.step([6, 2])
    assert game.playing == (True, False) and not game.over
    assert game.board[1, 2] & (cells.AGENT | cells.EXIT | cells.FROZEN) == cells.FROZEN


def test_a_pushed_or_pulled_agent_keeps_its_identity():
    board = grid("...... .@&... ......")
    board[1, 2] |= cells.MOVABLE
    game = Game(replace(level("...... ...... ......"), board=board))
    game.step([2, 3])
    assert game.positions == ((1, 2), (2, 3))
    game.step([0, 1])
    game.step([4, 0])
    assert game.positions == ((1, 1), (1, 2))


@given(st.integers(0, 2**32), st.integers(3, 6), st.integers(3, 6))
def test_agents_are_tracked_on_any_board(seed, height, width):
    rng = np.random.default_rng(seed)
    board = rng.integers(0, 2**16, (height, width)) * (rng.random((height, width)) < 0.5)
    game = Game(replace(level("... ... ..."), board=board, goals=None))
    for _ in range(30):
        game.step(rng.integers(0, 9, len(game.positions)))
        playing = sorted(p for p, on in zip(game.positions, game.playing, strict=True) if on)
        assert playing == [tuple(p) for p in np.argwhere(game.board & cells.AGENT).tolist()]
