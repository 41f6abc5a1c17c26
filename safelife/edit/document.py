"""The levels being edited, with unlimited undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from safelife.core.level import Agent, Level
from safelife.edit.entries import LevelEntry, Levels, entries_of
from safelife.support.errors import LevelError

Warp = Callable[[Level], Level]
_GRIDS = ("board", "goals")


@dataclass(frozen=True, eq=False)
class _Step:
    """Each half changes the list of entries and returns the index to look at."""

    do: Callable[[list[LevelEntry]], int]
    undo: Callable[[list[LevelEntry]], int]


class _Patch:
    """Only what differs between two levels of one size, so that history grows with the edits."""

    def __init__(self, old: Level, new: Level) -> None:
        self.cells = {}
        for name in _GRIDS:
            places = np.flatnonzero(getattr(old, name) != getattr(new, name)).astype(np.uint32)
            if places.size:
                self.cells[name] = (places, getattr(new, name).take(places))
        others = (field.name for field in fields(Level) if field.name not in _GRIDS)
        self.values = {
            n: getattr(new, n) for n in others if not _same(getattr(old, n), getattr(new, n))
        }

    def __call__(self, level: Level) -> Level:
        grids = {name: getattr(level, name).copy() for name in self.cells}
        for name, (places, values) in self.cells.items():
            grids[name].put(places, values)
        return replace(level, **grids, **self.values)


def _same(old: Any, new: Any) -> bool:
    if not (isinstance(old, tuple) and old and isinstance(old[0], Agent)):
        return old is new or bool(old == new)
    return len(old) == len(new) and all(map(Agent.same_as, old, new, strict=True))


class Document:
    def __init__(self, levels: Sequence[Level], index: int = 0) -> None:
        self.entries, self.index = entries_of(levels), index
        self.levels = Levels(self.entries)
        self.revision = 0  # goes up with every change, undo included
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._saved_at: _Step | None = None

    @property
    def level(self) -> Level:
        return self.levels[self.index]

    @property
    def dirty(self) -> bool:
        return self._saved_at is not (self._done[-1] if self._done else None)

    def mark_saved(self) -> None:
        self._saved_at = self._done[-1] if self._done else None

    def edit(self, new: Level, warp: Warp = lambda x: x, unwarp: Warp = lambda x: x) -> bool:
        """Replace the current level. Returns whether that changed anything.

        An edit that moves every cell gives `warp` and its inverse, and only the rest is stored.
        """
        old, index = self.level, self.index
        warped = warp(old)
        forward, backward = _Patch(warped, new), _Patch(unwarp(new), old)
        if warped is old and not (forward.cells or forward.values):
            return False

        def changer(move: Warp, patch: _Patch) -> Callable[[list[LevelEntry]], int]:
            def change(entries: list[LevelEntry]) -> int:
                entries[index] = LevelEntry([patch(move(entries[index].level))])
                return index

            return change

        self._take(_Step(changer(warp, forward), changer(unwarp, backward)))
        return True

    def splice(self, start: int, count: int, new: list[Level], look_at: int | None = None) -> None:
        """Replace `count` levels from `start`: to add, delete, reorder or recover."""
        self.splice_entries(start, count, entries_of(new), look_at)

    def splice_entries(
        self, start: int, count: int, new: list[LevelEntry], look_at: int | None
    ) -> None:
        old, was_at = self.entries[start : start + count], self.index
        if len(old) == len(self.entries) and not new:
            raise LevelError("a file needs at least one level")

        def do(entries: list[LevelEntry]) -> int:
            entries[start : start + len(old)] = new
            return min(start if look_at is None else look_at, len(entries) - 1)

        def undo(entries: list[LevelEntry]) -> int:
            entries[start : start + len(new)] = old
            return was_at

        self._take(_Step(do, undo))

    def step_history(self, back: bool) -> bool:
        """Undo or redo. Returns whether there was anything to."""
        source, other = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            return False
        other.append(step := source.pop())
        self._apply(step.undo if back else step.do)
        return True

    def _take(self, step: _Step) -> None:
        self._apply(step.do)
        self._done.append(step)
        self._undone.clear()

    def _apply(self, change: Callable[[list[LevelEntry]], int]) -> None:
        self.index = change(self.entries)
        self.revision += 1
