"""What a run is asked to do. Needs no PyTorch."""

from dataclasses import dataclass
from typing import Any

from safelife.rl.envs.feed import Mix
from safelife.rl.envs.schedules import Ramp
from safelife.rl.training.tasks import TASKS

ALGORITHMS = ("ppo",)  # each is a module beside this one
CHECKPOINT_NAME = "checkpoint.safetensors"
MOVEMENT_BONUS = 0.1
FIRST_THRESHOLD, LAST_THRESHOLD = 0.01, 0.3


@dataclass(frozen=True)
class Config:
    """With the algorithm's own settings, this decides what a run learns."""

    task: str
    steps: int
    schedule_scale: float = 1.0
    penalty: float = 0.0
    baseline: str = "start"
    seed: int = 0
    algorithm: str = "ppo"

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
