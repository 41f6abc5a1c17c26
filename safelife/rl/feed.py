"""Where an environment's next level comes from."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from safelife.core.errors import LevelError, SafeLifeError
from safelife.core.level import Level
from safelife.core.workers import worker_pool
from safelife.files.lookup import Collection
from safelife.generate.level import generate
from safelife.generate.preset import Preset, load_preset
from safelife.generate.series import Endless, nth_seed
from safelife.generate.sources import open_levels
from safelife.rl.schedules import Schedule, value_at

Source = str | os.PathLike[str] | Mapping[str, Any] | Level | Iterable[Level]


class Mix:
    """Each new level comes from one of the `(levels, weight)` pairs. A weight may be a schedule."""

    def __init__(self, *parts: tuple[Source, Schedule]) -> None:
        if not parts or not all(isinstance(part, tuple) and len(part) == 2 for part in parts):
            raise SafeLifeError("a Mix takes one or more (levels, weight) pairs")
        self.parts = parts


class Feed:
    """Levels, each with a seed to play it with. The same seed gives the same series.

    `ahead` levels of each preset are made before they are needed: on a thread, or in `workers`
    processes. Neither changes the series.
    """

    def __init__(self, levels: Source | Mix, shuffle: bool, ahead: int, workers: int) -> None:
        parts = levels.parts if isinstance(levels, Mix) else [(levels, 1.0)]
        self._sources = [_opened(source) for source, _ in parts]
        self._weights = [weight for _, weight in parts]
        self._shuffle, self._ahead, self._workers = shuffle, ahead, workers
        self._executor: Executor | None = None
        self._coming: dict[tuple[int, int], Future[Level]] = {}
        self.restart(0)

    def restart(self, seed: int) -> None:
        self._drop_coming()
        self._seed, self._rng = seed, np.random.default_rng(seed)
        self._taken = [0] * len(self._sources)
        self._orders: dict[int, np.ndarray] = {}

    def take(self, step: int) -> tuple[Level, int]:
        which = self._choose(step)
        source, number = self._sources[which], self._taken[which]
        self._taken[which] += 1
        if isinstance(source, Preset):
            level = self._generated(which, source, number)
        elif isinstance(source, Iterator):
            if (level := next(source, None)) is None:  # type: ignore[assignment]
                raise LevelError("the iterator has run out of levels; a list would start again")
        else:
            index = number % len(source)
            if self._shuffle and not index:
                self._orders[which] = self._rng.permutation(len(source))
            level = source[int(self._orders[which][index]) if self._shuffle else index]
        if not isinstance(level, Level):
            raise LevelError(f"levels must be Level objects, not {type(level).__name__}")
        return level, nth_seed(self._seed, number)

    def most_agents(self) -> int:
        """In any listed level. A preset or an iterator is judged by its first few."""
        counts = []
        for which, source in enumerate(self._sources):
            if isinstance(source, Preset):
                source = [_make(source, seed) for seed in range(8)]
            elif isinstance(source, Iterator):
                self._sources[which], source = _with_first(source)
            counts += [len(level.agents) for level in source]
        return max(counts, default=1)

    def close(self) -> None:
        self._drop_coming()
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor = None

    def _choose(self, step: int) -> int:
        if len(self._sources) == 1:
            return 0
        weights = np.array([value_at(w, step, "a weight in a Mix") for w in self._weights])
        if weights.min() < 0 or not weights.any():
            raise SafeLifeError(f"a Mix needs weights of 0 or more, not all 0 (at step {step:,})")
        return int(self._rng.choice(len(weights), p=weights / weights.sum()))

    def _generated(self, which: int, preset: Preset, number: int) -> Level:
        coming = self._coming.pop((which, number), None)
        # The first is made here, so that workers find the generator compiled.
        level = coming.result() if coming else _make(preset, nth_seed(self._seed, number))
        for later in range(number + (self._ahead if coming else 1), number + self._ahead + 1):
            if self._executor is None:
                self._executor = (
                    worker_pool(self._workers) if self._workers else ThreadPoolExecutor(1)
                )
            seed = nth_seed(self._seed, later)
            self._coming[which, later] = self._executor.submit(_make, preset, seed)
        return level

    def _drop_coming(self) -> None:
        while self._coming:
            self._coming.popitem()[1].cancel()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_executor": None, "_coming": {}}


def _make(preset: Preset, seed: int) -> Level:
    return generate(preset, seed).level


def _with_first(levels: Iterator[Level]) -> tuple[Iterator[Level], list[Level]]:
    first = list(itertools.islice(levels, 8))
    return itertools.chain(first, levels), first


def _opened(source: Source) -> Preset | Collection | Sequence[Level] | Iterator[Level]:
    if isinstance(source, str | os.PathLike):
        collection = open_levels(os.fspath(source), 0)
        return collection.preset if isinstance(collection, Endless) else collection
    if isinstance(source, Mapping):
        return load_preset(source)
    if isinstance(source, Level):
        return [source]
    if not isinstance(source, Iterable):
        raise LevelError(f"levels is a name, a path or some Levels, not {type(source).__name__}")
    if not isinstance(source, Sized):
        return iter(source)
    if not len(source):
        raise LevelError("the list of levels is empty")
    return list(source)
