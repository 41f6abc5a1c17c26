"""The levels being edited, and the file behind them."""

import io
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from safelife.core.grids import check_shape
from safelife.core.level import Level
from safelife.edit.document import Document
from safelife.edit.entries import LevelEntry, Levels, entries_of
from safelife.files.atomic import atomic_write
from safelife.files.built_in import LEVEL_SUFFIXES
from safelife.files.levels import LevelFile, open_level_file, write_levels
from safelife.files.npz import Members, NpzFile
from safelife.files.user_file import UserFile
from safelife.files.work import Work, origin_of
from safelife.sources.collection import Collection
from safelife.support.errors import LevelError
from safelife.support.text import counted, printable

DEFAULT_SIZE = (15, 20)
_CHECKED_AT_ONCE = 1000
_NOTES, _NOTES_VERSION = "autosave.json", 1


def new_level(name: str, size: tuple[int, ...] = DEFAULT_SIZE) -> Level:
    check_shape(size, "the board")
    return Level(np.zeros(size, np.uint16), name=printable(name), min_performance=0.5)


class LevelWork(Work):
    """An autosave holds only the levels that differ from the file, and a copy of the file's bytes.

    Packing a whole large suite would take many seconds, at every change.
    """

    suffixes = LEVEL_SUFFIXES

    def __init__(self, levels: Sequence[Level], file: UserFile | None, origin: str) -> None:
        super().__init__(file, origin)
        self.document = Document(levels)
        self._others: Members = {}
        self._base_bytes = b""
        self._base: list[LevelEntry] = []

    @classmethod
    def of_file(cls, path: Path) -> LevelWork:
        return cls.of_levels(UserFile(path), open_level_file(path))

    @classmethod
    def of_levels(cls, file: UserFile, levels: LevelFile) -> LevelWork:
        """`levels` were read from the file after it was seen."""
        work = cls(levels, file, origin_of(file.path))
        work.document.levels[:_CHECKED_AT_ONCE]  # so that damage shows before any work is put in
        work._base_bytes, work._base = file.read(), list(work.document.entries)
        work._others = levels.other_members()
        work._others.pop(_NOTES, None)
        return work

    @property
    def dirty(self) -> bool:
        return self.document.dirty

    @property
    def revision(self) -> int:
        return self.document.revision

    def describe(self) -> str:
        return counted(len(self.document.levels), "level")

    def suggested_name(self) -> str:
        levels = self.document.levels
        name = levels[0].name if len(levels) == 1 else Path(self.origin).stem
        return str(self.file.path) if self.file else f"{Path(name).name}.npz"

    def _write(self, file: UserFile) -> None:
        packed = io.BytesIO()
        write_levels(packed, file.path, self.document.levels, self._others)
        with file.writing() as stream:
            stream.write(packed.getbuffer())
        self._base_bytes, self._base = packed.getvalue(), list(self.document.entries)
        self.document.mark_saved()

    def snapshot(self) -> Callable[[Path], None]:
        entries, in_view = list(self.document.entries), self.document.entries[self.document.index]
        base_bytes, base = self._base_bytes, self._base
        notes = {"version": _NOTES_VERSION, "stamp": self.file.seen if self.file else ""}

        def write(path: Path) -> None:
            # The level in view is always written, as a level file cannot be empty.
            places = {entry: i for i, entry in enumerate(base) if entry is not in_view}
            order = [places.get(entry) for entry in entries]
            changed = Levels([e for e, at in zip(entries, order, strict=True) if at is None])
            if len(changed) < len(entries) and not path.with_suffix(".base").exists():
                with atomic_write(path.with_suffix(".base")) as stream:
                    stream.write(base_bytes)
            with atomic_write(path) as stream:
                write_levels(
                    stream, path, changed, {_NOTES: json.dumps(notes | {"order": order}).encode()}
                )

        return write

    def recover(self, autosave: Path) -> None:
        changed = NpzFile(autosave)
        try:
            # With no notes it holds every level, and nothing is known of the file that it saw.
            notes = json.loads(changed.other_members().get(_NOTES, "{}"))
            if notes.get("version", 1) > _NOTES_VERSION:
                raise LevelError("these changes need a newer SafeLife; please upgrade")
            order, own = (
                notes.get("order", [None] * len(changed)),
                (LevelEntry([level]) for level in changed),
            )
            base_bytes, base = self._base_bytes, self._base
            copy = autosave.with_suffix(".base")
            if copy.exists() and (base_bytes := copy.read_bytes()) != self._base_bytes:
                base = entries_of(open_level_file(copy, Path(self.origin)))
            entries = [next(own) if at is None else base[at] for at in order]
        except (json.JSONDecodeError, IndexError, StopIteration) as error:
            raise LevelError(f"{autosave} is damaged") from error
        self.document.splice_entries(0, len(self.document.entries), entries, self.document.index)
        self._base_bytes, self._base = base_bytes, base
        if self.file:
            self.file.seen = notes.get("stamp", "")


def open_for_editing(collection: Collection, index: int, seen: UserFile | None = None) -> LevelWork:
    """The whole file that a level is in. It is read again, unless it was `seen` just before."""
    found = collection.file_of(index)
    if not found:
        return LevelWork([collection[index]], None, collection.source or collection.title)
    path = found[0].path
    work = (
        LevelWork.of_levels(seen, found[0])
        if seen and seen.path == path
        else LevelWork.of_file(path)
    )
    work.document.index = min(found[1], len(work.document.levels) - 1)
    return work
