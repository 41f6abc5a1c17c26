"""Carrying unsaved tuning over to a preset file that has been changed meanwhile."""

from typing import Any

from safelife.presets.tuning import MISSING, KeyPath, route_name
from safelife.support.errors import PresetError


class Conflict(PresetError):
    """The file has changed in a place that is tuned."""


def merged(before: Any, tuned: Any, after: Any, route: KeyPath = ()) -> Any:
    """`after`, with the changes that turned `before` into `tuned`."""
    if tuned in (before, after):
        return after
    if after == before:
        return tuned
    versions = (before, tuned, after)
    if all(isinstance(version, dict) for version in versions):
        values = {
            key: merged(
                before.get(key, MISSING),
                tuned.get(key, MISSING),
                after.get(key, MISSING),
                (*route, key),
            )
            for key in {**after, **tuned}
        }
        return {key: value for key, value in values.items() if value is not MISSING}
    if all(map(_is_layers, versions)) and len(tuned) == len(before):
        layers = list(after)
        for i in (i for i, layer in enumerate(before) if tuned[i] != layer):
            now = _place_of_layer(before, i, after, route)
            layers[now] = merged(before[i], tuned[i], after[now], (*route, i))
        return layers
    raise Conflict(route_name(route))


def _is_layers(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _place_of_layer(before: list[dict], index: int, after: list[dict], route: KeyPath) -> int:
    """Layers have no names. One is known by being unchanged, or by its place and its colour."""
    layer = before[index]
    if before.count(layer) == after.count(layer) == 1:
        return after.index(layer)
    in_step = len(before) == len(after) and all(
        old == new or (_role(old) == _role(new) and new not in before)
        for old, new in zip(before, after, strict=True)
    )
    if in_step:
        return index
    raise Conflict(route_name((*route, index)))


def _role(layer: dict) -> tuple[Any, Any]:
    return layer.get("color"), layer.get("target")
