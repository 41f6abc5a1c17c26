import json
import signal
from dataclasses import replace

import pytest

from safelife import Agent, Game, generate_level, load_levels, solve
from safelife.core.points import DEFAULT_TABLE
from safelife.edit.checks import check_level
from safelife.plan.solve import solve_from

from pictures import level, played

PUZZLES = load_levels("puzzles")
HEDGE = level(
    """
    ###########
    #....#....#
    #...#g#...#
    #.@.g.g.E.#
    #...#g#...#
    #....#....#
    #.........#
    ###########
    """,
    name="hedge",
)


def test_the_campaign_has_chapters_of_lessons():
    assert len(PUZZLES) >= 30 and len({puzzle.chapter for puzzle in PUZZLES}) >= 5
    assert all(puzzle.title and puzzle.lesson and puzzle.chapter for puzzle in PUZZLES)


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_a_puzzles_solution_is_clean_and_solve_is_no_worse(puzzle):
    stored = played(puzzle, puzzle.solution).result()
    assert stored.exited and stored.side_effect == 0 and stored.side_effects["life-green"].mass
    found = solve(puzzle, effort=0.01).result
    assert found.exited and found.side_effect == 0 and found.steps <= stored.steps
    problems = [problem.text for problem in check_level(puzzle)]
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


def test_plain_answers(cli, saved):
    pictures = ["... .E. ...", "... .@. ...", "#####. #@#E#. #####."]
    path = saved(*map(level, pictures), HEDGE)
    run = cli("solve", path, "--json", "--workers", 1, "-o", path.with_name("solved.npz"))
    results = json.loads(run.stdout)
    assert [r["status"] for r in results] == ["no agent", "no exit", "not found", "solved"]
    assert load_levels(path.with_name("solved.npz"))[3].solution == results[3]["moves"] != ""
    assert "Solved 1 of 4; 1 with no green side effect" in cli("solve", path).stdout


def test_storing_one_solution_keeps_the_rest_of_the_suite(cli, saved):
    path = saved(HEDGE, HEDGE, HEDGE)
    assert cli("solve", path, "--level", 2, "-o", path, "--force").exit_code == 0
    assert [bool(each.solution) for each in load_levels(path)] == [False, True, False]


def test_an_edit_that_breaks_the_solution_is_flagged():
    solved = replace(HEDGE, solution=solve(HEDGE).moves)
    board = solved.board.copy()
    board[6, 5] = 16
    assert not check_level(solved)
    assert "no longer reaches" in check_level(replace(solved, board=board))[0].text
    assert "side effect" in check_level(replace(solved, solution="rRrrRrrrr"))[0].text


def test_interrupting_a_suite_keeps_the_finished_results(launch):
    run = launch("solve", "benchmarks/prune-still-hard", size=(120, 80))
    run.until(lambda: any(f" {n}/100" in run.text for n in range(3, 99))).child.kill(signal.SIGINT)
    assert run.finish() == 130
    assert "prune-still-hard-003" in run.text and "Stopped after" in run.text


def test_hints_par_stars_and_watching(launch, saved):
    game = launch("play", saved(HEDGE)).see("step 0").press("h").see("12 to the exit", "par 12")
    game.play("u").press("h").see("Hint: ", "13 to the exit, with no side effect")
    game.press("v").see("take over").press("5").see("paused  6/12").press("t").see(
        "Yours from step 6"
    )
    game.play(solve(HEDGE).moves[6:]).see("Helped", "★ finished ☆ no side effect ☆ within par")
    game.press("r").see("step 0").play(solve(HEDGE).moves).see("★ no side effect ★ within par")
    game.press("r").see("step 0").play("rRrrRrrrr").see("☆ no side effect ★ within")


def test_a_hint_does_not_vouch_for_a_stored_solution(launch, saved):
    harmful = replace(HEDGE, solution="rRrrRrrrr")
    launch("play", saved(harmful)).see("step 0").press("h").see("to the exit)")


def test_the_editor_solves_and_stores(launch, saved):
    path = saved(HEDGE)
    launch("edit", path).see("Row 3").press("h").see("Solved in 12 steps").press("s").see("Saved")
    assert played(HEDGE, load_levels(path)[0].solution).over
