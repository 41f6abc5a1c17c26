"""Loading a preset, with what it inherits."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from safelife.files.built_in import built_in_folder, source_of
from safelife.presets import schema
from safelife.presets.random_values import possibilities
from safelife.presets.yaml_nodes import entries, error_at, parse_nodes, read_bytes, where
from safelife.support.errors import PresetError
from safelife.support.text import printable

DEFAULTS_FILE = "_defaults.yaml"
MERGED_BY_NAME = ("named_regions", "agent_types")
_EARLY_PRESET = (
    "'region_types' belongs to the presets of the original's version 0.1, which are not read. "
    "Later presets have named_regions, starting_region and later_regions instead"
)
# Board cells that a region, or an agent or the exit with its clear ring, needs at the very least.
_CELLS_PER_REGION, _CELLS_PER_AGENT = 12, 9


@dataclass(frozen=True)
class Preset:
    name: str
    source: str  # finds it again from anywhere
    values: dict[str, Any] = field(repr=False)
    places: dict[str, str] = field(repr=False)  # top-level key -> file and line

    @property
    def least_shape(self) -> list[int]:
        shapes = possibilities(self.values["board_shape"])
        return min(
            ([min(possibilities(side)) for side in shape] for shape in shapes), key=math.prod
        )

    def error(self, key: str, message: str) -> PresetError:
        return PresetError(f"{self.places.get(key, self.name)}: {message}")


def load_preset(preset: Path | Mapping[str, Any]) -> Preset:
    """From a file, or a mapping such as a file would hold."""
    if isinstance(preset, Mapping):
        try:
            text = yaml.safe_dump(dict(preset), default_flow_style=None, sort_keys=False)
        except yaml.YAMLError as error:
            raise PresetError(
                f"a preset holds only plain values, not {error.args[-1]!r}"
            ) from error
        return build_preset("custom", "", [parse_nodes(text.encode(), "the preset")])
    # Keyed on the files' contents, so that an edit is never missed.
    paths = preset_files(preset.absolute())
    return _load_files(tuple((each, read_bytes(each)) for each in paths), preset)


def preset_files(path: Path) -> list[Path]:
    """The user's defaults beside a preset, if there are any, and then the preset."""
    beside = path.with_name(DEFAULTS_FILE)
    return [beside, path] if beside not in (path, stock_path()) and beside.is_file() else [path]


@functools.lru_cache(maxsize=32)
def _load_files(files: tuple[tuple[Path, bytes], ...], named: Path) -> Preset:
    roots = [parse_nodes(data, str(named.with_name(path.name))) for path, data in files]
    return build_preset(printable(named.stem), source_of(named), roots)


def build_preset(name: str, source: str, roots: list[yaml.Node]) -> Preset:
    """Each file's keys replace those before it, starting from our defaults."""
    values, places = _merged(stock_defaults(), roots)
    preset = Preset(name, source, values, places)
    _check_room(preset)
    return preset


@functools.cache
def stock_defaults() -> dict[str, Any]:
    base = {"named_regions": {}, "agent_types": {"default": schema.AGENT_TYPE.defaults()}}
    return _merged(base, [parse_nodes(read_bytes(stock_path()), DEFAULTS_FILE)])[0]


@functools.cache
def stock_path() -> Path:
    return built_in_folder() / "presets" / DEFAULTS_FILE


def overlaid(base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The rule of inheritance: the two tables merge by name, and other keys replace."""
    tables = {key: base[key] | (given.get(key) or {}) for key in MERGED_BY_NAME}
    return {**base, **{key: value for key, value in given.items() if key[:1] != "_"}, **tables}


def _merged(base: dict[str, Any], roots: list[yaml.Node]) -> tuple[dict[str, Any], dict[str, str]]:
    files = []
    for root in roots:
        if not isinstance(root, yaml.MappingNode):
            raise schema.PRESET.mismatch(root, "a preset")
        # Keys that start with an underscore are the user's own, for holding anchors.
        files.append({key: pair for key, pair in entries(root).items() if not key.startswith("_")})
    names = {table: set(base[table]) for table in MERGED_BY_NAME}
    for given in files:
        if "region_types" in given:
            raise error_at(given["region_types"][0], _EARLY_PRESET)
        for table in given.keys() & names:
            if isinstance(node := given[table][1], yaml.MappingNode):
                names[table] |= entries(node).keys()
    values = base
    places: dict[str, str] = {}
    for given in files:
        read = schema.PRESET.read_given(given, names)
        values = overlaid(values, read)
        places |= {key: where(given[key][0]) for key in read}
        if "named_regions" in given and isinstance(
            node := given["named_regions"][1], yaml.MappingNode
        ):
            for name, (key_node, _) in entries(node).items():
                _check_periods(key_node, values["named_regions"][name])
    return values, places


def _check_periods(node: yaml.Node, region: Any) -> None:
    for layers in possibilities(region):
        longest = 1
        for layer in layers:
            patterns = [p for each in possibilities(layer) for p in possibilities(each["pattern"])]
            periods = [n for p in patterns for n in (possibilities(p["period"]) if p else [0])]
            if min(periods) > 1 and max(periods) < longest:
                problem = f"period {max(periods)} comes after period {longest}"
                raise error_at(node, f"{problem}; a later layer's is 0, 1 or at least as long")
            longest = max(longest, min(periods))


def _check_room(preset: Preset) -> None:
    """The smallest board that may be drawn must hold the most that may be asked of it."""
    values = preset.values
    rows, columns = preset.least_shape
    regions = max(
        max(possibilities(p["min_regions"])) for p in possibilities(values["partitioning"])
    )
    agents = max(map(len, possibilities(values["agents"])))
    needed = regions * _CELLS_PER_REGION + (agents + 1) * _CELLS_PER_AGENT
    if rows * columns < needed:
        key = next((k for k in ("board_shape", "partitioning") if k in preset.places), "agents")
        raise preset.error(
            key,
            f"a {rows}x{columns} board is too small for {regions} region(s), {agents} agent(s) "
            f"and an exit, which need {needed:,} cells",
        )
