"""Reading arrays from an .npz file that may be damaged, huge or hostile."""

import lzma
import math
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy

from safelife.support.errors import LevelError, SafeLifeError

MAX_UNPACKED_BYTES = 2**30

# Sees a key, its declared shape and its type before anything is unpacked. Says whether to read it.
ArrayFilter = Callable[[str, tuple[int, ...], np.dtype], bool]

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    tokenize.TokenError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def read_arrays(path: Path, wanted: ArrayFilter) -> dict[str, np.ndarray]:
    """The wanted arrays. Nothing is unpickled."""
    try:
        if not path.is_file():
            raise LevelError("not a regular file" if path.exists() else "no such file")
        file = path.open("rb")
    except OSError as error:
        raise LevelError(str(error.strerror).lower()) from error
    with file:
        return read_stream(file, wanted)


def read_stream(file: BinaryIO, wanted: ArrayFilter) -> dict[str, np.ndarray]:
    start = file.read(2)
    if start != b"PK":
        other = "not an .npz (zip) file; a text level's name ends in .safelife"
        raise LevelError(other if start else "the file is empty")
    try:
        with zipfile.ZipFile(file) as archive:
            return _read_arrays(archive, wanted)
    except SafeLifeError:
        raise
    except _DAMAGE as error:
        raise LevelError(f"the file is damaged or cut short ({error})") from error


def read_members(path: Path, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """Members of a file that `read_arrays` has accepted, unread, by their full names."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist() if wanted(name)}
    except _DAMAGE as error:
        raise LevelError(f"{path}: the file is damaged or cut short ({error})") from error


def write_archive(file: BinaryIO, members: Mapping[str, np.ndarray | bytes]) -> None:
    """As `np.savez_compressed` writes arrays. Bytes go in as they are."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members.items():
            with archive.open(name, "w", force_zip64=True) as stream:
                if isinstance(value, bytes):
                    stream.write(value)
                else:
                    npy.write_array(stream, value, allow_pickle=False)


def read_array(stream: IO[bytes], key: str) -> np.ndarray:
    """From an .npy file."""
    try:
        return _read_data(stream, key, *_read_header(stream))
    except SafeLifeError:
        raise
    except _DAMAGE as error:
        raise LevelError(f"this data is damaged ({error})") from error


def _read_arrays(archive: zipfile.ZipFile, wanted: ArrayFilter) -> dict[str, np.ndarray]:
    _check_size(sum(member.file_size for member in archive.infolist()))
    arrays = {}
    for member in archive.infolist():
        key = member.filename.removesuffix(".npy")
        if key == member.filename:
            continue
        with archive.open(member) as stream:
            shape, by_columns, dtype = _read_header(stream)
            if wanted(key, shape, dtype):
                arrays[key] = _read_data(stream, key, shape, by_columns, dtype)
    return arrays


def _read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    old = npy.read_magic(stream) == (1, 0)
    return (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)


def _read_data(
    stream: IO[bytes], key: str, shape: tuple[int, ...], by_columns: bool, dtype: np.dtype
) -> np.ndarray:
    if dtype.hasobject:
        raise LevelError(f"'{key}' holds pickled Python objects, which are never loaded")
    _check_size(math.prod(shape) * max(dtype.itemsize, 1))
    data = stream.read(MAX_UNPACKED_BYTES)
    if min(shape, default=0) < 0 or len(data) < math.prod(shape) * dtype.itemsize:
        raise LevelError(f"'{key}' is cut short")
    return np.ndarray(shape, dtype, data, order="F" if by_columns else "C")


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LevelError(f"it would unpack to {size / 2**30:,.1f} GiB; the limit is 1 GiB")
