"""A preset being tuned, and the file behind it."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from safelife.files.atomic import atomic_write
from safelife.files.built_in import PRESET_SUFFIXES
from safelife.files.user_file import UserFile
from safelife.files.work import Work, origin_of
from safelife.presets.merging import Conflict, merged
from safelife.presets.preset import overlaid, preset_files, stock_path
from safelife.presets.tuning import (
    Data,
    KeyPath,
    Tuning,
    differences,
    merged_data,
    value_at,
    with_value,
)
from safelife.presets.writer import edited_text, new_text
from safelife.support.errors import FAULTS, PresetError, describe_error

_NOTES, _NOTES_VERSION = "_autosave", 1


class PresetWork(Work):
    """`data` is the preset as tuned. It follows the file when another editor saves that."""

    suffixes = PRESET_SUFFIXES

    def __init__(self, path: Path) -> None:
        super().__init__(UserFile(path), origin_of(path))
        self.problem = ""  # why the file as it is now has not been taken up
        self._looked_at = self._stamps(path)
        self.tuning = Tuning(path)
        self._base = self.tuning.data  # what the tuning was made on
        self._undo: list[Data] = []
        self._redo: list[Data] = []
        self._revision = 0
        self._take(self.tuning, self._base)

    @property
    def dirty(self) -> bool:
        return self.data != self._base

    @property
    def revision(self) -> int:
        return self._revision

    def is_tuned(self, route: KeyPath) -> bool:
        return bool(value_at(self.data, route) != value_at(self._base, route))

    def describe(self) -> str:
        return "the preset"

    def suggested_name(self) -> str:
        return f"{self.preset.name}-tuned.yaml"

    def set(self, route: KeyPath, value: Any) -> None:
        self.change_to(with_value(self.data, route, value))

    def step_history(self, back: bool) -> bool:
        source, other = (self._undo, self._redo) if back else (self._redo, self._undo)
        if not source:
            return False
        before = self.data
        self._take(self.tuning, source[-1])
        source.pop()
        other.append(before)
        return True

    def follow_file(self) -> bool:
        """Take up the file if it has changed, with the tuning on top. Returns whether it looked."""
        path = self.tuning.path
        if (stamps := self._stamps(path)) == self._looked_at:
            return False
        self._looked_at = stamps
        try:
            tuning = Tuning(path)
            self._take(tuning, merged(self._base, self.data, tuning.data))
        except Conflict as conflict:
            self.problem = (
                f"{path.name} has changed on disk, where you have tuned {conflict}. "
                "Undo that with z to load the file, or save to choose between them."
            )
        except FAULTS as error:
            self.problem = describe_error(error).replace(f"{path.parent}/", "")
        else:
            self._undo, self._redo = (self._carried(h, tuning) for h in (self._undo, self._redo))
            self._base, self._looked_at, self.problem = tuning.data, stamps, ""
            if self.file:
                self.file.seen = stamps[-1]
        return True

    def _write(self, file: UserFile) -> None:
        if file is self.file and self._is_readable(file.path):
            text = edited_text(self.data, file.path)
        else:
            # Keys that start with an underscore are the user's own.
            own = {key: value for key, value in self.tuning.own.items() if key.startswith("_")}
            text = new_text(self.data, file.path, own)
        with file.writing() as stream:
            stream.write(text.encode())
        self._looked_at, self.problem = self._stamps(file.path), ""
        self.tuning = Tuning(file.path)
        # As the file spells it, which may differ from how it was typed.
        self._base = self.tuning.data
        self._take(self.tuning, self._base)

    def snapshot(self) -> Callable[[Path], None]:
        data, base, stamp = self.data, self._base, self.file.seen if self.file else ""

        def write(path: Path) -> None:
            before = differences(base, merged_data([stock_path()]))
            notes = {"version": _NOTES_VERSION, "stamp": stamp, "before": before}
            with atomic_write(path) as stream:
                stream.write(new_text(data, path, {_NOTES: notes}).encode())

        return write

    def recover(self, autosave: Path) -> None:
        kept = Tuning(autosave)
        notes = kept.own.get(_NOTES, {})
        if notes.get("version") != _NOTES_VERSION:
            raise PresetError(f"{autosave} is damaged, or needs a newer SafeLife")
        self._base = self.data = overlaid(merged_data([stock_path()]), notes["before"])
        self.change_to(kept.data)
        if self.file:
            self.file.seen = notes["stamp"]
        self._looked_at = []
        self.follow_file()

    def change_to(self, data: Data) -> None:
        before = self.data
        self._take(self.tuning, data)
        self._undo.append(before)
        self._redo.clear()

    def _take(self, tuning: Tuning, data: Data) -> None:
        """Raises, with nothing changed, if the values are not valid."""
        self.preset = tuning.preset(data)
        self.tuning, self.data = tuning, data
        self.parameters = tuning.parameters(data, self.preset)
        self._revision += 1
        if self.problem:
            self._looked_at = []  # the file may fit now

    def _carried(self, history: list[Data], tuning: Tuning) -> list[Data]:
        """Undo must not take back what the other editor did. Steps that clash with it go."""
        carried = []
        for data in history:
            with contextlib.suppress(Conflict):
                carried.append(merged(self._base, data, tuning.data))
        return carried

    @staticmethod
    def _stamps(path: Path) -> list[str]:
        return [UserFile(each).seen for each in preset_files(path)]

    @staticmethod
    def _is_readable(path: Path) -> bool:
        try:
            Tuning(path)
        except PresetError:
            return False
        return True
