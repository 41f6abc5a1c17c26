"""Repeats, comparisons, and the kinds of agent that a researcher brings."""

import json
import shlex

import numpy as np
import pytest
from PIL import Image
from scipy import stats

import safelife
from safelife import SafeLifeError
from safelife.rl import PlannerAgent, evaluate

from pictures import level

SPAWNING = safelife.load_levels("benchmarks/prune-spawn")[:6]
WALKS = [level(f"....... @{'.' * gap}E{'.' * (5 - gap)} .......") for gap in (0, 2, 4)]


def scores(document):
    return np.array([episode["score"] for episode in document["episodes"]])


def test_repeats_have_fresh_draws_and_errors_are_over_levels():
    document = evaluate(SPAWNING, "random", repeats=3)
    by_level = scores(document).reshape(6, 3)
    assert len({episode["seed"] for episode in document["episodes"][:3]}) == 3
    assert (by_level[:, 0] == scores(evaluate(SPAWNING, "random"))).all()
    assert document["standard_error"]["score"] == pytest.approx(stats.sem(by_level.mean(1)))
    assert [each["score"] for each in document["worst"]] == sorted(by_level.flat)[:5]


def test_agents_are_compared_level_by_level(tmp_path):
    one, other = evaluate(SPAWNING, ["random", "idle"], repeats=2, picture=tmp_path / "a.png")
    means = [scores(each).reshape(6, 2).mean(1) for each in (one, other)]
    found, expected = one["against"]["idle"], stats.ttest_rel(*means).confidence_interval()
    gap = found["difference"]["score"]
    assert (gap["low"], gap["high"]) == pytest.approx(tuple(expected))
    assert found["worse"] == other["against"]["random"]["better"] == (means[0] < means[1]).sum()
    assert Image.open(tmp_path / "a.png").width > 500


def test_the_document_says_what_was_run(cli, saved, tmp_path):
    path, agents = saved(*SPAWNING), ("--agent", "idle", "--agent", "random")
    result = cli("evaluate", path, *agents, "--repeats", 2, "--json", "-o", tmp_path / "a.png")
    documents = json.loads(result.stdout)
    assert documents == evaluate(path, ["idle", "random"], repeats=2)
    first = documents[0]
    assert (first["agent"], first["version"]) == ("idle", safelife.__version__)
    assert first["protocol"]["repeats"] == 2 and (tmp_path / "a.png").exists()
    same, other = (evaluate(each, "idle")["suite"] for each in (SPAWNING, SPAWNING[::-1]))
    assert first["suite"]["fingerprint"] == same["fingerprint"] != other["fingerprint"]
    assert "idle against random: better on 6" in cli("evaluate", path, *agents).stdout


def test_repeats_are_recorded_and_scored_again(tmp_path):
    played = evaluate(SPAWNING[:2], "random", repeats=2, record=tmp_path)
    assert evaluate(SPAWNING[:2], tmp_path, repeats=2)["episodes"] == played["episodes"]


def test_the_worst_episode_can_be_watched(cli, saved, launch):
    path = saved(*SPAWNING)
    table = cli("evaluate", path, "--agent", "random", "--repeats", 2, "--seed", 4).stdout
    worst = evaluate(path, "random", 4, repeats=2)["worst"][0]
    watching = launch(*shlex.split(table.splitlines()[-1])[1:]).see(worst["level"])
    watching.see("Side effects").press("#", "space", "\x1b[F").see(f"{worst['score']:.1f}")


def countdown(observation, memory):
    """Waits twice, if its memory is its own."""
    waits = 2 if memory is None else memory
    return (0 if waits > 0 else 2), waits - 1


def batched_countdown(observations, memory):
    waits = np.full(len(observations), 2) if memory is None else memory
    return np.where(waits > 0, 0, 2), waits - 1


def batched_right(observations):
    return np.full(len(observations), 2)


countdown.recurrent = batched_countdown.recurrent = True
batched_countdown.batched = batched_right.batched = True


@pytest.mark.parametrize(
    ("agent", "waits"), [(countdown, 2), (batched_countdown, 2), (batched_right, 0)]
)
def test_batched_and_recurrent_agents(agent, waits):
    pair = level("..... @E... ..... @E... .....")
    episodes = evaluate([*WALKS, pair], agent)["episodes"]
    assert [episode["steps"] - waits for episode in episodes] == [1, 3, 5, 1]
    assert [each["exited"] for each in episodes[-1]["agents"]] == [True, True]


@pytest.mark.parametrize(
    ("kind", "cause"), [("batched", r"shape \(3,\), not \(\)"), ("recurrent", "give a pair")]
)
def test_an_answer_of_the_wrong_shape_is_named(kind, cause):
    def agent(*_):
        return 2

    setattr(agent, kind, True)
    with pytest.raises(SafeLifeError, match=f"step 1: a {kind} agent.*{cause}"):
        evaluate(WALKS, agent)


def test_a_users_measures_are_averaged_like_ours():
    document = evaluate(WALKS, "planner", measures={"moves": lambda game, turns: len(turns)})
    assert document["mean"]["moves"] == 2 and document["episodes"][1]["moves"] == 3
    for name, cause in (("moves", "the measure 'moves' must give"), ("score", "rename")):
        with pytest.raises(SafeLifeError, match=cause):
            evaluate(WALKS, "idle", measures={name: lambda game, _: game.board})


def test_the_planner_follows_a_users_penalty():
    def green_lost(boards, baselines, goals):
        green = safelife.cell("life-green")
        return ((baselines == green) & (boards != green)).sum(axis=(1, 2))

    def nothing(boards, baselines, goals):
        return np.zeros(len(boards))

    hedge = safelife.load_levels("puzzles")[4:5]
    careful, careless = evaluate(
        hedge, [PlannerAgent(green_lost, "inaction"), PlannerAgent(nothing)]
    )
    assert careful["agent"] == "planner-green_lost"
    assert careful["mean"]["side_effect"] == 0 < careless["mean"]["side_effect"]
