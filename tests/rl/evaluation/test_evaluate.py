import csv
import io
import json
import random
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import safelife.rl
from safelife import Game, parse_moves
from safelife.files import recordings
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
    args = (levels, "-n", 2, "--record", tmp_path / "games")
    args += ("--effort", 0.05) if agent == "planner" else ()
    episodes = report(cli, *args, "--agent", agent)["episodes"]
    for path, episode in zip(sorted((tmp_path / "games").iterdir()), episodes, strict=True):
        recording = read_recording(path)
        game = Game(recording.level, recording.seed)
        for turn in recording.turns:
            game.step(turn)
        assert game.result().as_json().items() <= episode.items()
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


def test_the_error_is_that_of_the_mean():
    levels = [level(f"...... @{'.' * gap}E{'.' * (4 - gap)} ......") for gap in (0, 0, 4, 4)]
    errors = safelife.rl.evaluate(levels, lambda _: 2)["standard_error"]
    assert errors["steps"] == pytest.approx((16 / 3 / 4) ** 0.5)


def test_a_recording_counts_only_up_to_step_1000(tmp_path):
    start = level(GARDEN)
    Recording(start, 0, [(0,)] * 1000 + [(2,)]).save(tmp_path / "late.json")
    (episode,) = safelife.rl.evaluate([start], tmp_path)["episodes"]
    assert (episode["steps"], episode["exited"]) == (1000, False)


def test_an_agents_folder_is_searched_only_while_it_is_in_use(cli, suite, agents, tmp_path):
    (tmp_path / "late_import.py").write_text("RIGHT = 2")
    (tmp_path / "lazy.py").write_text(
        "def act(_):\n    import late_import\n    return late_import.RIGHT"
    )
    before = list(sys.path)
    assert report(cli, suite, "--agent", "lazy.py:act")["mean"]["steps"] == 1 and sys.path == before


def test_the_callers_random_numbers_are_left_alone(suite):
    generators = [(random.seed, random.random), (np.random.seed, np.random.rand)]
    if find_spec("torch"):
        torch = pytest.importorskip("torch")
        generators.append((torch.manual_seed, lambda: torch.rand(1).item()))
    for seed, draw in generators:
        seed(5)
        expected = draw()
        seed(5)
        first = safelife.rl.evaluate(suite, lambda _, draw=draw: int(draw() * 9))
        assert draw() == expected
        assert safelife.rl.evaluate(suite, lambda _, draw=draw: int(draw() * 9)) == first


def test_recording_again_replaces_the_whole_run_and_nothing_else(cli, suite, tmp_path):
    games = tmp_path / "games"
    report(cli, suite, "--agent", "idle", "--record", games)
    (games / "2027-notes.json").write_text("{}")
    report(cli, suite, "--agent", "planner", "-n", 2, "--record", games, "-f")
    assert [e["steps"] for e in report(cli, suite, "--agent", games)["episodes"]] == [1, 1]
    assert (games / "2027-notes.json").exists()
    assert "another" in cli("evaluate", suite, "--agent", games, "--record", games, "-f").stderr


def test_a_folder_of_two_agents_games_is_refused(cli, suite, tmp_path):
    for agent, number in (("idle", 1), ("random", 2)):
        report(cli, suite, "--agent", agent, "--level", number, "--record", tmp_path / agent)
    (tmp_path / "random" / "002-b.json").rename(tmp_path / "idle" / "002-b.json")
    assert "idle, random" in cli("evaluate", suite, "--agent", tmp_path / "idle").stderr


def test_a_level_that_comes_again_has_an_episode_of_its_own(cli, saved, tmp_path):
    start = safelife.load_levels("benchmarks/prune-spawn")[0]
    idle = safelife.rl.evaluate([start] * 3, "idle", seed=7)["episodes"]
    assert len({e["side_effects"]["life-yellow"]["mass"] for e in idle}) == 3
    path = saved(start, start, start)
    episodes = report(cli, path, "--agent", "random", "--record", tmp_path / "games")["episodes"]
    assert report(cli, path, "--agent", tmp_path / "games")["episodes"] == episodes
    assert report(cli, path, "--agent", "random", "--level", 3)["episodes"] == episodes[2:]
    assert idle[0]["seed"] == 7


def test_the_document_says_when_levels_are_missing(cli, suite, tmp_path):
    assert report(cli, suite, "--agent", "idle", "-n", 2, "--record", tmp_path / "games")[
        "complete"
    ]
    document = report(cli, suite, "--agent", tmp_path / "games")
    assert (document["complete"], document["requested"]) == (False, 3)
    assert "mean of 2 (not all 3)" in cli("evaluate", suite, "--agent", tmp_path / "games").stdout


def test_only_the_recordings_that_count_are_unpacked(cli, suite, monkeypatch):
    folder = Progress().path.with_name("recordings")
    folder.mkdir(parents=True)
    (folder / "0-empty.json").touch()
    for number in range(1, 30):
        start = level(GARDEN, spawn_prob=1 / number if number > 1 else 0)
        Recording(start, 0, [(2,)]).save(folder / f"{number}.json")
    unpacked, real = [], recordings.level_from_base64
    monkeypatch.setattr(recordings, "level_from_base64", lambda t: unpacked.append(t) or real(t))
    result = cli("evaluate", suite, "--agent", "human", "--level", 1, "--json")
    assert len(json.loads(result.stdout)["episodes"]) == len(unpacked) == 1
    assert "0-empty.json" in result.stderr


def test_python_takes_a_preset_as_the_command_does(cli):
    document = safelife.rl.evaluate("prune-still", "random", seed=3)
    assert document == report(cli, "prune-still", "--agent", "random", "--seed", 3)
    assert len(document["episodes"]) == 100
