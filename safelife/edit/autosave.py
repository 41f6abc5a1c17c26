"""Unsaved edits, kept in the data folder in case the editor dies."""

import contextlib
import hashlib
import threading
import time
import uuid
from pathlib import Path

from filelock import FileLock

from safelife.core.errors import FAULTS, describe_error
from safelife.edit.document import Document
from safelife.files.npz import save_levels
from safelife.files.progress import data_folder

_DELAY_SECONDS = 1.0


class Autosave:
    """Each editor has its own file, and holds a lock that shows it to be alive."""

    def __init__(self, origin: str) -> None:
        self.problem = ""
        self._folder = data_folder() / "autosave"
        self._prefix = hashlib.sha256(origin.encode(errors="replace")).hexdigest()[:16]
        self.path = self._folder / f"{self._prefix}-{uuid.uuid4().hex[:8]}.npz"
        self._lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        self._written = 0
        self._due: float | None = None
        self._writer: threading.Thread | None = None

    def abandoned(self) -> list[Path]:
        """What dead editors of the same file left, newest first."""
        found = []
        for path in self._folder.glob(f"{self._prefix}-*.npz"):
            with contextlib.suppress(OSError), FileLock(path.with_suffix(".lock"), timeout=0):
                found.append((path.stat().st_mtime, path))
        return [path for _, path in sorted(found, reverse=True)]

    def keep_up(self, document: Document) -> None:
        """Call often. Writes on another thread, a moment after a change."""
        if self._written == document.revision or (self._writer and self._writer.is_alive()):
            return
        self._due = self._due or time.monotonic() + _DELAY_SECONDS
        if time.monotonic() >= self._due:
            self._start(document)

    def flush(self, document: Document) -> None:
        self._wait()
        self._start(document)
        self._wait()

    def discard(self) -> None:
        self._wait()
        self._lock.release(force=True)
        remove_autosave(self.path)

    def _start(self, document: Document) -> None:
        self._written, self._due = document.revision, None
        if document.dirty:
            self._writer = threading.Thread(target=self._write, args=(list(document.levels),))
            self._writer.start()
        else:
            self.discard()

    def _wait(self) -> None:
        if self._writer:
            self._writer.join()

    def _write(self, levels: list) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=1)
            save_levels(levels, self.path)
            self.problem = ""
        except FAULTS as error:
            self.problem = f"Autosave failed: {describe_error(error)}"


def remove_autosave(path: Path) -> None:
    for each in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            each.unlink()
