"""The studio's state: a preset file, changes to it, and the gallery that they give."""

import itertools
import time
from pathlib import Path
from typing import Any

from safelife.core.errors import FAULTS, describe_error
from safelife.generate.level import Generated
from safelife.generate.preset import preset_files
from safelife.generate.series import nth_seed
from safelife.generate.tuning import Changes, Route, Tuning
from safelife.ui.studio.gallery import Gallery

_WATCH_SECONDS = 0.2


class Bench:
    def __init__(self, path: Path, seed: int, count: int, effort: float) -> None:
        self.tuning, self._effort = Tuning(path), effort
        self.changes: Changes = {}
        self.pinned: set[int] = set()
        self.selected = 0
        self.file_problem = ""
        self._fresh_seeds = (nth_seed(seed, index) for index in itertools.count())
        self._undo: list[Changes] = []
        self._redo: list[Changes] = []
        self._contents, self._watched_at = self._read(), time.monotonic()
        self.preset = self.tuning.preset({})
        self.parameters = self.tuning.parameters({}, self.preset)
        seeds = list(itertools.islice(self._fresh_seeds, count))
        self.gallery = self._last_good = Gallery(self.preset, seeds, effort)

    @property
    def seed(self) -> int:
        return self.gallery.seeds[self.selected]

    @property
    def dirty(self) -> bool:
        return self.tuning.changed(self.changes) != self.tuning.data

    def level(self, seed: int) -> Generated | None:
        """The last good one stays until its successor has come."""
        return self.gallery.levels.get(seed) or self._last_good.levels.get(seed)

    def set(self, route: Route, value: Any) -> None:
        before = self.changes
        self._apply(self.tuning, {**before, route: value})
        self._undo.append(before)
        self._redo.clear()

    def step_history(self, back: bool) -> bool:
        source, other = (self._undo, self._redo) if back else (self._redo, self._undo)
        if not source:
            return False
        before = self.changes
        self._apply(self.tuning, source[-1])
        source.pop()
        other.append(before)
        return True

    def reroll(self) -> None:
        self._restart(
            [s if s in self.pinned else next(self._fresh_seeds) for s in self.gallery.seeds]
        )

    def saved_to(self, path: Path) -> None:
        self._apply(Tuning(path), {})
        self._contents, self.file_problem = self._read(), ""
        self._undo, self._redo = [], []

    def watch_file(self) -> bool:
        """Reload it if another editor has saved it. Unsaved tuning stays on top."""
        if time.monotonic() - self._watched_at < _WATCH_SECONDS:
            return False
        before, self._contents, self._watched_at = self._contents, self._read(), time.monotonic()
        if before == self._contents:
            return False
        try:
            self._apply(Tuning(self.tuning.path), self.changes)
            self.file_problem = ""
        except FAULTS as error:
            self.file_problem = describe_error(error).replace(f"{self.tuning.path.parent}/", "")
        return True

    def _read(self) -> list[tuple[int, int]]:
        try:
            return [
                (p.stat().st_mtime_ns, p.stat().st_size) for p in preset_files(self.tuning.path)
            ]
        except OSError:
            return []

    def _apply(self, tuning: Tuning, changes: Changes) -> None:
        """Raises, with nothing changed, if the values are not valid."""
        preset = tuning.preset(changes)
        self.tuning, self.changes, self.preset = tuning, changes, preset
        self.parameters = tuning.parameters(changes, preset)
        self._restart(self.gallery.seeds)

    def _restart(self, seeds: list[int]) -> None:
        self.gallery.stale = True
        if len(self.gallery.levels) == len(self.gallery.seeds):
            self._last_good = self.gallery
        self.gallery = Gallery(self.preset, seeds, self._effort, self.selected)
