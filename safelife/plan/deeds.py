"""What an action does, and limits on that: for testing a puzzle's idea, and for calm play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint16, uint32, uint64

from safelife.core.cells import ALIVE, DESTRUCTIBLE, EXIT, FROZEN, PULLABLE, PUSHABLE, Grid
from safelife.core.claims import DEEDS
from safelife.core.jit import inline, kernel
from safelife.core.moves import MOVE, TOGGLE, WAIT
from safelife.core.torus import OFFSETS, neighbor

WAITS, MAKES, REMOVES, CUTS, PUSHES, PULLS, STANDS = (1 << bit for bit in range(len(DEEDS) + 1))
BITS = {name: 1 << bit for bit, name in enumerate((*DEEDS, "stand"))}
# The most cells that may change by themselves in one step of calm play.
CALM = 6


class Limits(NamedTuple):
    forbidden: Sequence[str] = ()  # as in a level's idea
    most_changes: int | None = None

    def by_cell(self, shape: tuple[int, ...]) -> Grid:
        """For each cell, the bits of what may not be done to it."""
        bits = np.zeros(shape, np.uint16)
        for deed, *place in map(str.split, self.forbidden):
            bits[tuple(int(n) % side for n, side in zip(place, shape, strict=False))] |= BITS[deed]
        return bits.reshape(-1)


NO_LIMITS = Limits()


@inline
def deeds_of(cells: Grid, columns: int, protected: Grid, here: int, action: int) -> tuple[int, int]:
    """The bits of what the action is about to do, and the cell that it is done to."""
    if action == WAIT:
        return WAITS, here
    down, right = OFFSETS[(action - MOVE) % 4]
    front = neighbor(here, down, right, columns, cells.size)
    ahead, beyond = cells[front], cells[neighbor(front, down, right, columns, cells.size)]
    pushes = PUSHES if ahead & PUSHABLE and (beyond == 0 or beyond & EXIT) else 0
    if action < TOGGLE and (ahead == 0 or pushes or ahead & EXIT):
        behind = cells[neighbor(here, -down, -right, columns, cells.size)]
        return STANDS | pushes | (PULLS if behind & PULLABLE else 0), front
    if action >= TOGGLE and ahead & DESTRUCTIBLE:
        for k in range(len(protected)):
            if ahead & protected[k, 0] == protected[k, 1]:
                return REMOVES | CUTS, front
        return REMOVES, front
    if action >= TOGGLE and (ahead == 0 or pushes):
        return pushes or MAKES, front
    return WAITS, here


@inline
def _changes(before: uint16, after: uint16) -> uint16:
    return uint16((before ^ after) & ALIVE if (before | after) & FROZEN == 0 else 0)


@kernel
def own_changes(before: Grid, after: Grid, moving: Grid, touched: int) -> int:
    """The cells that were born or died in a step, but for the one that the agent `touched`, and
    those that are `moving` anyway.
    """
    count = uint32(0)
    for i in range(uint64(before.size)):
        count = uint32(count + uint16(_changes(before[i], after[i]) & uint16(moving[i] ^ ALIVE)))
    return int(count) - int(_changes(before[touched], after[touched]) & (moving[touched] ^ ALIVE))
