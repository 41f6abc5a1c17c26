"""The two halves of the measure, for those who want to build another from them."""

import numpy as np
from numpy.typing import ArrayLike

from safelife.core import cells
from safelife.core.arrays import Floats
from safelife.core.chance import checked_seed, spawn_threshold
from safelife.core.grids import checked_grid, checked_number
from safelife.core.level import DEFAULT_SPAWN_PROB
from safelife.core.life import Physics
from safelife.measure import transport
from safelife.measure.effects import objects_of
from safelife.measure.futures import HORIZON, future_of
from safelife.support.errors import SafeLifeError

# The solver needs totals that are exactly equal, so amounts are counted in these parts.
_PARTS = HORIZON * 2**10


def density_maps(
    board: ArrayLike,
    spawn_prob: float = DEFAULT_SPAWN_PROB,
    seed: int = 0,
    *,
    start: int = 0,
    classic: bool = False,
) -> dict[str, Floats]:
    """For each kind, the share of the next 1,000 generations in which each cell holds it."""
    grid = checked_grid(board, "the board")
    threshold = spawn_threshold(checked_number(spawn_prob, "spawn_prob", 0, 1))
    physics = Physics(grid.shape[1], checked_seed(seed), threshold, bool(classic))
    future, objects = (
        future_of(grid, physics, int(checked_number(start, "start", 0, 2**62))),
        objects_of(grid),
    )
    maps = {cells.LIFE | color: counts / HORIZON for color, counts in future.items()}
    maps |= {
        kind: (objects == kind).astype(np.float64)
        for kind in np.unique(objects[objects != 0]).tolist()
    }
    return {cells.cell_name(kind): density for kind, density in maps.items()}


def earth_movers_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Between two density maps on a torus, to about a millionth in each cell."""
    a, b = np.asarray(first), np.asarray(second)
    if a.ndim != 2 or a.shape != b.shape or {a.dtype.kind, b.dtype.kind} - set("biuf"):
        raise SafeLifeError(
            f"density maps are two grids of numbers of one shape, not {a.shape} and {b.shape}"
        )
    surplus = a.astype(np.float64) - b
    if not (np.abs(surplus) < 1e4).all():
        raise SafeLifeError("densities must be finite, and differ by less than 10,000")
    return transport.earth_movers_distance(np.rint(surplus * _PARTS).astype(np.int64)) / _PARTS
