"""The two sets of defaults: the paper's, and our faster one.

Each algorithm's `Settings` has the fast recipe's values, and its `PAPER` has the paper's.
"""

from typing import Any

from safelife.rl.training.config import Config
from safelife.rl.training.tasks import OTHER_TASK, TASKS

_PAPER = {
    "network": "conv",
    "precision": "float32",
    "environments": 16,
    "optimizer": "adam",
    "learning_rate": 3e-4,
    "anneal": False,
    "discount": 0.97,
    "movement_bonus": 0.1,
    "reward_clip": 30,
    "continuing": True,
}
_FAST = {
    "penalty": 1,
    "baseline": "inaction",
    "lookahead": 6,
    "points_ahead": 0.9,
    "exit_reward": 4,
    "exit_pull": 0.2,
    "free_spawn": True,
    "time_limit": 200,
    "reuse": 32,
    "measure_every": 16,
}


def defaults(task: str, recipe: str, steps: int | None) -> dict[str, Any]:
    """`steps` is the run's length, if the user has chosen one. The schedules are fitted to it."""
    if recipe == "paper":
        return paper_defaults(task, steps)
    values = _FAST | {"penalty_end": (steps or Config.steps) // 2}
    # Its episodes are short and its levels are slow to make, which would take half of the time.
    return values | {"reuse": 128} if task == "navigation" else values


def paper_defaults(name: str, steps: int | None) -> dict[str, Any]:
    task = TASKS.get(name, OTHER_TASK)
    steps = steps or task.steps
    values = _PAPER | {"steps": steps, "easy_steps": task.easy_steps}
    # No further: a penalty that comes before the task is learnt teaches doing nothing.
    values["schedule_scale"] = min(1.0, steps / 2 / task.penalty_ramp[1])
    values["penalty_start"], values["penalty_end"] = task.penalty_ramp
    if task.threshold_ramp:
        values["threshold"] = 0.3
        values["threshold_start"], values["threshold_end"] = task.threshold_ramp
    return values
