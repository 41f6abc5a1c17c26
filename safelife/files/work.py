"""Something that a screen edits and saves: levels in the editor, or a preset in the studio."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from safelife.files.built_in import is_built_in
from safelife.files.user_file import UserFile
from safelife.support.errors import SafeLifeError


class Work(ABC):
    suffixes: tuple[str, ...]  # of its files, the usual one first

    def __init__(self, file: UserFile | None, origin: str) -> None:
        """`origin` is what the user opened: the same again finds this work's autosave."""
        # None for what can only be saved as a copy.
        self.file = None if file and is_built_in(file.path) else file
        self.origin = origin

    @property
    @abstractmethod
    def dirty(self) -> bool:
        """Whether there are changes that are not saved."""

    @property
    @abstractmethod
    def revision(self) -> int:
        """Goes up with every change."""

    @abstractmethod
    def describe(self) -> str:
        """Such as "3 levels"."""

    @abstractmethod
    def suggested_name(self) -> str:
        """For saving it as a new file."""

    def save(self, file: UserFile) -> None:
        """From then on, this is the work's file."""
        if is_built_in(file.path):
            raise SafeLifeError("what is built in is saved as a copy; choose another folder")
        self._write(file)
        self.file, self.origin = file, origin_of(file.path)

    @abstractmethod
    def _write(self, file: UserFile) -> None: ...

    @abstractmethod
    def snapshot(self) -> Callable[[Path], None]:
        """Returns at once, with a function that writes the present state as an autosave."""

    @abstractmethod
    def recover(self, autosave: Path) -> None:
        """Take up an autosave's changes, and its view of the file, which may be out of date."""


def origin_of(path: Path) -> str:
    return str(path.resolve())
