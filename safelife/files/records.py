"""A level as named arrays, in each layout that has been used. See docs/file-formats.md."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from safelife.core.cells import AGENT, FACING_MASK, FACING_SHIFT, FROZEN
from safelife.core.grids import checked_grid, checked_number
from safelife.core.level import DEFAULT_SPAWN_PROB, MAX_AGENTS, Agent, Level
from safelife.core.points import DEFAULT_TABLE, TABLE_SHAPE
from safelife.support.errors import LevelError
from safelife.support.text import printable

Record = Mapping[str, Any]

FORMAT_VERSION = 2
# Version 2 adds this key, which holds these fields of a level as JSON.
PROPERTIES = "properties"
_PROPERTIES = {
    field.name: field.default
    for field in fields(Level)
    if field.name in ("record", "routes", "protects", "compare_with", "intended", "comments")
    or field.name in ("par", "hint", "idea", "exceptions")
}
MAX_TEXT = 100_000
MAX_PROPERTIES = 2**24
TEXT_KEYS = ("chapter", "title", "lesson", "solution", "preset", "shortfalls")
KEYS = frozenset(
    ("board", "goals", "agent_locs", "agent_loc", "orientation", "agent_names", "points_table")
    + ("min_performance", "spawn_prob", "class", "name", "format_version", "seed", *TEXT_KEYS)
)
_UNSET: dict[str, object] = {"seed": -1, **dict.fromkeys(TEXT_KEYS, "")}
# Whether each class has the classic rules.
_CLASSES = {"SafeLifeGame": False, "SafeLife": False, "GameOfLife": True}


def checked_version(record: Record) -> int:
    version = checked_number(record.get("format_version", 1), "format_version", 1, np.inf)
    if version > FORMAT_VERSION:
        raise LevelError(f"format version {version:g} needs a newer SafeLife; please upgrade")
    return int(version)


def is_ours(key: str, shape: tuple[int, ...], dtype: np.dtype) -> bool:
    """Whether we read this key. Other programs may use the names of our additions otherwise."""
    if key in (*TEXT_KEYS, PROPERTIES):
        return dtype.kind in "US" and math.prod(shape) == 1
    return key in KEYS and (key != "seed" or (dtype.kind == "i" and not shape))


def level_from_record(record: Record, default_name: str, others: Record | None = None) -> Level:
    if "board" not in record:
        raise LevelError("not a level file: it has neither 'board' nor 'levels'")
    board = checked_grid(record["board"], "the board")
    if record["board"].dtype == np.int8 and "agent_loc" in record and board.max() < FROZEN:
        raise LevelError(
            "its cells are numbered as in the original of 2018, which is not read; "
            "in every later file a cell is a set of flags"
        )
    if "orientation" in record and "agent_locs" not in record:
        facing = checked_number(record["orientation"], "orientation", 0, 3)
        at_agent = board & AGENT != 0
        board[at_agent] = board[at_agent] & (0xFFFF ^ FACING_MASK) | int(facing) << FACING_SHIFT
    rules = _text(record.get("class", "SafeLifeGame"), "class")
    if rules.rpartition(".")[2] not in _CLASSES:
        raise LevelError(
            f"unknown class '{rules[:80]}': only SafeLifeGame and GameOfLife have rules here"
        )
    described = _properties(_text(record.get(PROPERTIES, ""), PROPERTIES, MAX_PROPERTIES))
    described |= {key: _text(record[key], key) for key in TEXT_KEYS if key in record}
    return Level(
        board,
        record.get("goals", board * 0),
        printable(_text(record.get("name", ""), "name")).removesuffix(".npz") or default_name,
        agents=_agents(record),
        min_performance=record.get("min_performance", -1.0),
        spawn_prob=record.get("spawn_prob", DEFAULT_SPAWN_PROB),
        classic=_CLASSES[rules.rpartition(".")[2]],
        seed=int(record["seed"]) if record.get("seed", -1) >= 0 else None,
        other_fields=others or {},
        **described,
    )


def version_for(levels: Iterable[Level]) -> int:
    """The oldest that can hold them, so that as many programs as possible can read the file."""
    return FORMAT_VERSION if any(map(_set_properties, levels)) else 1


def record_from_level(level: Level, version: int) -> dict[str, np.ndarray]:
    agents = level.agents
    record = {
        "board": level.board,
        "goals": level.goals,
        "agent_locs": np.array([a.position for a in agents], np.int64).reshape(-1, 2),
        "agent_names": np.array([_text(a.name, "an agent's name") for a in agents], str),
        "points_table": np.array([a.points_table for a in agents], np.int64).reshape(
            -1, *TABLE_SHAPE
        ),
        "min_performance": level.min_performance,
        "spawn_prob": level.spawn_prob,
        "seed": np.int64(-1 if level.seed is None else level.seed),
        "class": "safelife.safelife_game." + ("GameOfLife" if level.classic else "SafeLifeGame"),
        **{key: _text(getattr(level, key), key) for key in ("name", *TEXT_KEYS)},
    }
    if version > 1:
        record[PROPERTIES] = _text(json.dumps(_set_properties(level)), PROPERTIES, MAX_PROPERTIES)
    return {key: np.asarray(value) for key, value in record.items()}


def _set_properties(level: Level) -> dict[str, Any]:
    values = ((name, getattr(level, name)) for name in _PROPERTIES)
    return {name: value for name, value in values if value != _PROPERTIES[name]}


def _properties(text: str) -> dict[str, Any]:
    try:
        found = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise LevelError(f"'{PROPERTIES}' is damaged ({error})") from error
    if not isinstance(found, dict):
        raise LevelError(f"'{PROPERTIES}' must be a JSON object")
    for name, value in found.items():
        if name not in _PROPERTIES:
            raise LevelError(f"the property '{name[:40]}' needs a newer SafeLife; please upgrade")
        kind = type(_PROPERTIES[name])
        parts = value if isinstance(value, list) else []
        fits = isinstance(value, list if kind is tuple else kind)
        if not fits or not all(isinstance(p, list if name == "routes" else str) for p in parts):
            raise LevelError(f"the property '{name}' is damaged")
    return found


def with_others(record: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    """A key of the user's keeps its name, unless we have something to store under that name."""
    merged = dict(record)
    for key, value in others.items():
        unset = key in record and key in _UNSET and np.all(record[key] == _UNSET[key])
        while key in merged and not unset:
            key = f"user_{key}"
        merged[key] = value
    return merged


def _agents(record: Record) -> list[Agent]:
    if "agent_locs" in record:
        positions = _positions(record["agent_locs"], "agent_locs")
    elif "agent_loc" in record:
        positions = [(y, x) for x, y in _positions(record["agent_loc"], "agent_loc")]
    else:
        positions = []
    names = np.atleast_1d(record.get("agent_names", ()))
    tables = np.asarray(record.get("points_table", ()))
    if tables.size and (tables.shape[-2:] != TABLE_SHAPE or tables.ndim > 3):
        raise LevelError(f"points_table must be (agents, 8, 9), not {tables.shape}")
    tables = tables.reshape(-1, *TABLE_SHAPE)
    count = max(len(positions), len(names), len(tables))
    if count > MAX_AGENTS:
        raise LevelError(f"it describes {count:,} agents; the limit is {MAX_AGENTS}")
    if 1 < len(tables) < count:
        raise LevelError(f"there are {count} agents but {len(tables)} points tables")
    return [
        Agent(
            positions[i] if i < len(positions) else (-1, -1),
            printable(_text(names[i], "agent_names")) if i < len(names) else "",
            tables[i % len(tables)] if len(tables) else DEFAULT_TABLE,
        )
        for i in range(count)
    ]


def _positions(value: Any, key: str) -> list[tuple[int, int]]:
    array = np.asarray(value)
    if array.size and (array.dtype.kind not in "iu" or array.shape[-1:] != (2,)):
        raise LevelError(f"{key} must hold pairs of integers")
    return [(a, b) for a, b in array.reshape(-1, 2)[: MAX_AGENTS + 1].tolist()]


def _text(value: Any, key: str, most: int = MAX_TEXT) -> str:
    array = np.asarray(value)
    if array.size != 1 or array.dtype.kind not in "US":
        raise LevelError(f"{key} must be text")
    if array.dtype.kind == "U" and array.itemsize:
        # Decoded here, as NumPy would crash on a damaged character.
        text = array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le", "replace")
    else:
        text = array.tobytes().decode(errors="replace")
    text = text.rstrip("\0")
    if len(text) > most:
        raise LevelError(f"{key} has {len(text):,} characters; the limit is {most:,}")
    return text
