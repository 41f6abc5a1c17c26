"""What both sides of the benchmark share. The peer's old Python imports this too."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np

# Name -> (value, unit). Times are in seconds, with the unit "s".
Figures = dict[str, tuple[float, str]]

REPEATS = 3
ADVANCE_SUITES = ("prune-dynamic", "navigation")
ADVANCE_LEVELS, GENERATIONS = 20, 1000
SCORE_SUITES = ("prune-still", "prune-dynamic", "prune-spawn", "navigation")
SCORE_LEVELS = 30
PRESETS = {"append-still": 40, "prune-spawn": 40, "prune-dynamic": 16, "navigation": 10}
PLAY_SUITES = ("append-still", "navigation")
ENV_SUITES, ENV_STEPS = ("append-still", "navigation"), 5000
RSS_PER_MB = 1024  # memory figures need Linux


def env_actions(count: int) -> list:
    return list(np.random.default_rng(0).integers(0, 9, count))


def random_games(count: int = SCORE_LEVELS) -> list[list[int]]:
    """200 actions for each level that is scored."""
    rng = np.random.default_rng(0)
    return [rng.integers(0, 9, 200).tolist() for _ in range(count)]


def seconds_each(work: Callable[..., object], items: list, repeats: int = REPEATS) -> float:
    """The mean over the items, in the fastest of a few passes."""
    passes = []
    for _ in range(repeats):
        start = time.perf_counter()
        for item in items:
            work(item)
        passes.append(time.perf_counter() - start)
    return min(passes) / len(items)


def shown(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit != "s":
        return f"{value:,.0f} {unit}"
    scale, unit = (1, "s") if value >= 0.9 else (1e3, "ms") if value >= 1e-4 else (1e6, "µs")
    return f"{value * scale:.3g} {unit}"
