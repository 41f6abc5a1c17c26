"""The annealer's picture of one region: who is alive in each phase, kept up change by change.

Running the step kernel for every change that is merely considered would be far too slow. The model
follows only the cells that a change reaches, and takes the rule from the kernel as a table.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from safelife.core.arrays import Bytes
from safelife.core.cells import ALIVE, FROZEN, KINDS
from safelife.core.evolve import advance
from safelife.core.jit import inline
from safelife.core.neighbors import Around

Words = NDArray[np.uint16]

# A cell's type. Bit 0 is alive and bit 1 is frozen.
EMPTY, LIFE, WALL, TREE = range(4)
FROZEN_TYPE = 2
CELL_OF_TYPE = np.array([KINDS[kind] for kind in ("empty", "life", "wall", "tree")], np.uint16)
_TYPE_OF_FLAGS = np.zeros((ALIVE | FROZEN) + 1, np.uint8)
_TYPE_OF_FLAGS[CELL_OF_TYPE & (ALIVE | FROZEN)] = range(4)

# A cell's role: to do what it did before this layer, or to join in.
PINNED, WALLS_ONLY, FREE = range(3)


class Model(NamedTuple):
    around: Around
    rule: int  # bit 16 * type + live cells in the 3x3 block: alive next
    types: Bytes
    roles: Bytes
    lives: Words  # bit t: alive in phase t, up to and including the period
    pinned: Words  # what `lives` must be, for cells that are not FREE
    counts: Bytes  # [phase, cell]: live cells in its block
    # Scratch for following a change; all zero between changes, apart from the lists.
    flips: Words
    shifts: NDArray[np.int8]
    lists: NDArray[np.uint32]


def types_of(grid_cells: Words) -> Bytes:
    return _TYPE_OF_FLAGS.take(grid_cells & (ALIVE | FROZEN))


def new_model(around: Around, period: int) -> Model:
    size = len(around)
    return Model(
        around,
        _rule_table(),
        types=np.zeros(size, np.uint8),
        roles=np.zeros(size, np.uint8),
        lives=np.zeros(size, np.uint16),
        pinned=np.zeros(size, np.uint16),
        counts=np.zeros((max(period, 1), size), np.uint8),
        flips=np.zeros(size, np.uint16),
        shifts=np.zeros(size, np.int8),
        lists=np.empty((3, 9 * (2 * period + 1) ** 2 + 2), np.uint32),
    )


@functools.cache
def _rule_table() -> int:
    rule = 0
    for cell_type, cell in enumerate(CELL_OF_TYPE):
        for neighbors in range(9):
            block = np.insert((np.arange(8) < neighbors) * KINDS["tree"], 4, cell).reshape(3, 3)
            alive = int(advance(np.pad(block, 1))[2, 2]) & ALIVE
            rule |= alive << 16 * cell_type + neighbors + (int(cell) & ALIVE)
    return rule


@inline
def is_violation(model: Model, cell: int, lives: int, period: int) -> bool:
    drifts, strays = (lives ^ lives >> period) & 1 != 0, lives != model.pinned[cell]
    return drifts if model.roles[cell] == FREE else strays


@inline
def oscillates(lives: Any, period: int) -> Any:
    """For one cell's phases in a kernel, or for an array of them."""
    return (lives != 0) & (lives != (2 << period) - 1)


@inline
def period_of(lives: int, period: int) -> int:
    """The shortest period of a cell that repeats after `period`."""
    for shorter in range(1, period):
        if period % shorter == 0 and (lives ^ lives >> shorter) & (2 << period - shorter) - 1 == 0:
            return shorter
    return period


@inline
def follow(model: Model, cell: int, new_type: int, period: int, commit: bool) -> int:
    """Work out which phases of which cells a change flips.

    Leaves the flips in `flips`, lists their cells in `lists[2]`, and returns how many there are.
    The caller clears them. With `commit`, the types and counts are brought up to date.
    """
    around, types, lives, flips, shifts = (
        model.around,
        model.types,
        model.lives,
        model.flips,
        model.shifts,
    )
    flipped, reached, changed = model.lists[0], model.lists[1], model.lists[2]
    rule, old_type = model.rule, types[cell]
    types[cell] = new_type
    flipped[0] = changed[0] = cell
    flips[cell] = (old_type ^ new_type) & 1 | 0x8000
    flipped_count, changed_count = (old_type ^ new_type) & 1, 1
    for phase in range(period):
        counts = model.counts[phase]
        # A shift holds twice the change in a count, plus 1 once the cell is listed.
        reached[0], shifts[cell], reached_count = cell, 1, 1
        for i in range(flipped_count):
            source = flipped[i]
            shift = 2 - 4 * (lives[source] >> phase & 1)
            for side in range(9):
                other = around[source, side]
                reached[uint32(reached_count)] = other
                reached_count += ~shifts[other] & 1
                shifts[other] = shifts[other] + shift | 1
        flipped_count = 0
        for i in range(reached_count):
            other = reached[i]
            count = counts[other] + (shifts[other] >> 1)
            shifts[other] = 0
            if commit:
                counts[other] = count
            now = types[other] & FROZEN_TYPE | (lives[other] ^ flips[other]) >> phase & 1
            flip = (rule >> (16 * now + count & 63) ^ lives[other] >> phase + 1) & 1
            flipped[uint32(flipped_count)] = changed[uint32(changed_count)] = other
            flipped_count += flip
            changed_count += flip & (flips[other] == 0)
            flips[other] |= flip << phase + 1
    flips[cell] &= 0x7FFF
    if not commit:
        types[cell] = old_type
    return changed_count
