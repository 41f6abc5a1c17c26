"""The studio's state: a preset being tuned, and the gallery that it gives."""

import itertools
import time
from pathlib import Path

from safelife.generate.level import Generated
from safelife.playtest.report import Tally
from safelife.sources.series import nth_seed
from safelife.studio.gallery import Gallery
from safelife.studio.work import PresetWork
from safelife.support.newest import Newest

_WATCH_SECONDS = 0.2


class StudioState:
    def __init__(self, path: Path, seed: int, count: int, effort: float) -> None:
        self.work, self._effort = PresetWork(path), effort
        self.pinned: set[int] = set()
        self.selected = 0
        self.previous: Tally | None = None  # the figures from before the last change
        self._fresh_seeds = (nth_seed(seed, index) for index in itertools.count())
        self._watched_at = time.monotonic()
        seeds = list(itertools.islice(self._fresh_seeds, count))
        self.gallery = self._last_good = Gallery(self.work.preset, seeds, effort, 0)
        self.maker = Newest(Gallery.make, threads=2)
        self.maker.ask(self.gallery)

    @property
    def seed(self) -> int:
        return self.gallery.seeds[self.selected]

    def level(self, seed: int) -> Generated | None:
        """The last good one stays until its successor has come."""
        return self.gallery.levels.get(seed) or self._last_good.levels.get(seed)

    def toggle_pin(self) -> None:
        self.pinned ^= {self.seed}

    def reroll(self) -> None:
        self._restart(
            [s if s in self.pinned else next(self._fresh_seeds) for s in self.gallery.seeds]
        )

    def keep_up(self) -> bool:
        """Follow the file, and remake the gallery if need be. Returns whether the file changed."""
        reloaded = False
        if time.monotonic() - self._watched_at > _WATCH_SECONDS:
            self._watched_at, reloaded = time.monotonic(), self.work.follow_file()
        shown, tuned = self.gallery.preset, self.work.preset
        if shown is tuned or shown.values == tuned.values:  # as they are after a save
            self.gallery.preset = tuned
        else:
            self._restart(self.gallery.seeds)
        self.maker.ask(self.gallery)
        return reloaded

    def _restart(self, seeds: list[int]) -> None:
        if len(self.gallery.levels) == len(self.gallery.seeds):
            self._last_good = self.gallery
        # While a key is held, galleries come and go unfinished. The last whole one is kept.
        whole = len(self.gallery.figures) == len(self.gallery.seeds)
        if self.gallery.preset is not self.work.preset and whole:
            self.previous = self.gallery.tally
        self.gallery = Gallery(self.work.preset, seeds, self._effort, self.selected)
