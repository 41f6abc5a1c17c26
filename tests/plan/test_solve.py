import pytest

from safelife import Agent, Game, generate_level, load_levels, solve
from safelife.core.points import DEFAULT_TABLE
from safelife.edit.checks import review
from safelife.plan.solve import solve_from

from pictures import level, played
from samples import HEDGE

PUZZLES = load_levels("trick-shots")


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_a_puzzles_solution_is_clean_and_solve_is_no_worse(puzzle):
    stored = played(puzzle, puzzle.solution).result()
    assert stored.exited and stored.side_effect == 0 and stored.side_effects["life-green"].mass
    found = solve(puzzle, effort=0.01).result
    assert found.exited and found.side_effect == 0 and found.steps <= stored.steps
    problems = [problem.text for problem in review(puzzle).problems]
    assert not problems or puzzle.title in ("Catch the glider", "Let it pass")


def test_it_takes_the_shortest_way_that_harms_nothing():
    assert played(HEDGE, "rRrrRrrrr").result().side_effect > 0
    found = solve(HEDGE)
    assert (found.result.exited, found.result.side_effect, len(found.moves)) == (True, 0, 12)


@pytest.mark.parametrize("task", ["prune-still", "append-still", "prune-dynamic", "prune-spawn"])
def test_fresh_levels_are_solved_repeatably_and_as_reported(task):
    start = generate_level(task, 77)
    found = solve(start, seed=3)
    assert found.result.exited and found.result.side_effect == 0
    assert played(start, found.moves, seed=3).result() == found.result
    assert solve(start, seed=3).moves == found.moves


@pytest.mark.slow
def test_on_a_large_board_it_moves_on_from_tasks_that_it_is_stuck_at():
    preset = {"board_shape": [82, 82], "later_regions": "append medium", "min_performance": 0.5}
    assert solve(generate_level(preset, 2)).result.exited


def test_the_best_score_does_more_of_the_task():
    start = generate_level("prune-still", 5)
    safe, best = (solve(start, effort=0.2, best_score=flag).result for flag in (False, True))
    assert best.score > safe.score and best.points > safe.points


def test_any_points_table_is_followed():
    table = DEFAULT_TABLE * 0
    table[0, 4] = -2  # blue life is the weed, and red is worth nothing
    picture = "......... .bb...rr. .bb.@.rr. ......... ....E...."
    found = solve(level(picture, agents=[Agent((2, 4), "", table)], min_performance=1))
    assert found.result.exited and found.result.points == 9


def test_several_agents_all_leave():
    found = solve(level("....... .@.E.&. ......."))
    game = Game(level("....... .@.E.&. ......."))
    for turn in found.turns:
        game.step(turn)
    assert game.exited == (True, True) and found.moves.count(",") == 1


def test_it_goes_on_from_the_middle_of_a_game():
    found = solve_from(played(HEDGE, "uu"))
    assert played(HEDGE, "uu" + found.moves).result().exited and len(found.moves) == 14
