"""Settings that change as training goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from safelife.support.errors import SafeLifeError

# A number, or a function of the steps taken so far in all the environments together.
Schedule = float | Callable[[int], float]


@dataclass(frozen=True)
class Ramp:
    """`before` until step `start`, `after` from step `end`, and a straight line between."""

    start: float
    end: float
    before: float
    after: float

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise SafeLifeError("a ramp cannot end before it starts")

    def __call__(self, step: int) -> float:
        if step >= self.end:
            return self.after
        if step <= self.start:
            return self.before
        share = (step - self.start) / (self.end - self.start)
        return self.before + share * (self.after - self.before)


def value_at(schedule: Schedule, step: int, what: str) -> float:
    value = schedule(step) if callable(schedule) else schedule
    if not isinstance(value, float | Real) or not math.isfinite(value):
        raise SafeLifeError(f"{what} must be a number, or a function that gives one, not {value!r}")
    return float(value)
