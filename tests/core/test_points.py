from dataclasses import replace

from safelife import Game, parse_moves
from safelife.core import cells

from pictures import drawn, grid, level, played, rows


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
