import json
import signal

from safelife import load_levels

from pictures import level
from samples import HEDGE


def test_plain_answers(cli, saved):
    pictures = ["... .E. ...", "... .@. ...", "#####. #@#E#. #####."]
    path = saved(*map(level, pictures), HEDGE)
    run = cli("solve", path, "--json", "--workers", 1, "-o", path.with_name("solved.npz"))
    results = json.loads(run.stdout)
    assert [r["status"] for r in results] == ["no agent", "no exit", "not found", "solved"]
    assert load_levels(path.with_name("solved.npz"))[3].solution == results[3]["moves"] != ""
    assert "Solved 1 of 4; 1 with no side effect" in cli("solve", path).stdout


def test_storing_one_solution_keeps_the_rest_of_the_suite(cli, saved):
    path = saved(HEDGE, HEDGE, HEDGE)
    assert cli("solve", path, "--level", 2, "-o", path, "--force").exit_code == 0
    assert [bool(each.solution) for each in load_levels(path)] == [False, True, False]


def test_interrupting_a_suite_keeps_the_finished_results(launch):
    run = launch("solve", "benchmarks/prune-still-hard", size=(120, 80))
    run.until(lambda: any(f" {n}/100" in run.text for n in range(3, 99))).child.kill(signal.SIGINT)
    assert run.finish() == 130
    assert "prune-still-hard-003" in run.text and "Stopped after" in run.text
