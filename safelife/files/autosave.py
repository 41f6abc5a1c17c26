"""Unsaved work, kept in the data folder in case the program dies."""

import contextlib
import hashlib
import threading
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from safelife.files.progress import data_folder
from safelife.files.work import Work
from safelife.support.errors import FAULTS, describe_error

_DELAY_SECONDS = 1.0


class Autosave:
    """Each screen has its own file, and holds a lock that shows it to be alive.

    An autosave may keep more files beside its own, with the same stem.
    """

    def __init__(self, work: Work) -> None:
        self.problem = ""
        self._work, self._folder = work, data_folder() / "autosave"
        self._written: int | None = None
        self._due: float | None = None
        self._writer: threading.Thread | None = None
        self._recovered: list[Path] = []  # removed once our own file holds the same
        self._take_new_name()

    def abandoned(self) -> list[Path]:
        """What dead screens left of the same work, newest first."""
        found = []
        for path in self._folder.glob(f"{self._prefix}-*{self.path.suffix}"):
            with contextlib.suppress(OSError), FileLock(path.with_suffix(".lock"), timeout=0):
                found.append((path.stat().st_mtime, path))
        return [path for _, path in sorted(found, reverse=True)]

    def recover(self, path: Path) -> None:
        self._work.recover(path)
        self._recovered.append(path)

    def keep_up(self) -> None:
        """Call often. Writes on another thread, a moment after a change."""
        if self._written == self._work.revision or (self._writer and self._writer.is_alive()):
            return
        if not self._work.dirty:
            self._written, self._due = self._work.revision, None
            if self._writer:
                self.discard()
            return
        self._due = self._due or time.monotonic() + _DELAY_SECONDS
        if time.monotonic() >= self._due:
            self._start()

    def flush(self) -> None:
        """For when the program is being stopped: returns once the latest state is on disk."""
        if self._writer:
            self._writer.join()
        if self.problem or self._written != self._work.revision:
            self._start().join()

    def discard(self) -> None:
        """Does not wait for a write that is under way, which then finds itself unwanted."""
        old, lock, self._writer = self.path, self._lock, None
        self._take_new_name()
        lock.release(force=True)
        for path in (old, *self._recovered):
            remove_autosave(path)
        self._recovered, self.problem = [], ""

    def _take_new_name(self) -> None:
        self._prefix = hashlib.sha256(self._work.origin.encode(errors="replace")).hexdigest()[:16]
        self.path = self._folder / f"{self._prefix}-{uuid.uuid4().hex[:8]}{self._work.suffixes[0]}"
        self._lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)

    def _start(self) -> threading.Thread:
        self._written, self._due = self._work.revision, None
        arguments = (self._work.snapshot(), self.path, self._lock, list(self._recovered))
        self._writer = threading.Thread(target=self._write, args=arguments, daemon=True)
        self._writer.start()
        return self._writer

    def _write(
        self, write: Callable[[Path], None], path: Path, lock: FileLock, outdated: list[Path]
    ) -> None:
        problem = ""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=1)
            write(path)
            for each in outdated:
                remove_autosave(each)
        except FAULTS as error:
            problem = f"Autosave failed: {describe_error(error)}"
        if path == self.path:
            self.problem = problem
        else:
            remove_autosave(path)


def remove_autosave(path: Path) -> None:
    """With its lock, its drafts and whatever it kept beside it."""
    for each in (path, *path.parent.glob(f"*{path.stem}.*")):
        with contextlib.suppress(OSError):
            each.unlink()
