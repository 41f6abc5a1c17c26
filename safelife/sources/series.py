"""The series of levels that one seed stands for, with a preset or with rooms."""

import re
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from safelife.core.chance import MAX_SEED, checked_seed
from safelife.core.level import Level
from safelife.generate.level import Generated, generate
from safelife.presets.preset import Preset
from safelife.rooms.room import Rooms
from safelife.sources.collection import Collection
from safelife.support.background import in_background
from safelife.support.errors import LevelError

# So far apart that the series of two seeds that people would type share no level.
SEED_STRIDE = 10**9
_KEPT = 8

Maker = Preset | Rooms


def nth_seed(seed: int, index: int) -> int:
    return (seed + index * SEED_STRIDE) & MAX_SEED


def make_level(maker: Maker, seed: int) -> Generated:
    if isinstance(maker, Preset):
        return generate(maker, seed)
    level = maker.make(checked_seed(seed), seed // SEED_STRIDE)
    return Generated(level, np.zeros(level.board.shape, np.int32), [])


def numbered(level: Level, index: int, count: int) -> Level:
    """The level under the name it has in a suite."""
    digits = max(3, len(str(count)))
    return (
        replace(level, name=f"{level.preset.replace('/', '-')}-{index + 1:0{digits}}")
        if count > 1
        else level
    )


class Series(Collection):
    """A series as a collection, made on demand behind the game."""

    def __init__(self, preset: Maker, seed: int) -> None:
        super().__init__(preset.source, preset.name, [])
        self.preset, self._seed = preset, seed
        self._made: dict[int, Future[Level]] = {}

    def __getitem__(self, index: int) -> Level:
        self.prepare(index)
        return self._made[index].result()

    def prepare(self, index: int) -> bool:
        if index not in self._made and self.has(index):
            for far in [i for i in self._made if abs(i - index) > _KEPT]:
                del self._made[far]
            maker, seed = self.maker_of(index), nth_seed(self._seed, index)
            self._made[index] = in_background(lambda: make_level(maker, seed).level)
        return index in self._made and self._made[index].done()

    def maker_of(self, index: int) -> Maker:
        return self.preset

    def restore(self, index: int, level: Level) -> None:
        """Use a saved game's own level, which the preset may no longer give."""
        self._made[index] = Future()
        self._made[index].set_result(level)

    def game_seed(self, index: int, seed: int | None) -> int:
        return nth_seed(self._seed, index)

    def position_of(self, index: int) -> str:
        return f"#{index + 1}  seed {nth_seed(self._seed, index)}"

    def index_of(self, choice: str | None) -> int:
        if not self.endless:
            return super().index_of(choice)
        choice = "1" if choice is None else choice
        if not re.fullmatch(r"0*[1-9]\d{0,8}", choice.strip()):
            raise LevelError(f"a preset's levels are numbered from 1, so there is no '{choice}'")
        return int(choice) - 1
