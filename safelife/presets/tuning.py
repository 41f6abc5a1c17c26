"""A preset's parameters as a flat list, and changes to them that are not yet in its file."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from safelife.presets import schema
from safelife.presets.preset import (
    MERGED_BY_NAME,
    Preset,
    load_preset,
    overlaid,
    preset_files,
    stock_path,
)
from safelife.presets.random_values import possibilities
from safelife.presets.types import Field, Flag, NameIn, Number, Section, Word
from safelife.presets.yaml_nodes import flag_value, parse_nodes, plain_data, read_bytes
from safelife.support.errors import PresetError
from safelife.support.text import suggestion

KeyPath = tuple[str | int, ...]
Data = dict[str, Any]
MISSING: Any = object()


def route_name(route: KeyPath) -> str:
    """For example `prune medium.2.min_fill`."""
    above = [p for p in route[:-1] if p not in (*MERGED_BY_NAME, "pattern", "tree_lattice")]
    return ".".join(str(p + 1) if isinstance(p, int) else p for p in (*above, route[-1]))


@dataclass(frozen=True)
class Parameter:
    route: KeyPath
    group: str
    field: Field
    value: Any
    inherited: bool

    @property
    def key(self) -> str:
        return str(self.route[-1])

    @property
    def name(self) -> str:
        return route_name(self.route)

    @cached_property
    def text(self) -> str:
        return shown(self.value)


def shown(value: Any) -> str:
    """On one line, as it would be typed."""
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    return yaml.safe_dump([value], default_flow_style=True, width=10**6, sort_keys=False).strip()[
        1:-1
    ]


def typed_value(text: str) -> Any:
    if text.strip() in ("null", "~"):
        return None
    return plain_data(parse_nodes(" ".join(text.split()).encode(), "the value"))


def merged_data(paths: list[Path]) -> Data:
    data: Data = {"named_regions": {}, "agent_types": {"default": {}}}
    for path in paths:
        data = overlaid(data, plain_data(parse_nodes(read_bytes(path), str(path))))
    return data


def differences(data: Data, base: Data) -> Data:
    """The least that a file must say to turn `base` into `data`."""
    found: Data = {}
    for key, value in data.items():
        if key in MERGED_BY_NAME:
            value = {name: each for name, each in value.items() if each != base[key].get(name)}
        if value != ({} if key in MERGED_BY_NAME else base.get(key)):
            found[key] = value
    return found


class Tuning:
    """A preset file as it was when read. `data` has what it inherits too, to try changes on."""

    def __init__(self, path: Path) -> None:
        self.path, self._preset = path, load_preset(path)
        self._stock = merged_data([stock_path()])
        self.data = merged_data([stock_path(), *preset_files(path)])
        self.own = plain_data(parse_nodes(read_bytes(path), str(path)))

    def preset(self, data: Data) -> Preset:
        if data is self.data:
            return self._preset
        try:
            values = load_preset(differences(data, self._stock)).values
        except PresetError as error:
            raise PresetError(str(error).partition(": ")[2]) from error  # its lines are in no file
        return Preset(self._preset.name, self._preset.source, values, {})

    def parameters(self, data: Data, preset: Preset) -> list[Parameter]:
        """Everything that this preset's levels depend on."""
        values = preset.values
        top = Section({k: f for k, f in schema.PRESET.fields.items() if k not in MERGED_BY_NAME})
        found = list(self._listed(top, data, (), "Board"))
        keys = ("starting_region", "later_regions", "buffer_region")
        for name in dict.fromkeys(n for key in keys for n in possibilities(values[key]) if n):
            route, layers = ("named_regions", name), data["named_regions"][name]
            if not (layers and isinstance(layers, list)) or any(
                "choices" in layer for layer in layers
            ):
                field = schema.PRESET.fields["named_regions"]
                found.append(Parameter(route, name, field, layers, self._is_inherited(route)))
                continue
            for i, layer in enumerate(layers):
                color = layer.get("color")
                heading = f"{name}, layer {i + 1}" + f", {color}" * isinstance(color, str)
                found += self._listed(schema.LAYER, layer, (*route, i), heading)
        agents = (
            n for row in possibilities(values["agents"]) for a in row for n in possibilities(a)
        )
        for name in dict.fromkeys(agents):
            if "choices" not in (kind := data["agent_types"][name]):
                found += self._listed(
                    schema.AGENT_TYPE, kind, ("agent_types", name), f"Agent {name}"
                )
        return found

    def routes_named(self, name: str) -> list[KeyPath]:
        """A short name such as `min_fill` means that parameter wherever it is in use."""
        everything = self.parameters(self.data, self._preset)
        if routes := [p.route for p in everything if f".{p.name}".endswith(f".{name}")]:
            return routes
        known = {label for p in everything for label in (p.name, p.key)}
        raise PresetError(
            f"{self._preset.name} has no parameter '{name}'.{suggestion(name, known, always=True)}"
        )

    def _listed(
        self, record: Section, given: Data, route: KeyPath, group: str
    ) -> Iterator[Parameter]:
        for key, field in record.fields.items():
            value, inner = given.get(key, field.default), (*route, key)
            if (
                isinstance(field.type, Section)
                and isinstance(value, dict)
                and "choices" not in value
            ):
                yield from self._listed(field.type, value, inner, group)
            else:
                yield Parameter(inner, group, field, value, self._is_inherited(inner))

    def _is_inherited(self, route: KeyPath) -> bool:
        return value_at(self.own, route) is MISSING


def nudged(parameter: Parameter, direction: int, preset: Preset) -> Any:
    """The next value up or down. Raises if it is not the kind of value that has one."""
    kind, value = parameter.field.type, parameter.value
    if isinstance(kind, Number) and isinstance(value, int | float):
        fine = parameter.key in ("min_fill", "max_fill", "spawners", "fountains")
        step = 1 if kind.whole or abs(value) >= 5 else 0.01 if fine else 0.05
        return min(kind.high, max(kind.low, round(value + direction * step, 6)))
    if (
        isinstance(kind, Flag | Section)
        and not isinstance(value, dict)
        and parameter.key != "pattern"
    ):
        return not flag_value(yaml.ScalarNode("", str(value)))
    if isinstance(kind, Word | NameIn) and not isinstance(value, dict):
        options = [*kind.words] if isinstance(kind, Word) else [None, *preset.values[kind.table]]
        return options[(options.index(value) + direction) % len(options)]
    if (
        isinstance(value, list)
        and len(value) == 2
        and all(isinstance(n, int | float) for n in value)
    ):
        return [n + direction for n in value]
    raise PresetError(f"{parameter.key} has no next value; Enter types one")


def value_at(node: Any, route: KeyPath) -> Any:
    try:
        for part in route:
            node = node[part]
    except LookupError, TypeError:
        return MISSING
    return node


def with_value(node: Any, route: KeyPath, value: Any) -> Any:
    """Copies only along the route, as aliases make parts of the data shared."""
    node = copy.copy(node)
    node[route[0]] = with_value(node[route[0]], route[1:], value) if route[1:] else value
    return node
