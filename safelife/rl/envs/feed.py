"""Where an environment's next level comes from."""

import copy
import functools
import itertools
import math
import os
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sized
from concurrent.futures import Future
from typing import Any, cast

import numpy as np

from safelife.core.chance import MAX_SEED, checked_seed, random_seed
from safelife.core.level import Level
from safelife.rl.envs.schedules import Schedule, value_at
from safelife.sources.collection import Collection
from safelife.sources.resolve import open_levels, open_preset
from safelife.sources.series import Maker, Series, make_level, nth_seed
from safelife.support.errors import LevelError, SafeLifeError
from safelife.support.workers import Pool, worker_deaths_named

LevelsLike = str | os.PathLike[str] | Mapping[str, Any] | Maker | Level | Iterable[Level]

_MOST_CELLS_KEPT = 2**23
# With reuse, a level is drawn from the latest few, of which there are some from the start.
_LEAST_RECENT, _MOST_RECENT = 64, 512

# A child forked while a thread is compiling or importing would wait for that thread for ever.
_generating = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_generating.acquire,
        after_in_parent=_generating.release,
        after_in_child=_generating.release,
    )


class Mix:
    """Each new level comes from one of the `(levels, weight)` pairs. A weight may be a schedule."""

    def __init__(self, *parts: tuple[LevelsLike, Schedule]) -> None:
        if not parts or not all(isinstance(part, tuple) and len(part) == 2 for part in parts):
            raise SafeLifeError("a Mix takes one or more (levels, weight) pairs")
        self.parts = parts


class Feed:
    """Levels, each with a seed to play it with. The same seed gives the same series.

    `ahead` levels of each preset are made before they are needed: on a thread, or in `workers`
    processes. Neither changes the series. With `shuffle` left as None, a list keeps its order,
    and the seed says where it starts. A preset's level is played `reuse` times on average.
    """

    def __init__(
        self,
        levels: LevelsLike | Mix,
        shuffle: bool | None,
        ahead: int,
        workers: int,
        reuse: int = 1,
    ) -> None:
        parts = levels.parts if isinstance(levels, Mix) else [(levels, 1.0)]
        self._sources = [_opened(source) for source, _ in parts]
        self._weights = [weight for _, weight in parts]
        self._shuffle, self._ahead, self._workers = shuffle, ahead, workers
        if shuffle and any(isinstance(source, Iterator) for source in self._sources):
            raise SafeLifeError("an iterator of levels cannot be shuffled; give a list")
        self._reuse, self._recent = reuse, OrderedDict[tuple[int, ...], Level]()
        self._pool = Pool(workers or 1, processes=bool(workers))
        self._coming: dict[tuple[int, int], Future[Level]] = {}
        self._listed: dict[tuple[int, int], Level] = {}
        self._kept: set[Level] = set()
        self.restart(0)

    def restart(self, seed: int | None) -> None:
        """With no seed, lists start at their beginning and all else is random."""
        self._drop_coming()
        self._seed = random_seed() if seed is None else checked_seed(seed)
        self._rng = np.random.default_rng(self._seed)
        self._offset = self._seed if seed and self._shuffle is None else 0
        self._taken = [0] * len(self._sources)
        self._orders: dict[int, np.ndarray] = {}

    def get_state(self) -> tuple[Any, ...]:
        """Levels that an iterator gives after this are kept for as long as the state is."""
        cursors = {
            i: source.link
            for i, source in enumerate(self._sources)
            if isinstance(source, _Rewindable)
        }
        numbers = self._seed, self._offset, self._rng.bit_generator.state
        return *numbers, self._taken[:], self._orders.copy(), cursors

    def set_state(self, state: tuple[Any, ...]) -> None:
        if state[0] != self._seed:
            self._drop_coming()
        self._seed, self._offset, self._rng.bit_generator.state, taken, orders, cursors = state
        self._taken, self._orders = taken[:], orders.copy()
        for which, link in cursors.items():
            cast(_Rewindable, self._sources[which]).link = link

    def first_with(self, seed: int | None, step: int) -> tuple[Level, int]:
        """What would come first after a restart with this seed."""
        twin = copy.copy(self)
        twin._ahead, twin._coming = 0, {}
        twin.restart(seed)
        return twin.take(step)

    def take(self, step: int) -> tuple[Level, int]:
        which = self._choose(step)
        source, number = self._sources[which], self._taken[which]
        self._taken[which] += 1
        if isinstance(source, Maker) and self._reuse > 1:
            level = self._reused(which, source, number)
        elif isinstance(source, Maker):
            level = self._generated(which, source, number)
        elif isinstance(source, Iterator):
            if (level := next(source, None)) is None:  # type: ignore[assignment]
                raise LevelError("the iterator has run out of levels; a list would start again")
        else:
            count = source.count or 0
            index = (number + self._offset * _stride(count)) % count
            if self._shuffle and not index:
                self._orders[which] = self._rng.permutation(count)
            index = int(self._orders[which][index]) if self._shuffle else index
            # The same object each time, so that what is made from it can be kept.
            if (level := self._listed.get((which, index))) is None:  # type: ignore[assignment]
                level = source[index]
                if isinstance(level, Level) and count * level.board.size <= _MOST_CELLS_KEPT:
                    self._listed[which, index] = level
                    self._kept.add(level)
        if not isinstance(level, Level):
            raise LevelError(f"levels must be Level objects, not {type(level).__name__}")
        return level, nth_seed(self._seed, number)

    @property
    def kept_count(self) -> int:
        return len(self._kept)

    def keeps(self, level: Level) -> bool:
        """Whether this very object will come again."""
        return level in self._kept

    def next_seed(self) -> int:
        """For a level that comes from elsewhere."""
        return int(self._rng.integers(MAX_SEED))

    def most_agents(self) -> int:
        """In any listed level. A preset or an iterator is judged by its first few."""
        counts: list[int] = []
        for source in self._sources:
            if isinstance(source, Iterator):
                first = list(itertools.islice(copy.copy(source), 8))
            else:
                first = (
                    [_make(source, n) for n in range(8)]
                    if isinstance(source, Maker)
                    else list(source)
                )
            counts += [len(level.agents) for level in first]
        return max(counts, default=1)

    def close(self) -> None:
        self._drop_coming()
        self._pool.close()

    def _choose(self, step: int) -> int:
        if len(self._sources) == 1:
            return 0
        weights = np.array([value_at(w, step, "a weight in a Mix") for w in self._weights])
        if weights.min() < 0 or not weights.any():
            raise SafeLifeError(f"a Mix needs weights of 0 or more, not all 0 (at step {step:,})")
        return int(self._rng.choice(len(weights), p=weights / weights.sum()))

    def _reused(self, which: int, preset: Maker, number: int) -> Level:
        made = _LEAST_RECENT + number // self._reuse
        index = int(self._rng.integers(max(0, made - _MOST_RECENT), made))
        if (key := (which, self._seed, index)) not in self._recent:
            self._recent[key] = _make(preset, nth_seed(self._seed, index))
            self._kept.add(self._recent[key])
            if len(self._recent) > 2 * _MOST_RECENT:
                self._kept.remove(self._recent.popitem(last=False)[1])
        return self._recent[key]

    def _generated(self, which: int, preset: Maker, number: int) -> Level:
        if not self._pool.running:
            self._coming.clear()
        # The last few are kept too, in case an earlier state is restored.
        coming = self._coming.get((which, number))
        self._coming.pop((which, number - self._ahead), None)
        # The first is made here, so that workers find the generator compiled.
        with worker_deaths_named():
            level = coming.result() if coming else _make(preset, nth_seed(self._seed, number))
        make = _make if self._workers else _make_between_forks
        for later in range(number + (self._ahead if coming else 1), number + self._ahead + 1):
            if (which, later) not in self._coming:
                seed = nth_seed(self._seed, later)
                self._coming[which, later] = self._pool.submit(make, preset, seed)
        return level

    def _drop_coming(self) -> None:
        for coming in self._coming.values() if self._pool.running else ():
            coming.cancel()
        self._coming.clear()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_coming": {}}


class _Rewindable(Iterator[Level]):
    """An iterator as a chain of links, each of which is empty or holds a level and the next."""

    def __init__(self, levels: Iterator[Level]) -> None:
        self._levels = levels
        self.link: list[Any] = []

    def __next__(self) -> Level:
        if not self.link:
            self.link += [next(self._levels), []]
        level, self.link = self.link
        return level


def _make(preset: Maker, seed: int) -> Level:
    return make_level(preset, seed).level


def _make_between_forks(preset: Maker, seed: int) -> Level:
    with _generating:
        return _make(preset, seed)


@functools.cache
def _stride(count: int) -> int:
    """How far apart neighbouring seeds start in a list: far, and never on the same level."""
    return next(n for n in itertools.count(round(0.618 * count)) if math.gcd(n, count) == 1)


def _opened(source: LevelsLike) -> Maker | Collection | Iterator[Level]:
    if isinstance(source, str | os.PathLike):
        collection = open_levels(source, 0)
        if isinstance(collection, Series):
            return collection.preset if collection.endless else Collection.of_one(collection[0])
        return collection
    if isinstance(source, Maker):
        return source
    if isinstance(source, Mapping):
        return open_preset(source)
    if isinstance(source, Level):
        return Collection.of_one(source)
    if not isinstance(source, Iterable):
        raise LevelError(f"levels is a name, a path or some Levels, not {type(source).__name__}")
    if not isinstance(source, Sized):
        return _Rewindable(iter(source))
    if not len(source):
        raise LevelError("the list of levels is empty")
    return Collection("", "", [list(source)])
