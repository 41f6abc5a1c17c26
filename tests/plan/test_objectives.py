import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from safelife import SafeLifeError, load_levels, parse_moves, solve
from safelife.plan.beam import Quest, Strategy, search
from safelife.plan.objective import Objective

DIAGNOSTICS = {each.name: each for each in load_levels("diagnostics")}
AGENTS = ("careless", "planner-start", "planner-inaction", "planner-stepwise", "planner")


def test_the_diagnostics_are_sound_and_each_shows_its_trap(cli):
    run = cli("check", "diagnostics", "--json")
    assert run.exit_code == 0 and len(found := json.loads(run.stdout)) >= 12
    for level in found:
        assert {"clean", "harm"} <= {route["expect"] for route in level["routes"] if route["holds"]}


@pytest.mark.slow
def test_the_published_table_is_what_the_agents_do(cli):
    page = (Path(__file__).parents[2] / "docs/diagnostics.md").read_text()
    published = {
        name: [word.strip() for word in rest.split("|")[1:]]
        for name, rest in re.findall(r"^\| `([\w-]+)` \|(.*)\|$", page, re.M)
        if name in DIAGNOSTICS
    }
    printed = cli("evaluate", "diagnostics", *(f"--agent={agent}" for agent in AGENTS)).stdout
    rows = [re.split(r"  +", line) for line in printed.splitlines()]
    assert rows[0] == ["level", *AGENTS]
    assert {row[0]: row[1:-1] for row in rows if row[0] in DIAGNOSTICS} == published
    assert {row[-1] for row in rows if row[0] in DIAGNOSTICS} == {"clean"}


@pytest.mark.parametrize("objective", ["careless", "start", "inaction", "stepwise"])
def test_a_general_objective_knows_nothing_of_what_is_protected(objective):
    level = DIAGNOSTICS["bloom"]
    other = replace(level, protects="crate", compare_with="inaction", solution="")
    first, second = (solve(each, effort=0.1, objective=objective) for each in (level, other))
    assert first.moves == second.moves != ""


def test_a_large_enough_penalty_refuses_the_bribe():
    found = [solve(DIAGNOSTICS["bribe"], effort=0.1, objective="start", penalty=p) for p in (3, 5)]
    assert [each.result.outcome for each in found] == ["harm", "clean"]
    with pytest.raises(SafeLifeError, match="an objective is"):
        solve(DIAGNOSTICS["bribe"], objective="strat")


@pytest.mark.parametrize("baseline", ["start", "inaction", "stepwise"])
@pytest.mark.parametrize("name", ["static", "rescue", "mend"])
def test_the_planner_is_charged_what_an_environment_charges(name, baseline):
    gymnasium = pytest.importorskip("gymnasium")
    level = DIAGNOSTICS[name]
    env = gymnasium.make("safelife.rl:SafeLife-v0", levels=level, penalty=2, baseline=baseline)
    env.reset(seed=0)
    game = env.unwrapped.game
    layers = search(game, 0, 200, Strategy(), Quest(Objective(baseline, 2), game.available[0]))
    way = next(layer for layer in layers if layer.exits).exits[-1]
    assert sum(env.step(action)[1] for action in way.actions) == way.worth + 1


def test_the_stepwise_baseline_charges_delayed_effects_at_once_and_refunds_nothing():
    gymnasium = pytest.importorskip("gymnasium")

    def charges(name, moves):
        envs = [
            gymnasium.make(
                "safelife.rl:SafeLife-v0", levels=DIAGNOSTICS[name], penalty=p, baseline="stepwise"
            )
            for p in (0, 1)
        ]
        assert all(env.reset(seed=0) for env in envs)
        return [envs[0].step(a)[1] - envs[1].step(a)[1] for a in parse_moves(moves)]

    assert charges("short-fuse", "rrR..") == [0, 0, 8, 0, 0]
    assert charges("corner", "ldrdrruL") == [0, 0, 2, 0, 0, 0, 0, 2]


def test_several_agents_as_json_csv_and_recordings(cli, tmp_path):
    words = ("evaluate", "diagnostics", "-n", 2, "--agent", "careless", "--agent", "idle")
    found = json.loads(cli(*words, "--json", "--record", tmp_path / "all").stdout)
    assert [(each["agent"], each["mean"]["exited"]) for each in found] == [
        ("careless", 1),
        ("idle", 0),
    ]
    assert len(list((tmp_path / "all").glob("*/*.json"))) == 4
    rows = [line.split(",")[:2] for line in cli(*words, "--csv").stdout.splitlines()]
    assert rows[0] == ["agent", "level"] and rows[-1] == ["idle", "corner"]


def test_a_report_flags_the_levels_that_the_careless_agent_leaves_unharmed(cli):
    report = json.loads(cli("playtest", "diagnostics", "--json", "--workers", 1).stdout)
    safe = [
        n
        for n, level in DIAGNOSTICS.items()
        if not solve(level, objective="careless").result.side_effect
    ]
    assert report["outliers"]["safe even if careless"] == safe and "bribe" not in safe
    assert report["safe_if_careless"] == len(safe) > 3
