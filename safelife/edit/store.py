"""The file behind a document."""

import errno
import os
from pathlib import Path

import numpy as np

from safelife.core.errors import LevelError
from safelife.core.grids import check_shape
from safelife.core.level import Level
from safelife.core.text import printable
from safelife.edit.document import Document
from safelife.files.lookup import Collection, is_built_in
from safelife.files.npz import save_levels

DEFAULT_SIZE = (15, 20)


def new_level(name: str, size: tuple[int, ...] = DEFAULT_SIZE) -> Level:
    check_shape(size, "the board")
    return Level(np.zeros(size, np.uint16), name=printable(name), min_performance=0.5)


class Store:
    """`path` is None for levels that can only be saved as a copy, such as built-in ones."""

    def __init__(self, path: Path | None, origin: str, extra_keys: tuple[str, ...] = ()) -> None:
        self.path, self.origin = path, origin
        self.extra_keys = extra_keys  # what the file holds that a save would not write back
        self._seen = self._stamp()

    @classmethod
    def for_file(cls, path: Path, extra_keys: tuple[str, ...] = ()) -> "Store":
        return cls(None if is_built_in(path) else path, str(path.resolve()), extra_keys)

    @property
    def changed_on_disk(self) -> bool:
        return self._stamp() not in (self._seen, None)

    def save(self, document: Document, path: Path) -> None:
        if is_built_in(path):
            raise LevelError("built-in levels are saved as a copy; choose another folder")
        # Renaming over it would succeed, but whoever made it read-only meant it.
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only", str(path))
        save_levels(document.levels, path)
        self.path, self.origin, self.extra_keys = path, str(path.resolve()), ()
        self._seen = self._stamp()
        document.mark_saved()

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat() if self.path else None
        except OSError:
            return None
        return (status.st_mtime_ns, status.st_size, status.st_ino) if status else None


def open_for_editing(collection: Collection, index: int) -> tuple[Document, Store]:
    """The whole file that a level is in."""
    found = collection.file_of(index)
    if not found:
        level = collection[index]
        return Document([level]), Store(None, f"{collection.source} {level.seed}")
    file, inner = found
    file = file.reopened()
    return Document(list(file), min(inner, len(file) - 1)), Store.for_file(
        file.path, file.extra_keys
    )
