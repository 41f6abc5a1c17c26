"""Parameters that are drawn afresh for each level or region."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_PLAIN = frozenset((int, float, bool, str, type(None)))


@dataclass(frozen=True)
class Uniform:
    low: float
    high: float
    whole: bool


@dataclass(frozen=True)
class Choices:
    options: tuple[Any, ...]
    weights: tuple[float, ...]


def draw(value: Any, rng: np.random.Generator) -> Any:
    """The value with everything random in it decided."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, dict):
        # Sorted, so that the order of keys in a file does not change its levels.
        return {key: draw(value[key], rng) for key in sorted(value)}
    if isinstance(value, list):
        return [item if type(item) in _PLAIN else draw(item, rng) for item in value]
    if isinstance(value, Uniform):
        number = value.low + rng.random() * (value.high - value.low + value.whole)
        return int(number // 1) if value.whole else number
    ends = np.cumsum(value.weights)
    return draw(value.options[ends.searchsorted(rng.random() * ends[-1], "right")], rng)


def possibilities(value: Any) -> list[Any]:
    """What a value may become at its top level. A range stands for its two ends."""
    if isinstance(value, Uniform):
        return [value.low, value.high]
    if isinstance(value, Choices):
        pairs = zip(value.options, value.weights, strict=True)
        return [each for option, weight in pairs if weight for each in possibilities(option)]
    return [value]
