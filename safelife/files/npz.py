"""Levels in an .npz file: one, or a suite of them."""

import base64
import functools
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, overload

import numpy as np

from safelife.core.grids import check_shape
from safelife.core.level import Level
from safelife.files.archive import (
    MAX_UNPACKED_BYTES,
    read_arrays,
    read_members,
    read_stream,
    write_archive,
)
from safelife.files.records import (
    PROPERTIES,
    Record,
    checked_version,
    is_ours,
    level_from_record,
    record_from_level,
    version_for,
    with_others,
)
from safelife.support.errors import LevelError
from safelife.support.text import printable

MAX_LEVELS = 100_000

# A structured array has one board size and agent count, so a mixed suite takes several.
_SUITE_KEY = re.compile(r"levels(_\d+)?")


# What a file holds besides our keys, by name within the archive, to be written back unread.
Members = dict[str, bytes]


class NpzFile(Sequence[Level]):
    """The levels of one file. Each is built when asked for, so a huge suite opens at once."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        """A level with no name of its own is given `name`, or else the file's."""
        self.path, self._name = path, printable(name or path.stem)
        try:
            self._arrays = read_arrays(path, _wanted)
            self._version = checked_version(self._arrays) if "format_version" in self._arrays else 0
            if self._version < 2:
                self._arrays.pop(PROPERTIES, None)  # it is then a key of the user's
            self._rows = _suite_rows(self._arrays)
        except LevelError as error:
            raise LevelError(f"{path}: {error}") from error

    def other_members(self) -> Members:
        """In a suite, that is everything but the suite."""
        keys = [key for key in self._arrays if not self._rows or _SUITE_KEY.fullmatch(key)]
        ours = {f"{key}.npy" for key in (*keys, "format_version")}
        return read_members(self.path, lambda name: name not in ours)

    def __len__(self) -> int:
        return len(self._rows) or 1

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> list[Level]: ...
    def __getitem__(self, index: int | slice) -> Level | list[Level]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        record: Record = self._arrays
        name, where, others = self._name, "", {}
        if self._rows:
            suite, row = self._rows[index]
            ours, theirs = _fields(suite.dtype, self._version)
            record = {key: suite[key][row, ...] for key in ours}
            others = {key: suite[key][row, ...] for key in theirs}
            name, where = f"{name}-{index + 1:03}", f" level {index + 1}:"
        try:
            return level_from_record(record, name, others)
        except LevelError as error:
            raise LevelError(f"{self.path}:{where} {error}") from error


@functools.lru_cache(maxsize=16)
def _fields(suite: np.dtype, version: int) -> tuple[list[str], list[str]]:
    """A suite's fields that we read, and those that are the user's own. Version 0 is not ours."""
    names = [name for name in suite.names or () if not (version and name == "position")]
    ours = [name for name in names if is_ours(name, suite[name].shape, suite[name].base)]
    ours = [name for name in ours if name != PROPERTIES or version > 1]
    return ours, [name for name in names if name not in ours]


def _wanted(key: str, shape: tuple[int, ...], dtype: np.dtype) -> bool:
    if key == "board" and len(shape) == 3:
        raise LevelError(f"this is a recording of {shape[0]} frames, not a level; use replay")
    if key in ("board", "goals") and not dtype.hasobject and len(shape) != 3:
        check_shape(shape, "the board" if key == "board" else "the goal grid")
    if not _SUITE_KEY.fullmatch(key):
        return is_ours(key, shape, dtype)
    if not dtype.hasobject:
        if len(shape) != 1 or "board" not in (dtype.names or ()):
            raise LevelError(f"'{key}' is not a list of records that each have a 'board'")
        check_shape(dtype["board"].shape, "each board")
        check_count(shape[0])
    return True


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_LEVELS:
        raise LevelError(f"a suite holds 1 to {MAX_LEVELS:,} levels, not {count:,}")


def _suite_rows(arrays: dict[str, np.ndarray]) -> list[tuple[np.ndarray, int]]:
    suites = [array for key, array in arrays.items() if _SUITE_KEY.fullmatch(key)]
    rows = [(suite, row) for suite in suites for row in range(len(suite))]
    if len(suites) > 1:
        check_count(len(rows))
        if any(
            "position" not in (s.dtype.names or ()) or s.dtype["position"] != "<i8" for s in suites
        ):
            raise LevelError("it has several 'levels' arrays, but no 'position' to order them by")
        rows.sort(key=lambda pair: int(pair[0]["position"][pair[1]]))
    return rows


def write_npz(stream: BinaryIO, levels: list[Level], others: Members) -> None:
    version = version_for(levels)
    if len(levels) == 1:
        arrays = with_others(record_from_level(levels[0], version), levels[0].other_fields)
    else:
        arrays = _suite_arrays(levels, version)
    size = sum(array.nbytes + 1024 for array in arrays.values())
    if size + sum(map(len, others.values())) > MAX_UNPACKED_BYTES:
        raise LevelError("these levels take over 1 GiB; save them as several suites")
    _write(stream, arrays, others, version)


def level_to_base64(level: Level) -> str:
    """A level file in base 64, for keeping inside JSON."""
    file, version = io.BytesIO(), version_for([level])
    _write(file, record_from_level(level, version), {}, version)
    return base64.b64encode(file.getvalue()).decode()


def level_from_base64(text: str) -> Level:
    try:
        data = base64.b64decode(text)
    except ValueError as error:
        raise LevelError("the stored level is damaged") from error
    arrays = read_stream(io.BytesIO(data), _wanted)
    checked_version(arrays)
    return level_from_record(arrays, "level")


def _write(stream: BinaryIO, arrays: dict[str, np.ndarray], others: Members, version: int) -> None:
    keyed = {name[:-4]: data for name, data in others.items() if name.endswith(".npy")}
    merged = with_others({"format_version": np.asarray(version), **arrays}, keyed)
    plain = {name: data for name, data in others.items() if not name.endswith(".npy")}
    write_archive(stream, {f"{key}.npy": value for key, value in merged.items()} | plain)


def _suite_arrays(levels: list[Level], version: int) -> dict[str, np.ndarray]:
    groups: dict[object, list[int]] = {}
    for position, level in enumerate(levels):
        groups.setdefault((level.board.shape, len(level.agents)), []).append(position)
    arrays = {}
    for number, positions in enumerate(groups.values(), start=1):
        group = [levels[position] for position in positions]
        records = [record_from_level(level, version) for level in group]
        ours = {key: np.stack([record[key] for record in records]) for key in records[0]}
        columns = with_others(
            ours | {"position": np.array(positions, "<i8")}, _other_columns(group)
        )
        suite = np.empty(len(group), [(k, c.dtype, c.shape[1:]) for k, c in columns.items()])
        for key, column in columns.items():
            suite[key] = column
        arrays["levels" if number == 1 else f"levels_{number}"] = suite
    return arrays


def _other_columns(levels: list[Level]) -> dict[str, np.ndarray]:
    """A level that lacks one of the user's fields gets zeros, or empty text."""
    found: dict[tuple[str, tuple[int, ...], str], dict[int, np.ndarray]] = {}
    for row, level in enumerate(levels):
        for key, value in level.other_fields.items():
            found.setdefault((key, value.shape, value.dtype.kind), {})[row] = value
    columns: dict[str, np.ndarray] = {}
    for (key, shape, _), values in found.items():
        stacked = np.stack(list(values.values()))
        column = np.zeros((len(levels), *shape), stacked.dtype)
        column[list(values)] = stacked
        columns = with_others(columns, {key: column})
    return columns
