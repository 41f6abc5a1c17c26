"""Adding, removing and reordering a preset's layers and regions. Each gives new data."""

from typing import Any

from safelife.presets.tuning import Data, with_value
from safelife.support.errors import PresetError

NEW_LAYER = {"color": "green", "pattern": {"min_fill": 0.05}}


def with_layers(data: Data, region: str, layers: list[Any]) -> Data:
    return with_value(data, ("named_regions", region), layers)


def regions_in_use(data: Data) -> dict[str | None, float]:
    """The types that later regions are drawn from, in order, each with its weight."""
    given = data["later_regions"]
    choices = given["choices"] if isinstance(given, dict) else [given]
    if isinstance(choices, list):
        weights = given.get("weights") if isinstance(given, dict) else None
        pairs = list(zip(choices, weights or [1] * len(choices), strict=True))
    else:
        pairs = list(choices.items())
    found: dict[str | None, float] = {}
    for name, weight in pairs:
        if isinstance(name, dict):
            raise PresetError("later_regions has choices within choices; edit it as text")
        found[name] = found.get(name, 0) + weight
    return found


def with_region(data: Data, name: str) -> Data:
    """A name that is not yet a region's makes a new one, with one layer."""
    if not name:
        raise PresetError("a region needs a name")
    used = regions_in_use(data)
    if name in used:
        raise PresetError(f"'{name}' is in use already")
    if name not in data["named_regions"]:
        data = with_layers(data, name, [NEW_LAYER])
    return _using(data, used | {name: sum(used.values()) / len(used)})


def without_region(data: Data, name: str) -> Data:
    """Its layers stay in the preset, so that it can be added again."""
    used = regions_in_use(data)
    data = data | {key: None for key in ("starting_region", "buffer_region") if data[key] == name}
    if list(used) == [name]:
        raise PresetError("this is the only region left; add another first")
    return _using(data, {n: weight for n, weight in used.items() if n != name})


def with_region_moved(data: Data, name: str, step: int) -> Data:
    """Up from the first of the later regions is the starting region, and the two change places."""
    used, first = regions_in_use(data), data["starting_region"]
    pairs, names = list(used.items()), list(used)
    at = names.index(name) if name in used else -1 if name == first else len(names)
    if {at, at + step} == {-1, 0} and isinstance(first, str) and first not in used:
        return _using(
            data | {"starting_region": names[0]}, dict([(first, pairs[0][1]), *pairs[1:]])
        )
    return _using(data, dict(moved(pairs, at, step)))


def moved(items: list[Any], at: int, step: int) -> list[Any]:
    if not (0 <= at < len(items) and 0 <= at + step < len(items)):
        raise PresetError("it can go no further that way")
    items = list(items)
    items.insert(at + step, items.pop(at))
    return items


def _using(data: Data, used: dict[str | None, float]) -> Data:
    choices: Any = list(used) if len(set(used.values())) == 1 else used
    return data | {"later_regions": choices[0] if len(used) == 1 else {"choices": choices}}
