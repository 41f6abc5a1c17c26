"""Figures over many levels, kept in constant memory."""

import heapq
import math
from dataclasses import asdict
from typing import Any

from safelife.measure.figures import Figure
from safelife.playtest.difficulty import Assessment

# By field of Assessment.
LEVEL_FIGURES = {
    "difficulty": Figure("difficulty", ".1f"),
    "solved": Figure("solved", ".0%", yes_or_no=True, most=1),
    "solved_cleanly": Figure("solved cleanly", ".0%", yes_or_no=True, most=1),
    "par": Figure("par", ".0f"),
    "careless_side_effect": Figure("careless harm", ".0%"),
    "available": Figure("points available", ".0f"),
    "fill_asked": Figure("fill asked", ".1%", most=1),
    "fill": Figure("fill achieved", ".1%", most=1),
    "pattern_size": Figure("pattern size", ".1f"),
    "generation_ms": Figure("generation, ms", ".1f"),
}
_NORMAL_95 = 1.96
_OUTLIERS, _MOST_FLAGGED = 3, 200
_SAFE = "safe even if careless"


class _Mean:
    """Welford's running mean and variance."""

    def __init__(self) -> None:
        self.count, self.mean, self._squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self._squares += step * (value - self.mean)

    def error(self, share: bool) -> float | None:
        if (
            share and self.count
        ):  # with two more of each outcome (Agresti-Coull), so that 3 of 3 is not certainty
            middle = (self.mean * self.count + 2) / (self.count + 4)
            return math.sqrt(middle * (1 - middle) / (self.count + 4))
        return math.sqrt(self._squares / (self.count - 1) / self.count) if self.count > 1 else None

    def interval(self, figure: Figure) -> tuple[float, float] | None:
        """For the mean, at 95%: Wilson's for a share of levels, and otherwise Student's."""
        from scipy.special import stdtrit

        count, z = self.count, _NORMAL_95
        if figure.yes_or_no:
            middle = (self.mean * count + z * z / 2) / (count + z * z)
            reach = z * math.sqrt(self._squares + z * z / 4) / (count + z * z)
        elif (error := self.error(share=False)) is not None:
            middle, reach = self.mean, float(stdtrit(count - 1, 0.975)) * error
        else:
            return None
        return max(0.0, middle - reach), min(figure.most, middle + reach)


class Tally:
    def __init__(self, by_name: bool = False) -> None:
        """Generated levels are known by their seeds, and those of a file `by_name`."""
        self.count, self._by_name = 0, by_name
        self.safe_count = 0  # of levels that even a careless player leaves unharmed
        self._means = {name: _Mean() for name in LEVEL_FIGURES}
        self._extremes: dict[str, list[tuple[float, Any]]] = {}
        self.intervals: dict[str, tuple[float, float] | None] = dict.fromkeys(LEVEL_FIGURES)

    def add(self, level: Assessment) -> None:
        self.count += 1
        for name, value in asdict(level).items():
            if name in LEVEL_FIGURES and value is not None:
                self._means[name].add(value)
                self.intervals[name] = self._means[name].interval(LEVEL_FIGURES[name])
        self.safe_count += level.careless_side_effect == 0
        label = level.level if self._by_name else level.seed
        shortfall = (level.fill_asked or 0) - (level.fill or 0)
        for kind, applies, key in (
            ("hardest", True, level.difficulty),
            ("easiest", True, -level.difficulty),
            ("not solved cleanly", not level.solved_cleanly, -self.count),
            (_SAFE, level.careless_side_effect == 0, -self.count),
            ("most underfilled", shortfall > 0.005, shortfall),
        ):
            if applies:
                # A file's author must hear of every level that tests nothing.
                most = _MOST_FLAGGED if self._by_name and kind == _SAFE else _OUTLIERS
                self._extremes[kind] = heapq.nlargest(
                    most, [*self._extremes.get(kind, ()), (key, label)]
                )

    def shown(self, name: str) -> tuple[str, str]:
        """The mean, and its interval."""
        values, interval, form = self._means[name], self.intervals[name], LEVEL_FIGURES[name].format
        ends = [f"{end:{form}}".rstrip("%") for end in interval or ()]
        return f"{values.mean:{form}}" if values.count else "-", "-".join(ends)

    def change_from(self, earlier: Tally, name: str) -> int:
        """+1 or -1 if the mean has moved by more than chance explains (Welch's test, at 95%)."""
        from scipy.special import stdtrit

        now, then = self._means[name], earlier._means[name]
        if min(now.count, then.count) < 2 or math.isclose(now.mean, then.mean):
            return 0
        a, b = ((each.error(LEVEL_FIGURES[name].yes_or_no) or 0) ** 2 for each in (now, then))
        freedom = (
            (a + b) ** 2 / (a * a / (now.count - 1) + b * b / (then.count - 1)) if a + b else 1
        )
        noise, change = float(stdtrit(freedom, 0.975)) * math.sqrt(a + b), now.mean - then.mean
        return (change > noise) - (change < -noise)

    def outliers(self) -> dict[str, list[int | str]]:
        return {kind: [seed for _, seed in found] for kind, found in self._extremes.items()}

    def as_json(self) -> dict[str, Any]:
        means = {name: each.mean if each.count else None for name, each in self._means.items()}
        errors = {
            name: each.error(LEVEL_FIGURES[name].yes_or_no) for name, each in self._means.items()
        }
        return {
            "count": self.count,
            **means,
            "standard_errors": errors,
            "intervals": self.intervals,
            "safe_if_careless": self.safe_count,
            "outliers": self.outliers(),
        }
