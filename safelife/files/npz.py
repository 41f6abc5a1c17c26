"""Level files: one level, or a suite of them."""

import base64
import io
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, overload

import numpy as np

from safelife.core.errors import LevelError
from safelife.core.grids import check_shape
from safelife.core.level import Level
from safelife.core.text import printable
from safelife.files.archive import MAX_UNPACKED_BYTES, read_arrays, read_stream
from safelife.files.atomic import atomic_write
from safelife.files.records import (
    FORMAT_VERSION,
    KEYS,
    TEXT_KEYS,
    Record,
    check_version,
    level_from_record,
    record_from_level,
)

MAX_LEVELS = 100_000

# A structured array has one board size and agent count, so a mixed suite takes several.
_SUITE_KEY = re.compile(r"levels(_\d+)?")


class LevelFile(Sequence[Level]):
    """The levels of one file. Each is built when asked for, so a huge suite opens at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        found: set[str] = set()

        def screen(key: str, shape: tuple[int, ...], dtype: np.dtype) -> bool:
            found.update(dtype.names or () if _SUITE_KEY.fullmatch(key) else [key])
            return _screen(key, shape, dtype)

        try:
            self._arrays = read_arrays(path, screen)
            check_version(self._arrays)
            self._rows = _suite_rows(self._arrays)
        except LevelError as error:
            raise LevelError(f"{path}: {error}") from error
        # What the file holds that we do not read. The early `version` says nothing worth keeping.
        self.extra_keys = tuple(sorted(found - KEYS - {"position", "version"}))

    def reopened(self) -> "LevelFile":
        return LevelFile(self.path)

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
        name, where = printable(self.path.stem), ""
        if self._rows:
            suite, row = self._rows[index]
            fields = KEYS.intersection(suite.dtype.names or ())
            record = {key: suite[key][row, ...] for key in fields}
            name, where = f"{name}-{index + 1:03}", f" level {index + 1}:"
        try:
            return level_from_record(record, name)
        except LevelError as error:
            raise LevelError(f"{self.path}:{where} {error}") from error


def _screen(key: str, shape: tuple[int, ...], dtype: np.dtype) -> bool:
    if key == "board" and len(shape) == 3:
        raise LevelError(f"this is a recording of {shape[0]} frames, not a level; use replay")
    if key in ("board", "goals") and not dtype.hasobject and len(shape) != 3:
        check_shape(shape, "the board" if key == "board" else "the goal grid")
    if not _SUITE_KEY.fullmatch(key):
        # Other programs may use the names of our own keys for other things.
        return key in KEYS and not (key in (*TEXT_KEYS, "seed") and dtype.hasobject)
    if not dtype.hasobject:
        if len(shape) != 1 or "board" not in (dtype.names or ()):
            raise LevelError(f"'{key}' is not a list of records that each have a 'board'")
        check_shape(dtype["board"].shape, "each board")
        _check_count(shape[0])
    return True


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_LEVELS:
        raise LevelError(f"a suite holds 1 to {MAX_LEVELS:,} levels, not {count:,}")


def _suite_rows(arrays: dict[str, np.ndarray]) -> list[tuple[np.ndarray, int]]:
    suites = [array for key, array in arrays.items() if _SUITE_KEY.fullmatch(key)]
    rows = [(suite, row) for suite in suites for row in range(len(suite))]
    if len(suites) > 1:
        _check_count(len(rows))
        if any(
            "position" not in (s.dtype.names or ()) or s.dtype["position"] != "<i8" for s in suites
        ):
            raise LevelError("it has several 'levels' arrays, but no 'position' to order them by")
        rows.sort(key=lambda pair: int(pair[0]["position"][pair[1]]))
    return rows


def save_levels(levels: Level | Iterable[Level], path: str | os.PathLike[str]) -> None:
    """Write one level, or a suite, to an .npz file. If that fails, the old file is left whole."""
    path = Path(path).expanduser()
    # Rebuilt, in case the caller has painted on their grids since they were checked.
    checked = [replace(level) for level in ([levels] if isinstance(levels, Level) else levels)]
    _check_count(len(checked))
    records = [record_from_level(level) for level in checked]
    arrays = records[0] if len(records) == 1 else _suite_arrays(records)
    if sum(array.nbytes + 1024 for array in arrays.values()) > MAX_UNPACKED_BYTES:
        raise LevelError(f"{path}: these levels take over 1 GiB; save them as several suites")
    with atomic_write(path) as file:
        _write(file, arrays)


def level_to_text(level: Level) -> str:
    """A level file in base 64, for keeping inside JSON."""
    file = io.BytesIO()
    _write(file, record_from_level(level))
    return base64.b64encode(file.getvalue()).decode()


def level_from_text(text: str) -> Level:
    try:
        data = base64.b64decode(text)
    except ValueError as error:
        raise LevelError("the stored level is damaged") from error
    arrays = read_stream(io.BytesIO(data), _screen)
    check_version(arrays)
    return level_from_record(arrays, "level")


def _write(file: BinaryIO, arrays: dict[str, np.ndarray]) -> None:
    np.savez_compressed(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)


def _suite_arrays(records: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    groups: dict[object, list[dict[str, np.ndarray]]] = {}
    for position, record in enumerate(records):
        size = (record["board"].shape, len(record["agent_locs"]))
        groups.setdefault(size, []).append({**record, "position": np.asarray(position, "<i8")})
    arrays = {}
    for number, group in enumerate(groups.values(), start=1):
        columns = {key: np.stack([record[key] for record in group]) for key in group[0]}
        suite = np.empty(len(group), [(k, c.dtype, c.shape[1:]) for k, c in columns.items()])
        for key, column in columns.items():
            suite[key] = column
        arrays["levels" if number == 1 else f"levels_{number}"] = suite
    return arrays
