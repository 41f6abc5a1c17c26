"""A document's levels. Each is built when it is first wanted, so a huge suite opens at once."""

from collections.abc import Sequence
from typing import Any

from safelife.core.level import Level


class LevelEntry:
    """One level of a source, such as a file."""

    __slots__ = ("_index", "_source", "built")

    def __init__(self, source: Sequence[Level], index: int = 0) -> None:
        self._source, self._index = source, index
        self.built = source[index] if isinstance(source, list) else None

    @property
    def level(self) -> Level:
        self.built = self.built or self._source[self._index]
        return self.built


def entries_of(source: Sequence[Level]) -> list[LevelEntry]:
    return [LevelEntry(source, index) for index in range(len(source))]


class Levels(Sequence[Level]):
    """Reads a list of entries as their levels."""

    def __init__(self, entries: list[LevelEntry]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        found = self._entries[index]
        return [each.level for each in found] if isinstance(found, list) else found.level
