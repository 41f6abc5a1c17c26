"""Settings that know their own limits, and are read from text, JSON or Python alike."""

import math
from collections.abc import Mapping
from dataclasses import Field, field, fields
from typing import Any

from safelife.support.errors import SafeLifeError
from safelife.support.text import suggestion

MOST_STEPS = 10**12
_SUFFIXES = {"k": 10**3, "m": 10**6}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def number(default: float | None, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def choice(default: str, *others: str) -> Any:
    return field(default=default, metadata={"choices": (default, *others)})


def checked_values(kind: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the given values that are fields of this dataclass, each with its proper type."""
    return {f.name: _checked(f, given[f.name]) for f in fields(kind) if f.name in given}


def refuse_unknown(given: Mapping[str, Any], algorithm: str, *kinds: Any) -> None:
    known = [each.name for kind in kinds for each in fields(kind)]
    for name in sorted(given.keys() - known):
        hint = suggestion(name, known) or f" There are {', '.join(sorted(known))}."
        raise SafeLifeError(f"{algorithm} has no setting '{name}'.{hint}")


def _checked(setting: Field, value: Any) -> Any:
    name, text = setting.name, str(value).strip()
    if setting.default is None and text.lower() == "none":
        return None
    if setting.type is bool:
        if text.lower() not in _TRUTHS:
            raise SafeLifeError(f"{name} is true or false, not '{text}'")
        return _TRUTHS[text.lower()]
    if "range" in setting.metadata:
        low, high = setting.metadata["range"]
        amount = _number_in(text)
        whole = setting.type in (int, int | None)
        if not low <= amount <= high or (whole and abs(amount - round(amount)) > 1e-6):
            what = "a whole number" if whole else "a number"
            raise SafeLifeError(f"{name} is {what} from {low:g} to {high:g}, not '{text}'")
        return round(amount) if whole else float(amount)
    known = setting.metadata.get("choices")
    if known and text not in known:
        hint = suggestion(text, known) or f" There are {', '.join(known)}."
        raise SafeLifeError(f"there is no {name} '{text}'.{hint}")
    return text


def _number_in(text: str) -> float:
    """Such as 250000, 250,000, 250k or 2.5e5. In 0,5 the comma is a mistake, and gives NaN."""
    head, *groups = text.lower().split(",")
    if head.startswith("0") and groups or any(len(g.rstrip("km")) != 3 for g in groups):
        return math.nan
    text = "".join([head, *groups])
    unit = _SUFFIXES.get(text[-1:], 1)
    try:
        digits = text[:-1] if unit > 1 else text
        return (int(digits) if digits.isdecimal() else float(digits)) * unit
    except ValueError:
        return math.nan
