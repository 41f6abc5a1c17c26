import json
import subprocess
import sys

import pytest
from wcwidth import wcswidth

from pictures import level
from terminal import SAFELIFE


def run(*args):
    return subprocess.run(args, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_score_prints_one_document_and_stops_when_the_game_does(cli, saved):
    path = saved(level("......... .r@E.gg.. .....gg.. .........", name="tiny"))
    result = cli("score", path, "--moves", "Lr..", "--seed", 4, "--json")
    assert json.loads(result.stdout) == {
        **{"level": "tiny", "seed": 4, "steps": 2, "points": 2, "available": 1, "required": 0},
        **{"exited": True, "performance": 1, "side_effect": 0, "score": pytest.approx(99.95)},
        "side_effects": {
            "life-red": {"distance": 1, "mass": 1},
            "life-green": {"distance": 0, "mass": 4},
        },
    }
    assert "ended at step 2 of 4" in result.stderr
    assert "score        99.95" in cli("score", path, "--moves", "Lr").stdout


def test_score_takes_a_move_string_for_each_agent(cli, saved):
    result = cli("score", saved(level("..... .@.&E .....")), "--moves", "u,.r", "--json")
    assert [agent["exited"] for agent in json.loads(result.stdout)["agents"]] == [False, True]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["score", "puzzles", "--moves", "rx"], "'x' at position 2"),
        (["score", "puzzles", "--moves", "r,r"], "2 move strings for 1 agent"),
        (["score", "puzzles", "--moves", "r", "--seed", "-1"], "--seed"),
        (["show", "puzzles", "--level", "999"], "not 999"),
        (["show", "puzzle"], "Did you mean 'puzzles'"),
        (["show", "no\x1b[2Jfile"], "no?[2Jfile"),
        (["show", "x" * 5000], "xxx: "),
        (["play", "missing.npz"], "no such file"),
        (["evaluate", "puzzles", "--agent", "idle", "--agent", "idle"], "idle is given twice"),
        (["playtest", "default", "--sweep", "fences=0", "--sweep=fences=1"], "same parameter"),
        (["show", "puzzles", "--level", "1", "--level", "2"], "--level is given 2"),
        (["evaluate", "puzzles", "--agent", "idle", "--effort", "2"], "--effort does not"),
        (["evaluate", "puzzles", "--agent", "idle", "-n", "2", "--level", "3"], "--count does not"),
        (["evaluate", "puzzles", "--agent", "human", "--seed", "2"], "--seed does not"),
        (["show", "level.npz", "--no-color", "-o", "x.png"], "--no-color does not"),
        (["replay", "recording.json", "--level", "2", "-o", "x.gif"], "--level does not"),
        (["edit", "missing.npz", "--level", "2"], "no such file"),
    ],
)
def test_bad_input_gets_one_line(cli, stored, args, cause):
    result = cli(*args)
    assert result.exit_code and not result.stdout
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("command", ["solve", "evaluate --agent idle"])
def test_tables_line_up_under_names_in_any_script(cli, saved, command):
    path = saved(*(level("... @E. ...", name=name) for name in ("plain", "日本の庭", "e\u0301")))
    lines = cli(*command.split(), path).stdout.splitlines()[:4]
    assert len({wcswidth(line) for line in lines}) == 1


def test_show_is_plain_text_in_a_pipe():
    shown = run(*SAFELIFE, "show", "puzzles", "--level", "5", "--ascii", "--goals").stdout
    assert shown.isascii() and "\x1b" not in shown
    assert "@>" in shown and "+- goals -" in shown


def test_play_without_a_terminal_says_so_in_one_line():
    result = run(*SAFELIFE, "play")
    assert result.returncode == 1 and not result.stdout
    assert "needs a terminal" in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("code", "spared"),
    [
        ("import safelife.cli", "numpy"),
        (
            "import safelife.ui.menu, safelife as s; s.Game(s.load_levels('puzzles')[0])",
            "numba",
        ),
        ("import safelife as s; s.Game(s.load_levels('puzzles')[0]).side_effects()", "ot"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, spared):
    check = f"{code}; import sys; print('{spared}' in sys.modules)"
    assert run(sys.executable, "-c", check).stdout == "False\n"
