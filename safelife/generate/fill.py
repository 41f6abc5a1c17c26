"""Growing a pattern in part of a level that someone is editing."""

import numpy as np

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.core.evolve import advance
from safelife.core.neighbors import around_table, near
from safelife.generate.model import types_of
from safelife.generate.pattern import Site, grow_pattern
from safelife.generate.region import APART
from safelife.presets import schema

_AURAS = cells.AGENT | cells.PRESERVING | cells.INHIBITING | cells.SPAWNING
_FILL = 0.2


def fitting_pattern(
    grid: Grid, other: Grid, area: np.ndarray, period: int, seed: int
) -> np.ndarray:
    """Where, within `area`, to add life to `grid` so that it repeats and disturbs nothing.

    It may lean on life that is there. It keeps clear of `other`: things on the other grid.
    """
    around, flat = around_table(*grid.shape), grid.reshape(-1)
    solid, elsewhere = (g.reshape(-1) & (cells.ALIVE | cells.FROZEN) != 0 for g in (grid, other))
    free = np.flatnonzero(area.reshape(-1) & ~solid & ~elsewhere)
    drifting = (advance(grid, period, spawn_prob=0) ^ grid).reshape(-1) & cells.ALIVE != 0
    foreign = (other.reshape(-1) & (cells.ALIVE | _AURAS) != 0) & ~solid
    avoided = np.flatnonzero(drifting | foreign | (flat & _AURAS != 0))
    free = free[~near(avoided, APART + 1, around)[free]]
    earlier = np.flatnonzero(solid & near(free, 2 * period + APART, around))
    added = np.zeros(flat.size, bool)
    if free.size:
        site = Site(around, grid.shape[1], free, free[:0], earlier, types_of(flat[earlier]), False)
        settings = schema.PATTERN.defaults() | {"period": period, "min_fill": _FILL, "max_fill": 1}
        added[free] = grow_pattern(site, settings, np.random.default_rng(seed)).types != 0
    return added.reshape(grid.shape)
