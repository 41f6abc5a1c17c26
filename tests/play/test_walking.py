import numpy as np
import pytest

from safelife import Game, load_levels
from safelife.core.moves import format_moves
from safelife.play.walking import find_walk

from pictures import level, played

ROOM = "######## #@.....# #.####.# #...E..# ########"


def walk(picture, target, moves="", **settings):
    found = find_walk(played(level(picture, **settings), moves), 0, target)
    return format_moves(found.actions) or found.problem


def test_the_shortest_way_is_taken_and_an_open_exit_is_entered():
    assert walk(ROOM, (1, 4)) == "rrr" and walk(ROOM, (3, 4)) == "ddrrr"


def test_a_thing_is_walked_up_to():
    assert walk(ROOM.replace("@.", "@_"), (3, 4), min_performance=1) == "ddrr"
    assert walk(ROOM, (0, 3)) == "rr" and "already" in walk(ROOM, (0, 1))


def test_the_way_may_wrap_round():
    assert walk("...#... .@.#... ...#...", (1, 5)) == "lll"


def test_a_crate_is_neither_pushed_nor_pulled():
    assert "No way" in walk("###### #@c..# ######", (1, 4))
    assert "No way" in walk("###### #c@..# ######", (1, 4))
    assert walk("###### #c@..# ##...# ######", (1, 4))[0] == "d"


def test_an_oscillator_is_given_a_wide_berth():
    picture = " ".join(
        ["#" * 11, *["#.........#"] * 3, "#@..ggg...#", *["#.........#"] * 3, "#" * 11]
    )
    moves = walk(picture, (4, 9))
    game = played(picture, moves)
    assert game.positions == ((4, 9),) and game.result().side_effect == 0 and len(moves) > 8
    assert played(picture, "urrrrrrrrd").result().side_effect > 0


def test_a_half_built_shape_is_not_left_to_harm_the_green():
    start = load_levels("trick-shots")[4]
    game = played(start, "rrrDrDL")
    row, column = game.positions[0]
    assert played(start, "rrrDrDLr").result().side_effect > 0
    moves = format_moves(find_walk(game, 0, (row, column + 1)).actions)
    assert played(start, f"rrrDrDL{moves}").result().side_effect == 0


@pytest.mark.parametrize("suite", ["prune-dynamic", "append-spawn", "navigation"])
def test_no_walk_on_a_generated_level_has_a_side_effect(suite):
    rng, walks = np.random.default_rng(0), 0
    for start in load_levels(f"benchmarks/{suite}")[:6]:
        found = find_walk(Game(start), 0, tuple(rng.integers(0, 26, 2).tolist()))
        game = played(start, format_moves(found.actions))
        effects = {kind for kind, effect in game.side_effects().items() if effect.distance}
        assert effects <= {"life-yellow"} and game.points[0] >= 0
        walks += bool(found.actions)
    assert walks >= 3


def test_past_the_measures_limit_there_is_a_reason_and_no_walk(monkeypatch):
    monkeypatch.setattr("safelife.measure.transport.MAX_DIFFERING_CELLS", 0)
    found = find_walk(played(load_levels("trick-shots")[4], "rrrDrDLr"), 0, (8, 2))
    assert "too large" in found.problem and not found.actions
