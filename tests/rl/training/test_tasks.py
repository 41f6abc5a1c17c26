import pytest

from safelife.rl import SafeLifeEnv
from safelife.rl.training.config import Config
from safelife.rl.training.tasks import TASKS


@pytest.mark.parametrize("task", TASKS)
def test_each_task_ends_on_its_own_levels_with_the_full_penalty(task):
    env = SafeLifeEnv(**Config(task, 1, schedule_scale=0.5, penalty=2).environment_options())
    env.reset(seed=0)
    assert env.game.level.preset == TASKS[task].preset
    env.episodes.total_steps = 2_000_000
    env.reset()
    assert env.game.level.preset.removesuffix("-easy") == task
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
    penalty = Config(task, 1, penalty=1).environment_options()["penalty"]
    assert [penalty(step) for step in (start, (start + end) / 2, end)] == [0, 0.5, 1]
