"""Known oscillators to start from. Annealing alone almost never finds a period above 2."""

import functools

import numpy as np

from safelife.core.cells import LIFE as LIFE_CELL
from safelife.core.evolve import advance
from safelife.core.neighbors import Cells
from safelife.files.stamps import STAMPS
from safelife.generate import annealer
from safelife.generate.annealer import KEPT, VIOLATIONS, Search
from safelife.generate.model import EMPTY, FREE, LIFE, Model

_ROUNDS_FOR_THE_FIRST = 12


def plant_oscillators(
    model: Model, search: Search, wanted: float, rng: np.random.Generator
) -> None:
    """Plant them, in any phase and facing, wherever they fit, until `wanted` cells are filled."""
    shapes, tally = _shapes(search.period), search.tally
    columns = search.columns
    rows = model.types.size // columns
    centres = rng.permutation(search.free).tolist()
    for tries, centre in enumerate(centres * _ROUNDS_FOR_THE_FIRST):
        if tally[KEPT] >= wanted or (tally[KEPT] and tries >= len(centres)):
            return
        offsets, count = shapes[rng.integers(len(shapes))]
        row, column = divmod(centre, columns)
        swept = (offsets[0] + row) % rows * columns + (offsets[1] + column) % columns
        if (model.roles[swept] != FREE).any() or (model.types[swept] | model.lives[swept]).any():
            continue
        annealer.place(model, search, swept[:count], np.full(count, LIFE, np.uint8))
        if tally[VIOLATIONS]:
            annealer.place(model, search, swept[:count], np.full(count, EMPTY, np.uint8))
        tally[KEPT] = search.free.size - tally[EMPTY]


@functools.cache
def _shapes(period: int) -> list[tuple[Cells, int]]:
    """The (rows, columns) of each cell that is ever alive, and how many lead as alive now."""
    shapes = []
    for stamp in STAMPS:
        if stamp.period == period and not stamp.travels:
            board = np.pad(stamp.cells, 4) * LIFE_CELL
            phases = np.array([advance(board, phase) != 0 for phase in range(period)])
            for facing in (
                np.rot90(p, k, (1, 2)) for p in (phases, phases[:, ::-1]) for k in range(4)
            ):
                for now in facing:
                    cells = np.hstack([np.nonzero(now), np.nonzero(facing.any(axis=0) & ~now)])
                    shapes.append((cells - np.array(now.shape)[:, None] // 2, int(now.sum())))
    return shapes
