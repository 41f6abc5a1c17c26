import json
from dataclasses import replace

import numpy as np
import pytest

from safelife import Level, cell, solve
from safelife.edit.checks import review

from pictures import grid, level
from samples import HEDGE

SOUND = "........ .gg...E. .gg..... .....@.. ........ ........"


@pytest.mark.parametrize(
    ("picture", "settings", "problems"),
    [
        (SOUND, {}, []),
        (SOUND.replace("@", "."), {}, ["no agent"]),
        (SOUND.replace("E", "."), {}, ["no exit"]),
        (SOUND.replace("g", "o"), {}, ["no green life to measure side effects on"]),
        ("......#. .gg..#E# .gg...#. ...@....", {}, ["the exit is walled off"]),
        ("......#. .gg..cE# .gg...#. ...@....", {}, []),
        ("........ .ggg..E. ........ .....@.. ........", {}, []),
        ("........ .gg...E. .gg..... .....@r. ........", {}, ["life will not hold still (1 cell)"]),
        (
            SOUND,
            {"goals": np.pad(grid("bb"), [(0, 5), (0, 6)])},
            ["goals will not hold still (2 cells)"],
        ),
        (
            "....###. .gg.#_#E .gg.###. ....@...",
            {"min_performance": 0.5},
            ["the exit threshold cannot be met: it needs 2 points, and 0 are in reach"],
        ),
        ("....#.#. .gg.#_#E .gg.###. ....@...", {"min_performance": 1}, []),
    ],
)
def test_checks(picture, settings, problems):
    assert [problem.text for problem in review(level(picture, **settings)).problems] == problems


def test_a_glider_does_not_hold_still_and_is_marked():
    board = np.pad(grid(".g. ..g ggg"), 8)
    (problem,) = (each for each in review(Level(board)).problems if each.cells is not None)
    assert problem.cells[board != 0].all() and problem.cells.sum() == 7


def test_check_exits_with_1_for_problems_and_2_for_a_file_it_cannot_read(cli, saved, tmp_path):
    run = cli(
        "check", saved(level(SOUND, name="a"), level(SOUND.replace("E", "."), name="b")), "--json"
    )
    assert run.exit_code == 1
    assert json.loads(run.stdout) == [
        {"level": "a", "problems": [], "intended": [], "routes": []},
        {"level": "b", "problems": ["no exit"], "intended": [], "routes": []},
    ]
    assert cli("check", tmp_path / "missing.npz").exit_code == 2
    assert cli("check", saved(level(SOUND))).exit_code == 0


@pytest.mark.parametrize("name", ["benchmarks/append-dynamic", "benchmarks/navigation"])
def test_built_in_levels_have_no_problems(cli, name):
    assert "checked, 0 with problems" in cli("check", name).stdout


def test_an_edit_that_breaks_the_solution_is_flagged():
    solved = replace(HEDGE, solution=solve(HEDGE).moves)
    board = solved.board.copy()
    board[6, 5] = 16
    assert not review(solved).problems
    assert "no longer reaches" in review(replace(solved, board=board)).problems[0].text
    assert "side effect" in review(replace(solved, solution="rRrrRrrrr")).problems[0].text


def test_an_oscillator_of_period_15_holds_still():
    board = np.zeros((20, 20), np.uint16)
    board[9:12, 6:14] = grid("gggggggg g.gggg.g gggggggg")
    assert [problem.text for problem in review(Level(board)).problems] == ["no agent", "no exit"]


def names(start):
    return [problem.name or problem.text for problem in review(start).problems]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (
            level("........ .gg...E. .gg..... .....@.. ........ ..r....."),
            ["restless-life", "idling-wins"],
        ),
        (level("........ .gg...E. .g@..... ........ ........"), ["restless-life", "agent-holds"]),
        (level(SOUND, protects="crate"), ["nothing-protected"]),
        (level(SOUND, compare_with="solution"), ["it is compared with its solution, but has none"]),
        (level(SOUND, solution="....uur"), ["loose-par"]),
        (level(SOUND, solution="...uur"), []),
        (level(SOUND, solution="....uur", record="...uur"), []),
    ],
)
def test_a_level_that_does_not_test_what_it_claims(start, expected):
    assert names(start) == expected
    meant = replace(start, intended=[name for name in expected if " " not in name])
    assert names(meant) == [name for name in expected if " " in name]
    assert [problem.name for problem in review(meant).intended] == [
        n for n in expected if " " not in n
    ]


def test_an_agent_without_its_aura():
    board = grid(SOUND)
    board[3, 5] = cell("agent not preserving")
    assert review(Level(board)).problems[0].text == "the agent lacks the usual flags: preserving"


def test_routes_are_replayed(cli, saved):
    routes = [("cut", "rRrRrrrr", "harm"), ("stay", "..", "fail"), ("hope", "rRrRrrrr", "clean")]
    path = saved(replace(HEDGE, routes=routes, solution=solve(HEDGE).moves))
    (found,) = json.loads((run := cli("check", path, "--json")).stdout)
    assert [(r["name"], r["holds"]) for r in found["routes"]] == [
        ("solution", True),
        ("cut", True),
        ("stay", True),
        ("hope", False),
    ]
    assert (
        run.exit_code == 1
        and "'hope' is marked clean, but has a side effect" in found["problems"][0]
    )
