"""Level files in either form. The file's name says which."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from safelife.core.level import Level
from safelife.files.built_in import TEXT_SUFFIX
from safelife.files.npz import Members, NpzFile, check_count, write_npz
from safelife.files.text_reader import TextFile
from safelife.files.text_writer import MAX_TEXT_BYTES, format_levels
from safelife.files.user_file import UserFile
from safelife.support.errors import LevelError

LevelFile = NpzFile | TextFile


def is_text(path: Path) -> bool:
    return path.suffix.lower() == TEXT_SUFFIX


def open_level_file(path: Path, known_as: Path | None = None) -> LevelFile:
    """A copy under another name is read as the file that it is `known_as`."""
    known_as = known_as or path
    return (TextFile if is_text(known_as) else NpzFile)(path, known_as.stem)


def save_levels(levels: Level | Iterable[Level], path: str | os.PathLike[str]) -> None:
    """Write a level or a suite, as text if the name ends in .safelife. A failure loses nothing."""
    with (file := UserFile(Path(path).expanduser())).writing() as stream:
        write_levels(stream, file.path, [levels] if isinstance(levels, Level) else levels)


def write_levels(
    stream: BinaryIO, path: Path, levels: Iterable[Level], others: Members | None = None
) -> None:
    """In the form for that path."""
    # Rebuilt, in case the caller has painted on their grids since they were checked.
    checked = [replace(level) for level in levels]
    check_count(len(checked))
    if is_text(path):
        if len(data := format_levels(checked, others or {}).encode()) > MAX_TEXT_BYTES:
            raise LevelError("these levels are too large for one text file; save them as .npz")
        stream.write(data)
    else:
        write_npz(stream, checked, others or {})
