"""Where life will be, on average, if nobody acts from now on."""

import numpy as np

from safelife.core.cells import ALIVE, COLOR_MASK, COLOR_SHIFT, SPAWNING, Grid
from safelife.core.claims import LIFE_BITS
from safelife.core.evolve import run
from safelife.core.life import Physics, new_scratch

HORIZON = 1000

# Colour bits -> for each cell, in how many of the HORIZON generations it holds such life.
Future = dict[int, Grid]


def future_of(board: Grid, physics: Physics, generation: int) -> Future:
    """Colours that never appear are left out."""
    cells = board.flatten()
    # New life mixes its parents' colour bits, so no other bits can ever appear.
    bits = int(np.bitwise_or.reduce(cells[cells & (ALIVE | SPAWNING) != 0])) & COLOR_MASK
    colors = [color for color in range(0, bits + 1, 1 << COLOR_SHIFT) if color & bits == color]
    patterns = np.array([ALIVE | color for color in colors], np.uint16)
    tallies = np.zeros((len(colors), cells.size), np.uint16)
    scratch, marker = new_scratch(board.shape), np.empty_like(cells)
    run(cells, scratch, marker, physics, generation, HORIZON, LIFE_BITS, patterns, tallies)
    return {c: t.reshape(board.shape) for c, t in zip(colors, tallies, strict=True) if t.any()}
