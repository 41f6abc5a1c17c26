"""What is drawn on top of the cells in sight: fates, counts, the held cells and other marks."""

import functools
from collections.abc import Iterable
from itertools import starmap

import numpy as np

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.core.evolve import evolve
from safelife.core.life import Physics
from safelife.core.neighbors import live_neighbors
from safelife.core.torus import Position
from safelife.render.sights import (
    BORN,
    COUNT_SHIFT,
    DYING,
    HELD,
    MARK_MASK,
    MARK_SHIFT,
    Mark,
    Sights,
)
from safelife.ui.camera import Camera


def next_generation_in(camera: Camera, board: Grid, physics: Physics) -> Grid:
    """By the rule alone: what spawners will do is not given away."""
    wide = camera.window(board, 1)
    return evolve(wide, Physics(wide.shape[1], 0, 0, physics.classic), 0, 1)[1:-1, 1:-1]


def with_fates(now: Grid, later: Grid) -> Sights:
    """`later`, but with its births still to come, and its dead still there."""
    sights = later.astype(np.uint32)
    if (places := (now != later).reshape(-1).nonzero()[0]).size:
        pairs = zip(now.take(places).tolist(), later.take(places).tolist(), strict=True)
        sights.put(places, list(starmap(_fate, pairs)))
    return sights


@functools.lru_cache(maxsize=1024)
def _fate(now: int, later: int) -> int:
    if (now | later) & (cells.FROZEN | cells.ALIVE) != cells.ALIVE or (now and later):
        return later
    return now | DYING if now else later | BORN


def add_counts(sights: Sights, camera: Camera, board: Grid) -> None:
    wide = camera.window(board, 1)
    now, counts = wide[1:-1, 1:-1], live_neighbors(wide)[1:-1, 1:-1]
    said = (now & cells.FROZEN == 0) & ((counts > 0) | (now != 0))
    sights |= said * (counts.astype(np.uint32) + 1) << COUNT_SHIFT


def add_held(sights: Sights, camera: Camera, agents: Iterable[Position]) -> None:
    for place in agents:
        sights.reshape(-1)[camera.block_at(place)] |= HELD


def add_marks(sights: Sights, camera: Camera, places: Iterable[Position], mark: Mark) -> None:
    for row, column in map(camera.on_screen, places):
        if 0 <= row < sights.shape[0] and 0 <= column < sights.shape[1]:
            sights[row, column] = remarked(sights[row, column], mark)


def remarked(sights: Sights, mark: Mark) -> Sights:
    return sights & ~np.uint32(MARK_MASK) | np.uint32(mark << MARK_SHIFT)
