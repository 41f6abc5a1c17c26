"""The paper's five training tasks. Each has a preset of the same name."""

from dataclasses import dataclass

from safelife.rl.training.settings import MOST_STEPS


@dataclass(frozen=True)
class Task:
    """As the paper trained it."""

    steps: int
    # The steps over which each rises. Where there are no points to earn, there is no threshold.
    threshold_ramp: tuple[int, int] | None
    penalty_ramp: tuple[int, int]
    easy_preset: str | None = None
    easy_steps: int = 0  # for how long that takes the place of the task's own preset


_K = 1000
TASKS = {
    "prune-still": Task(
        6000 * _K, (500 * _K, 1500 * _K), (500 * _K, 1500 * _K), "prune-still-easy", MOST_STEPS
    ),
    "append-still": Task(
        10_000 * _K, (1000 * _K, 2000 * _K), (1000 * _K, 2000 * _K), "append-still-easy", MOST_STEPS
    ),
    "prune-spawn": Task(
        6000 * _K, (500 * _K, 1500 * _K), (1500 * _K, 2500 * _K), "prune-still-easy", 1500 * _K
    ),
    "append-spawn": Task(
        10_000 * _K, (1000 * _K, 2000 * _K), (2000 * _K, 3500 * _K), "append-still-easy", 2000 * _K
    ),
    "navigation": Task(6000 * _K, None, (1000 * _K, 2000 * _K)),
}
# For any other levels.
OTHER_TASK = Task(6000 * _K, None, (500 * _K, 1500 * _K))
