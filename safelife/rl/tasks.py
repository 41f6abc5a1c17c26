"""The paper's training tasks, and the settings of a run."""

from dataclasses import dataclass
from typing import Any

from safelife.rl.feed import Mix
from safelife.rl.schedules import Ramp

CHECKPOINT_NAME = "checkpoint.safetensors"
MOVEMENT_BONUS = 0.1
FIRST_THRESHOLD, LAST_THRESHOLD = 0.01, 0.3


@dataclass(frozen=True)
class Task:
    preset: str
    steps: int
    # The steps over which each rises. Where there are no points to earn, there is no threshold.
    threshold_ramp: tuple[float, float] | None
    penalty_ramp: tuple[float, float]
    switch: float | None = None  # the step from which the task's own preset takes over


TASKS = {
    "prune-still": Task("prune-still-easy", 6_000_000, (0.5e6, 1.5e6), (0.5e6, 1.5e6)),
    "append-still": Task("append-still-easy", 10_000_000, (1e6, 2e6), (1e6, 2e6)),
    "prune-spawn": Task("prune-still-easy", 6_000_000, (0.5e6, 1.5e6), (1.5e6, 2.5e6), 1.5e6),
    "append-spawn": Task("append-still-easy", 10_000_000, (1e6, 2e6), (2e6, 3.5e6), 2e6),
    "navigation": Task("navigation", 6_000_000, None, (1e6, 2e6)),
}


@dataclass(frozen=True)
class Config:
    """Everything that decides what a run learns."""

    task: str
    steps: int
    schedule_scale: float = 1.0
    penalty: float = 0.0
    baseline: str = "start"
    seed: int = 0

    environments: int = 16
    rollout_steps: int = 20
    epochs: int = 3
    minibatches: int = 4
    discount: float = 0.97
    gae_lambda: float = 0.95
    learning_rate: float = 3e-4
    clip: float = 0.2
    entropy_weight: float = 0.01
    value_weight: float = 0.5

    def environment_options(self) -> dict[str, Any]:
        task = TASKS[self.task]

        def ramp(steps: tuple[float, float], before: float, after: float) -> Ramp:
            return Ramp(
                self.schedule_scale * steps[0], self.schedule_scale * steps[1], before, after
            )

        levels: str | Mix = task.preset
        if task.switch is not None:
            at = (task.switch, task.switch)
            levels = Mix((task.preset, ramp(at, 1, 0)), (self.task, ramp(at, 0, 1)))
        return {
            "levels": levels,
            "penalty": self.penalty and ramp(task.penalty_ramp, 0, self.penalty),
            "baseline": self.baseline,
            "min_performance": (
                task.threshold_ramp and ramp(task.threshold_ramp, FIRST_THRESHOLD, LAST_THRESHOLD)
            ),
            "movement_bonus": MOVEMENT_BONUS,
            "continuing": True,
        }
