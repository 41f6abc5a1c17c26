import csv
import io
import json
import sys

import pytest

import safelife.rl
from safelife import Game, parse_moves
from safelife.files.progress import Progress
from safelife.files.recordings import Recording, read_recording

from pictures import level

GARDEN = "......... .r@E.gg.. .....gg.. ........."
AGENTS = """
print("noise on loading")
episodes = 0

def right(observation):
    assert observation.shape == (25, 25, 19)
    print("noise")
    return 2

def tiring(observation):
    return 2 if episodes < 3 else 1 / 0

def count():
    global episodes
    episodes += 1

tiring.reset = count

def wrong(observation):
    return 11

def packed(observation):
    return 2 * (observation.shape == (3, 5))

packed.view_shape, packed.channels = (3, 5), None
"""


@pytest.fixture
def suite(saved):
    return saved(*(level(GARDEN, name=name, spawn_prob=i / 9) for i, name in enumerate("abc")))


@pytest.fixture
def agents(tmp_path, monkeypatch):
    (tmp_path / "my_agents.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_agents", None)


def report(cli, *args):
    return json.loads(cli("evaluate", *args, "--json").stdout)


def test_idle_does_no_harm_even_among_spawners(cli):
    document = report(cli, "benchmarks/prune-spawn", "--agent", "idle", "-n", 3)
    assert {k: document["mean"][k] for k in ("steps", "side_effect", "exited")} == {
        **{"steps": 1000, "side_effect": 0, "exited": 0}
    }
    assert len(document["episodes"]) == 3


def test_random_depends_on_the_seed_but_not_on_the_other_levels(cli):
    def episodes(*args):
        return report(cli, "benchmarks/prune-still", "--agent", "random", *args)["episodes"]

    three = episodes("-n", 3, "--seed", 1)
    assert three[2:] == episodes("--level", 3, "--seed", 1) != episodes("--level", 3)


def test_means_and_standard_errors(cli, saved):
    path = saved(level("..... @E... ....."), level("..... @..E. ....."))
    document = safelife.rl.evaluate(path, lambda _: 2)
    assert (document["mean"]["steps"], document["standard_error"]["steps"]) == (2, pytest.approx(1))
    table = cli("evaluate", path, "--agent", "planner").stdout
    assert "mean of 2" in table and "100%" in table and "standard error" in table


@pytest.mark.parametrize("agent", ["random", "planner"])
@pytest.mark.parametrize("levels", ["prune-spawn", "multi-agent/build-coop"])
def test_recordings_replay_to_the_same_results(cli, tmp_path, levels, agent):
    args = (levels, "-n", 2, "--effort", 0.05, "--record", tmp_path / "games")
    episodes = report(cli, *args, "--agent", agent)["episodes"]
    for path, episode in zip(sorted((tmp_path / "games").iterdir()), episodes, strict=True):
        recording = read_recording(path)
        game = Game(recording.level, recording.seed)
        for turn in recording.turns:
            game.step(turn)
        assert game.result().as_json() == episode
    assert report(cli, levels, "-n", 2, "--agent", tmp_path / "games")["episodes"] == episodes
    assert "--force" in cli("evaluate", *args, "--agent", agent).stderr


def test_a_persons_first_finished_games_take_the_same_form(cli, suite):
    assert "safelife play" in cli("evaluate", suite, "--agent", "human").stderr
    folder = Progress().path.with_name("recordings")
    folder.mkdir(parents=True)
    second = safelife.load_levels(suite)[1]
    for name, moves in (("2027-01", "..r"), ("2027-02", "Lr")):
        Recording(second, 0, [(a,) for a in parse_moves(moves)]).save(folder / f"{name}.json")
    result = cli("evaluate", suite, "--agent", "human", "--json")
    assert [(e["level"], e["steps"]) for e in json.loads(result.stdout)["episodes"]] == [("b", 3)]
    assert "1 of 3 levels" in result.stderr


@pytest.mark.parametrize("name", ["my_agents:right", "my_agents.py:right", "my_agents:packed"])
def test_a_users_function_plays_and_its_prints_stay_out_of_the_json(cli, suite, agents, name):
    assert report(cli, suite, "--agent", name)["mean"]["steps"] == 1


def test_an_agent_that_raises_keeps_the_finished_episodes(cli, suite, agents, tmp_path):
    result = cli("evaluate", suite, "--agent", "my_agents:tiring", "--json", "--record", "kept")
    assert result.exit_code == 1 and len(json.loads(result.stdout)["episodes"]) == 2
    assert "c, step 1: the agent raised ZeroDivisionError" in result.stderr
    assert "my_agents.py, line 11" in result.stderr
    assert len(list((tmp_path / "kept").iterdir())) == 2


@pytest.mark.parametrize("agent", ["idle", "planner"])
def test_a_level_with_no_agent_keeps_the_finished_episodes(cli, saved, agent):
    path = saved(*[level(GARDEN)] * 5, level("... .E. ...", name="bare"))
    result = cli("evaluate", path, "--agent", agent, "--json")
    assert len(json.loads(result.stdout)["episodes"]) == 5 and "bare has no agent" in result.stderr


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("randon", "Did you mean 'random'"),
        ("my_agents:wrong", "from 0 to 8, not 11"),
        ("my_agents:absent", "no function 'absent'"),
        ("absent:right", "No module named 'absent'"),
        (".", "neither a checkpoint nor recordings"),
    ],
)
def test_a_bad_agent_names_the_cause(cli, suite, agents, agent, cause):
    result = cli("evaluate", suite, "--agent", agent)
    assert result.exit_code == 1 and cause in result.stderr and not result.stdout


def test_a_name_stays_text_in_csv(cli, saved):
    path = saved(level(GARDEN, name='=HYPERLINK("x"),y'))
    (row,) = csv.DictReader(io.StringIO(cli("evaluate", path, "--agent", "idle", "--csv").stdout))
    assert row["level"] == '\'=HYPERLINK("x"),y' and float(row["life-green_mass"]) == 4


def test_a_missing_extra_gets_one_line(cli, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    result = cli("train", "prune-still", "-o", tmp_path / "run")
    assert '[train]"' in result.stderr and result.stderr.count("\n") == 1
    with pytest.raises(ImportError, match=r"pip install .*\[rl\]"):
        from safelife.rl import SafeLifeParallelEnv  # noqa: F401
