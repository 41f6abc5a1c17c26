"""A user's file, as it was when we last saw it. Commands and screens write through this."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from safelife.files.atomic import atomic_write
from safelife.support.errors import SafeLifeError

_ABSENT = "absent"


class ChangedOnDisk(SafeLifeError):
    """Someone else has written the file since we saw it."""


class UserFile:
    """Make it before reading the file, so that no change in between is missed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seen = self.stamp()

    def stamp(self) -> str:
        """Differs for each version of the file."""
        try:
            status = self.path.stat()
        except OSError:
            return _ABSENT
        return f"{status.st_mtime_ns}-{status.st_size}-{status.st_ino}"

    @property
    def changed(self) -> bool:
        """Whether writing would replace something that we have not seen."""
        return self.stamp() not in (self.seen, _ABSENT)

    def accept_changes(self) -> None:
        """The user has agreed to replace whatever is there now."""
        self.seen = self.stamp()

    def read(self) -> bytes:
        data = self.path.read_bytes()
        self._check_unchanged()
        return data

    @contextlib.contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        """Refuses a file that has changed or is read-only. A failure leaves the old one whole."""
        self._check_unchanged()
        with atomic_write(self.path, self._check_unchanged) as stream:
            yield stream
        self.accept_changes()

    def beside(self, tag: str) -> UserFile:
        """A new file next to this one, such as `suite.tag.npz`."""
        tags = itertools.chain([tag], (f"{tag}-{number}" for number in itertools.count(2)))
        paths = (self.path.with_suffix(f".{each}{self.path.suffix}") for each in tags)
        return UserFile(next(path for path in paths if not path.exists()))

    def _check_unchanged(self) -> None:
        if self.changed:
            raise ChangedOnDisk(f"{self.path} has changed on disk")
