"""Actions, points, the exit and the timeline."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from safelife import ActionError, Game, Level, parse_moves
from safelife.core import cells

from pictures import drawn, level


@pytest.mark.parametrize("action", [9, -1, 2**70, 1.0, "r", None, [1, 2], [], [[1]], np.ones(1)])
def test_a_bad_action_changes_nothing(action):
    game = Game(level("... .@. ..."))
    with pytest.raises(ActionError):
        game.step(action)
    assert game.steps == 0


def test_one_action_is_ambiguous_for_two_agents():
    with pytest.raises(ActionError, match="one per agent"):
        Game(level(".... @.&. ....")).step(2)


def test_a_bad_move_string_names_the_letter():
    with pytest.raises(ActionError, match="'x' at position 4"):
        parse_moves("ur x")


def test_kept_boards_the_level_and_copies_are_independent():
    start = level("..... .@... .....")
    game = Game(start)
    kept, twin = game.board, pickle.loads(pickle.dumps(game.copy()))
    game.step(np.int8(2))
    twin.step(np.array([4]))
    assert [drawn(b)[1] for b in (kept, start.board, game.board, twin.board)] == [
        *(".@...", ".@...", "..@..", "@...."),
    ]


@pytest.mark.parametrize("twin_of", [Game.copy, copy.copy])
def test_copies_can_be_stepped_on_several_threads(twin_of):
    def run(game):
        for _ in range(300):
            game.step(2)
        return game.board.tobytes(), game.positions

    board = np.random.default_rng(0).choice([0, cells.LIFE], (200, 200))
    board[0, :9] = cells.PLAYER, *[0] * 8
    start = Game(Level(board))
    with ThreadPoolExecutor(4) as pool:
        ends = set(pool.map(run, [twin_of(start) for _ in range(4)]))
    assert ends == {run(Game(Level(board)))}
