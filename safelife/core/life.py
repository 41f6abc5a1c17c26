"""One generation: the only place where the Life rule is written.

The board is treated as one flat run of cells and passed over three times without branches, in
16-bit arithmetic throughout, so that each pass compiles to vector instructions.
"""

import functools
import threading
from typing import NamedTuple

import numpy as np
from numpy import uint16, uint64

from safelife.core.cells import (
    ALIVE,
    COLOR_MASK,
    DESTRUCTIBLE,
    EXIT,
    FROZEN,
    INHIBITING,
    PRESERVING,
    SPAWNING,
    Grid,
)
from safelife.core.chance import CERTAIN, draw_for_cells, draw_for_spawners, mix
from safelife.core.jit import inline, kernel

# A cell's *influence* is what it tells its neighbours. Auras keep their own bits. A live cell
# adds its colour and HARD if it is indestructible; a spawner adds its colour, shifted clear.
AURAS = PRESERVING | INHIBITING | SPAWNING
HARD = DESTRUCTIBLE
INHERITED = COLOR_MASK | HARD
SPAWNER_COLOR_SHIFT = 3
EXIT_TO_HARD = 5
COUNT_MASK = 7  # counts of 8 and 9 wrap to 0 and 1, which are just as deadly

# Rows of the scratch array.
INFLUENCE, ONCE, TWICE, LUCKY, ROW_START = range(5)
SPARE = ONCE  # free for other uses between generations
LANES = 64

_thread = threading.local()


class Physics(NamedTuple):
    """What a generation depends on, apart from the cells and the time."""

    columns: int
    seed: int
    spawn_threshold: int
    classic: bool


def new_scratch(shape: tuple[int, ...]) -> Grid:
    """Working memory for boards of one shape. One thread may use it at a time."""
    rows, columns = shape
    length = ((rows + 4) * columns // LANES + 4) * LANES
    scratch = np.zeros((5, length), np.uint16)
    mark_rows(scratch, columns)
    return scratch


def own_scratch(shape: tuple[int, ...]) -> Grid:
    """This thread's working memory for boards of one shape, to use within a single call."""
    if not hasattr(_thread, "scratch"):
        _thread.scratch = functools.lru_cache(maxsize=4)(new_scratch)
    return _thread.scratch(shape)


@inline
def mark_rows(scratch: Grid, columns: int) -> None:
    """Fit working memory, if it is long enough, to boards of this width."""
    scratch[ROW_START, :] = 0
    scratch[ROW_START, ::columns] = 0xFFFF


@inline
def _influence(cell: uint16) -> uint16:
    if_alive = uint16(-(cell & ALIVE))
    if_spawner = uint16(COLOR_MASK if cell & SPAWNING else 0)
    # In the original, a live cell with the exit flag has destructible offspring. So it does here.
    soft = uint16(cell | uint16(cell & EXIT) >> EXIT_TO_HARD)
    return uint16(
        (soft ^ HARD) & (if_alive & (ALIVE | INHERITED) | AURAS)
        | (cell & if_spawner) << SPAWNER_COLOR_SHIFT
    )


@inline
def _majority(a: uint16, b: uint16, c: uint16) -> uint16:
    return uint16(a & b | (a | b) & c)


@inline
def _mask(condition: bool) -> uint16:
    return uint16(-uint16(condition))


@inline
def _fate(
    cell: uint16, count: uint16, once: uint16, twice: uint16, lucky: uint16, classic: bool
) -> uint16:
    """The rule. `count`, `once` and `twice` describe the 3x3 block, the cell itself included."""
    three = count == 3
    survives = three | (count == 4) | (uint16(once & PRESERVING) != 0)
    spawned = uint16(once & lucky) != 0
    arises = (three | spawned) & (uint16(once & INHIBITING) == 0)
    color = (twice | once >> SPAWNER_COLOR_SHIFT) & COLOR_MASK
    hard = uint16(twice & HARD) if three | classic else uint16(0)
    newborn = uint16((ALIVE | DESTRUCTIBLE | color) ^ hard)
    state = uint16(cell & (ALIVE | FROZEN))
    # Written as choices, this is not vectorised for AVX2, and a generation takes 7 times as long.
    dies, born = _mask((state == ALIVE) & ~survives), _mask((state == 0) & arises)
    return uint16(cell ^ (cell & dies | (cell ^ newborn) & born))


@inline
def _note_influences(cells: Grid, influence: Grid, size: uint64, width: uint64) -> uint16:
    """Fill `influence` from its third row, with the wrapped row above and below."""
    everything = uint16(0)
    start = width + width
    for i in range(size):
        influence[start + i] = _influence(cells[i])
        everything = uint16(everything | cells[i])
    for i in range(width):
        influence[width + i] = influence[width + size + i]
        influence[start + size + i] = influence[start + i]
    return everything


@inline
def _gather_rows(scratch: Grid, size: uint64, width: uint64) -> None:
    """For each cell with its left and right: the bits seen once, those seen twice, the count."""
    influence, once, twice, starts = (
        scratch[INFLUENCE],
        scratch[ONCE],
        scratch[TWICE],
        scratch[ROW_START],
    )
    one, double = uint64(1), width + width
    for i in range((size + double + uint64(LANES - 1)) & ~uint64(LANES - 1)):
        first, last = starts[i], starts[i + one]
        left = uint16(influence[i + width - one] & ~first | influence[i + double - one] & first)
        right = uint16(influence[i + width + one] & ~last | influence[i + one] & last)
        middle = influence[i + width]
        once[i] = left | middle | right
        twice[i] = _majority(left, middle, right) & INHERITED | (left + middle + right) & COUNT_MASK


@inline
def _decide(cells: Grid, scratch: Grid, size: uint64, width: uint64, classic: bool) -> None:
    """Combine the three rows round each cell and apply the rule."""
    once, twice, lucky = scratch[ONCE], scratch[TWICE], scratch[LUCKY]
    for i in range(size):
        j, k = i + width, i + width + width
        cells[i] = _fate(
            cells[i],
            uint16((twice[i] + twice[j] + twice[k]) & COUNT_MASK),
            uint16(once[i] | once[j] | once[k]),
            uint16(twice[i] | twice[j] | twice[k] | _majority(once[i], once[j], once[k])),
            lucky[i],
            classic,
        )


@kernel
def next_generation(cells: Grid, scratch: Grid, physics: Physics, draw: int) -> bool:
    """Advance a flattened grid in place, using the `draw`-th set of random numbers.

    Returns whether chance played a part.
    """
    size, width = uint64(cells.size), uint64(physics.columns)
    spawning = _note_influences(cells, scratch[INFLUENCE], size, width) & SPAWNING != 0
    if spawning:
        key = mix(mix(0, physics.seed), draw)
        if physics.classic:
            draw_for_spawners(scratch[LUCKY], cells, physics.columns, key, physics.spawn_threshold)
        else:
            draw_for_cells(scratch[LUCKY], cells.size, key, physics.spawn_threshold)
    _gather_rows(scratch, size, width)
    _decide(cells, scratch, size, width, physics.classic)
    return spawning and 0 < physics.spawn_threshold < CERTAIN
