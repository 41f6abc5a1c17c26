"""Known oscillators to start from. Annealing seldom finds one in a crowd, or above period 2."""

import functools

import numpy as np

from safelife.core.arrays import Ints
from safelife.core.cells import LIFE as LIFE_CELL
from safelife.core.evolve import advance
from safelife.core.jit import kernel
from safelife.core.neighbors import Cells
from safelife.files.stamps import STAMPS
from safelife.generate.annealer import KEPT, VIOLATIONS, Search, as_int, change
from safelife.generate.model import EMPTY, FREE, LIFE, Model
from safelife.generate.random_stream import below

_ALIVE_NOW, _ALIVE_LATER = 2, 1


def plant_oscillators(
    model: Model, search: Search, wanted: float, rng: np.random.Generator
) -> None:
    """Plant them, in any phase and facing, wherever they fit, until `wanted` cells are filled."""
    shapes = _shapes(search.period)
    cells = np.empty(shapes.shape[1], np.int64)
    _plant(model, search, float(wanted), rng.permutation(search.free), shapes, cells)


@kernel
def _plant(
    model: Model, search: Search, wanted: float, centres: Cells, shapes: Ints, cells: Cells
) -> None:
    tally, columns = search.tally, search.columns
    rows = model.types.size // columns
    for centre in centres:
        if tally[KEPT] >= wanted:
            return
        row, column = divmod(centre, columns)
        first = below(search.stream, len(shapes))
        # Every shape is tried until there is one oscillator. After that the small would crowd out
        # the large.
        for turn in range(1 if tally[KEPT] else len(shapes)):
            count = 0
            for down, right, when in shapes[(first + turn) % len(shapes)]:
                cell = (row + down) % rows * columns + (column + right) % columns
                if when and (model.roles[cell] != FREE or model.types[cell] or model.lives[cell]):
                    count = 0
                    break
                cells[count] = cell
                count += when == _ALIVE_NOW
            for cell in cells[:count]:
                change(model, search, cell, as_int(LIFE))
            if count and not tally[VIOLATIONS]:
                tally[KEPT] = search.free.size - tally[EMPTY]
                break
            for cell in cells[:count]:
                change(model, search, cell, as_int(EMPTY))


@functools.cache
def _shapes(period: int) -> Ints:
    """For each shape, the row and column of each cell that is ever alive, and when it is."""
    shapes = []
    for stamp in STAMPS:
        if stamp.period == period and not stamp.travels:
            board = np.pad(stamp.cells, 4) * LIFE_CELL
            phases = np.array([advance(board, phase) != 0 for phase in range(period)])
            for facing in (
                np.rot90(p, k, (1, 2)) for p in (phases, phases[:, ::-1]) for k in range(4)
            ):
                for now in facing:
                    when = np.where(now, _ALIVE_NOW, facing.any(axis=0) * _ALIVE_LATER)
                    places = np.argwhere(when) - np.array(now.shape) // 2
                    shapes.append(np.column_stack([places, when[when != 0]]))
    longest = max(map(len, shapes))
    return np.array([np.pad(each, [(0, longest - len(each)), (0, 0)]) for each in shapes])
