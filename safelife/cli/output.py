"""What commands share for writing files and tables."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from safelife.files.atomic import check_writable
from safelife.files.user_file import ChangedOnDisk, UserFile
from safelife.support.errors import SafeLifeError


def open_output(path: Path, force: bool, *suffixes: str) -> UserFile:
    """Refuses before the work is done rather than after. A name with no suffix gets the first."""
    if path.is_dir():
        raise SafeLifeError(f"{path} is a folder; give a file name")
    if path.suffix.lower() not in suffixes:
        if path.suffix[1:].isalpha():
            raise SafeLifeError(f"{path}: the name should end in {' or '.join(suffixes)}")
        path = path.with_name(path.name + suffixes[0])
    file = UserFile(path)
    if path.exists() and not force:
        raise SafeLifeError(f"{path} exists; use --force to replace it")
    if not path.parent.is_dir():
        raise SafeLifeError(f"{path.parent}: no such folder")
    if not os.access(path.parent, os.W_OK):
        raise SafeLifeError(f"{path.parent}: the folder is not writable")
    check_writable(path)
    return file


def write_output(file: UserFile, write: Callable[[BinaryIO], object]) -> None:
    """If someone else has written the file meanwhile, theirs stays and ours goes beside it."""
    made = io.BytesIO()
    write(made)
    try:
        with file.writing() as stream:
            stream.write(made.getbuffer())
    except ChangedOnDisk as error:
        other = file.beside("new")
        with other.writing() as stream:
            stream.write(made.getbuffer())
        raise SafeLifeError(f"{error}, and was left alone. The result is in {other.path}") from None


def chosen_form(as_json: bool, as_csv: bool) -> str:
    if as_json and as_csv:
        raise SafeLifeError("choose --json or --csv, not both")
    return "json" if as_json else "csv" if as_csv else "table"


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
