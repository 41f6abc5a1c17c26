import pytest

from safelife.rl import SafeLifeEnv
from safelife.rl.training.config import Config
from safelife.rl.training.environments import environment_options
from safelife.rl.training.run import with_defaults
from safelife.rl.training.settings import checked_values
from safelife.rl.training.tasks import TASKS


def paper(task, **settings):
    return with_defaults({"task": task, "recipe": "paper"} | settings)


def options(task, **settings):
    return environment_options(Config(**checked_values(Config, paper(task, **settings))), task)


@pytest.mark.parametrize("task", TASKS)
def test_each_task_ends_on_its_own_levels_with_the_full_penalty(task):
    env = SafeLifeEnv(**options(task, schedule_scale=0.5, penalty=2))
    env.reset(seed=0)
    assert env.game.level.preset == (TASKS[task].easy_preset or task)
    env.episodes.total_steps = 2_000_000
    env.reset()
    assert env.game.level.preset == (f"{task}-easy" if "still" in task else task)
    assert env.game.level.min_performance == (-1 if task == "navigation" else 0.3)
    assert env.episodes.options.penalty(env.episodes.total_steps) == 2


@pytest.mark.parametrize(
    ("task", "start", "end"),
    [
        ("prune-still", 0.5e6, 1.5e6),
        ("append-still", 1e6, 2e6),
        ("prune-spawn", 1.5e6, 2.5e6),
        ("append-spawn", 2e6, 3.5e6),
        ("navigation", 1e6, 2e6),
    ],
)
def test_the_penalty_rises_when_it_did_in_the_paper(task, start, end):
    penalty = options(task, penalty=1)["penalty"]
    assert [penalty(step) for step in (start, (start + end) / 2, end)] == [0, 0.5, 1]


@pytest.mark.parametrize(("steps", "scale"), [("1.5M", 0.5), ("3M", 1), ("6M", 1)])
def test_schedules_shrink_only_as_far_as_they_must(steps, scale):
    assert paper("prune-still", steps=steps)["schedule_scale"] == scale


def test_the_paper_recipe_has_the_settings_of_1_0():
    wanted = {"view_size": 33, "discount": 0.97, "learning_rate": 3e-4, "optimizer": "adam"}
    wanted |= {"environments": 16, "rollout_steps": 20, "epochs": 3, "minibatches": 4}
    wanted |= {"gae_lambda": 0.9, "clip": 0.1, "value_weight": 1, "entropy_weight": 0.05}
    wanted |= {"gradient_clip": 1, "reward_clip": 30, "movement_bonus": 0.1, "continuing": True}
    wanted |= {"penalty": 0, "baseline": "start", "lookahead": None, "steps": 10**7, "reuse": 1}
    values = paper("append-still")
    assert {name: values[name] for name in wanted} == wanted
