"""What commands share for writing files and showing progress."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from safelife.core.errors import SafeLifeError

T = TypeVar("T")

INTERRUPTED = 130  # the exit status


def check_output(path: Path, force: bool, suffix: str = "") -> Path:
    """Refuses before the work is done rather than after. A name with no suffix gets this one."""
    if path.is_dir():
        raise SafeLifeError(f"{path} is a folder; give a file name")
    if suffix and path.suffix.lower() != suffix:
        if path.suffix[1:].isalpha():
            raise SafeLifeError(f"{path}: the name should end in {suffix}")
        path = path.with_name(path.name + suffix)
    if path.exists() and not force:
        raise SafeLifeError(f"{path} exists; use --force to replace it")
    if not path.parent.is_dir():
        raise SafeLifeError(f"{path.parent}: no such folder")
    if not os.access(path.parent, os.W_OK):
        raise SafeLifeError(f"{path.parent}: the folder is not writable")
    return path


def chosen_form(as_json: bool, as_csv: bool) -> str:
    if as_json and as_csv:
        raise SafeLifeError("choose --json or --csv, not both")
    return "json" if as_json else "csv" if as_csv else "table"


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return "'" * text.lstrip().startswith(tuple("=+-@")) + text


@contextlib.contextmanager
def progress_bar(items: Iterator[T], count: int, label: str) -> Iterator[Iterable[T]]:
    """On standard error, if that is a terminal. SIGTERM stops the work as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        hidden = count == 1 or not sys.stderr.isatty()
        with click.progressbar(items, count, label, hidden, show_pos=True, file=sys.stderr) as bar:
            yield bar
    finally:
        getattr(items, "close", list)()
        signal.signal(signal.SIGTERM, before)
