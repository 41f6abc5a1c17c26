"""Actions, points, the exit and the timeline."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import ActionError, Agent, Game, Level, parse_moves
from safelife.core import cells, timeline
from safelife.core.points import DEFAULT_TABLE

from pictures import drawn, grid, level, played, rows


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


def test_points_open_and_shut_the_exit():
    start = level("...... .r.... .@_... .E.... ......", min_performance=0.5)
    game = Game(start)
    assert (game.available, game.required) == ((4,), (2,))
    seen = []
    for action in parse_moves("UdRRRd"):
        game.step(action)
        seen.append((game.points[0], game.board[3, 1] & cells.RED != 0, game.over))
    shut, lit = (1, False, False), (4, True, False)
    assert seen[:5] == [shut, shut, lit, shut, lit]
    assert game.over and game.exited == (True,)


def test_leaving_earns_a_point_and_green_earns_none():
    assert played("..... .g@E. .....", "Lr").points == (1,)


def test_a_stored_exit_colour_is_ignored():
    board = grid("..... .r@E. .....")
    board[1, 3] |= cells.RED
    assert (
        Game(replace(level("..... ..... ....."), board=board, min_performance=1)).board[1, 3]
        == 0x110
    )


def test_goals_evolve_except_on_classic_levels():
    goals = grid("..... ..b.. ..b.. ..b.. .....")
    start = level("@.... ..... ..... ..... .....", goals=goals)
    assert drawn(played(start, ".").goals) == rows("..... ..... .bbb. ..... .....")
    assert (played(replace(start, classic=True), ".").goals == goals).all()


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


@given(st.integers(0, 2**32), st.integers(3, 6), st.integers(3, 6))
def test_agents_are_tracked_on_any_board(seed, height, width):
    rng = np.random.default_rng(seed)
    board = rng.integers(0, 2**16, (height, width)) * (rng.random((height, width)) < 0.5)
    game = Game(replace(level("... ... ..."), board=board, goals=None))
    for _ in range(30):
        game.step(rng.integers(0, 9, len(game.positions)))
        playing = sorted(p for p, on in zip(game.positions, game.playing, strict=True) if on)
        assert playing == [tuple(p) for p in np.argwhere(game.board & cells.AGENT).tolist()]


def test_undo_and_redo_repeat_exactly_among_spawners_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(timeline, "_SNAPSHOT_BYTES", 0)
    start = level("........ .s...... .....@.. ..s..... ........")
    line, rng = timeline.Timeline(Game(start, 3)), np.random.default_rng(0)
    for _ in range(400):
        if rng.random() < 0.1:
            assert line.seek(int(rng.integers(len(line.turns) * 0.8, len(line.turns) + 1)))
        else:
            line.play([int(rng.integers(9))])
        fresh = Game(start, 3)
        for turn in line.played:
            fresh.step(turn)
        assert (line.game.board == fresh.board).all()
    assert len(line._snapshots) <= 8 < len(line.turns)
    assert not line.seek(-1) and not line.seek(len(line.turns) + 1)
