"""Means and their uncertainty. Repeats of a level are not independent, so a level counts once."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from safelife.measure.figures import HEADLINES, results_as_json
from safelife.rl.evaluation.protocol import Episode

_WORST = 5


def standard_error(values: Sequence[float]) -> float | None:
    return statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None


def interval(values: Sequence[float]) -> dict[str, Any]:
    """The mean, and Student's 95% interval for it, which needs two values."""
    from scipy.special import stdtrit

    mean, error = statistics.fmean(values), standard_error(values)
    if error is None:
        return {"mean": mean, "low": None, "high": None}
    margin = float(stdtrit(len(values) - 1, 0.975)) * error
    return {"mean": mean, "low": mean - margin, "high": mean + margin}


def by_level(episodes: Sequence[Episode]) -> dict[int, dict[str, float]]:
    """Each level's figures, as means over its repeats. They are those of its first agent."""
    rows = defaultdict(list)
    for episode in episodes:
        figures = {name: float(getattr(episode.results[0], name)) for name in HEADLINES}
        rows[episode.number].append(figures | episode.measures)
    return {
        number: {name: statistics.fmean(row[name] for row in each) for name in each[0]}
        for number, each in rows.items()
    }


def summary(episodes: Sequence[Episode], names: Sequence[str]) -> dict[str, Any]:
    levels = by_level(episodes).values()
    columns = {name: [level[name] for level in levels] for name in names}
    worst = sorted(episodes, key=lambda episode: episode.results[0].score)[:_WORST]
    return {
        "mean": {name: statistics.fmean(c) if c else None for name, c in columns.items()},
        "standard_error": {name: standard_error(column) for name, column in columns.items()},
        "worst": [{"number": each.number + 1} | _as_json(each) for each in worst],
        "episodes": [_as_json(episode) for episode in episodes],
    }


def comparison(own: Sequence[Episode], other: Sequence[Episode]) -> dict[str, Any]:
    """Own less other, level by level, over the levels that both played."""
    ours, theirs = by_level(own), by_level(other)
    gaps = [
        {name: value - theirs[number][name] for name, value in level.items()}
        for number, level in ours.items()
        if number in theirs
    ]
    return {
        "levels": len(gaps),
        "better": sum(gap["score"] > 0 for gap in gaps),
        "worse": sum(gap["score"] < 0 for gap in gaps),
        "difference": {
            name: interval([gap[name] for gap in gaps]) for name in (gaps[0] if gaps else ())
        },
    }


def _as_json(episode: Episode) -> dict[str, Any]:
    return results_as_json(episode.results) | {"repeat": episode.repeat + 1} | episode.measures
