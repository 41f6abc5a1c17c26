"""The paper's training tasks."""

from dataclasses import dataclass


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
