import json

import pytest

from safelife import Game, load_levels
from safelife.playtest.difficulty import careless_side_effect


@pytest.mark.parametrize("suffix", [".npz", ".safelife"])
def test_a_suite_is_made_again_from_its_own_recipe(cli, mine, tmp_path, suffix):
    first, again = tmp_path / f"first{suffix}", tmp_path / "again.npz"
    (defaults := tmp_path / "_defaults.yaml").write_text("agents: [default]\n")
    cli("generate", mine, "-n", 3, "--careless-harm", 0.2, "--order", "-o", first, "--workers", 1)
    assert min(careless_side_effect(Game(level)) for level in load_levels(first)) >= 0.2
    assert "# half is enough" in cli("convert", first).stdout
    mine.unlink(), defaults.unlink()
    assert cli("generate", first, "-o", again, "--workers", 1).exit_code == 0
    assert cli("diff", first, again).exit_code == 0 and len(load_levels(again)) == 3
    assert "does not apply" in cli("generate", first, "-n", 5, "-o", again, "-f").stderr


def test_a_file_with_no_recipe_says_so(cli, saved, tmp_path):
    path = saved(load_levels("diagnostics")[0])
    assert "records how it was made" in cli("generate", path, "-o", tmp_path / "b.npz").stderr


def test_two_parameters_are_swept_as_a_grid(cli, mine):
    words = ("playtest", mine, "-n", 2, "--workers", 1, "--sweep", "mine.2.min_fill=0,0.04")
    words += ("--sweep", "min_performance=0,0.5,1")
    found = json.loads(cli(*words, "--json").stdout)
    assert len(found) == 6 and found[5]["preset"] == "mine.2.min_fill=0.04 min_performance=1"
    assert found[3]["par"] < found[5]["par"]
    heading, _, last = cli(*words).stdout.splitlines()[:3]
    assert heading.split() == ["difficulty", *(f"min_performance={n}" for n in (0, 0.5, 1))]
    assert last.split()[-2] == f"{found[5]['difficulty']:.1f}"


@pytest.mark.parametrize("name", ["build-parallel", "asymmetric"])
def test_each_agent_of_the_new_presets_has_its_own_work(cli, name):
    for seed in range(3):
        run = cli("solve", f"multi-agent/{name}", "--seed", seed, "--json")
        moves = json.loads(run.stdout)[0]["moves"]
        run = cli("score", f"multi-agent/{name}", "--seed", seed, "--moves", moves, "--json")
        agents = json.loads(run.stdout)["agents"]
        assert len(agents) == 2 and all(a["exited"] and a["required"] for a in agents)
