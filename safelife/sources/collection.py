"""The levels that one name stands for, and one level among them."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

from safelife.core.level import Level
from safelife.files.levels import LevelFile
from safelife.files.npz import Members
from safelife.support.errors import LevelError
from safelife.support.text import suggestion


class Collection:
    """In order. `source` finds them again from anywhere. An endless one has no `count`."""

    def __init__(self, source: str, title: str, files: Sequence[Sequence[Level]]) -> None:
        self.source, self.title, self._files = source, title, files
        self._ends = list(itertools.accumulate(len(file) for file in files))
        self.count = self._ends[-1] if files else None

    @staticmethod
    def of_one(level: Level) -> Collection:
        """For a level that no file holds."""
        return Collection("", level.name, [[level]])

    @property
    def endless(self) -> bool:
        return self.count is None

    @property
    def generated(self) -> bool:
        """Whether its levels are made when they are wanted, and are in no file."""
        return not self._files

    def has(self, index: int) -> bool:
        return index >= 0 and (self.count is None or index < self.count)

    def __getitem__(self, index: int) -> Level:
        which = bisect.bisect_right(self._ends, index)
        return self._files[which][index - self._ends[which]]

    def __iter__(self) -> Iterator[Level]:
        return map(self.__getitem__, itertools.takewhile(self.has, itertools.count()))

    def file_of(self, index: int) -> tuple[LevelFile, int] | None:
        """The file that holds a level, and the level's index in it."""
        which = bisect.bisect_right(self._ends, index)
        if not self._files or not isinstance(file := self._files[which], LevelFile):
            return None
        return file, index - self._ends[which] + len(file)

    def other_members(self) -> Members:
        """What else its file holds, if it is one file."""
        found = self.file_of(0) if len(self._files) == 1 else None
        return found[0].other_members() if found else {}

    def prepare(self, index: int) -> bool:
        """Start on a level that takes time to make. Returns whether it can be had at once."""
        return True

    def game_seed(self, index: int, seed: int | None) -> int:
        """The seed to play a level with, given the one that the user asked for."""
        return seed or 0

    def position_of(self, index: int) -> str:
        """Where a level stands, for a heading."""
        return f"{index + 1}/{self.count}" if self.has(1) else ""

    def select(self, choice: str | None) -> list[Level]:
        """The chosen level, or else all of them; of an endless collection, the first."""
        return list(self) if choice is None and not self.endless else [self[self.index_of(choice)]]

    def index_of(self, choice: str | None) -> int:
        """The level with this number (from 1), name or title. With no choice, the first."""
        if choice is None:
            return 0
        choice = choice.strip()
        number = int(choice) if re.fullmatch(r"-?\d{1,18}", choice) else None
        if number is not None and self.has(number - 1):
            return number - 1
        names: dict[str, int] = {}
        for index, level in enumerate(self):
            if level.name == choice.removesuffix(".npz"):
                return index
            names.setdefault(level.name, index)
            names.setdefault(level.title or level.name, index)
        for name, index in names.items():
            if name.casefold() == choice.removesuffix(".npz").casefold():
                return index
        if number is not None:
            raise LevelError(f"{self.title} has levels 1 to {self.count}, not {number}")
        raise LevelError(f"{self.title} has no level '{choice}'.{suggestion(choice, names)}")
