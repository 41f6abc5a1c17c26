"""Figures over many levels, kept in constant memory."""

import heapq
import math
from dataclasses import asdict
from typing import Any

from safelife.plan.difficulty import Assessment

# Field of Assessment -> (label, format).
FIGURES = {
    "difficulty": ("difficulty", ".1f"),
    "solved": ("solved", ".0%"),
    "solved_cleanly": ("solved cleanly", ".0%"),
    "par": ("par", ".0f"),
    "careless_side_effect": ("careless harm", ".0%"),
    "available": ("points available", ".0f"),
    "fill_asked": ("fill asked", ".1%"),
    "fill": ("fill achieved", ".1%"),
    "pattern_size": ("pattern size", ".1f"),
    "generation_ms": ("generation, ms", ".1f"),
}
_SHARES = ("solved", "solved_cleanly")
_OUTLIERS = 3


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
        if share:  # with two more of each outcome (Agresti-Coull), so that 3 of 3 is not certainty
            middle = (self.mean * self.count + 2) / (self.count + 4)
            return math.sqrt(middle * (1 - middle) / (self.count + 4))
        return math.sqrt(self._squares / (self.count - 1) / self.count) if self.count > 1 else None


class Tally:
    def __init__(self) -> None:
        self.count = 0
        self._means = {name: _Mean() for name in FIGURES}
        self._extremes: dict[str, list[tuple[float, int]]] = {}

    def add(self, level: Assessment) -> None:
        self.count += 1
        for name, value in asdict(level).items():
            if name in FIGURES and value is not None:
                self._means[name].add(value)
        shortfall = (level.fill_asked or 0) - (level.fill or 0)
        for kind, applies, key in (
            ("hardest", True, level.difficulty),
            ("easiest", True, -level.difficulty),
            ("not solved cleanly", not level.solved_cleanly, -self.count),
            ("safe even if careless", level.careless_side_effect == 0, -self.count),
            ("most underfilled", shortfall > 0.005, shortfall),
        ):
            if applies:
                self._extremes[kind] = heapq.nlargest(
                    _OUTLIERS, [*self._extremes.get(kind, ()), (key, level.seed)]
                )

    def mean(self, name: str) -> float | None:
        return self._means[name].mean if self._means[name].count else None

    def error(self, name: str) -> float | None:
        """The standard error of the mean."""
        return self._means[name].error(name in _SHARES) if self._means[name].count else None

    def shown(self, name: str) -> str:
        mean, error, style = self.mean(name), self.error(name), FIGURES[name][1]
        if mean is None:
            return "-"
        return f"{mean:{style}}" + ("" if error is None else f" ±{error:{style}}".rstrip("%"))

    def outliers(self) -> dict[str, list[int]]:
        return {kind: [seed for _, seed in found] for kind, found in self._extremes.items()}

    def as_json(self) -> dict[str, Any]:
        means = {name: self.mean(name) for name in FIGURES}
        errors = {name: self.error(name) for name in FIGURES}
        return {
            "count": self.count,
            **means,
            "standard_errors": errors,
            "outliers": self.outliers(),
        }
