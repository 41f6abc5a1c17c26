"""Everything that decides how a cell is drawn, packed into one number."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.core.claims import is_object
from safelife.core.neighbors import around_table, near
from safelife.kinds import TABLE
from safelife.render.palette import CELL_TONES, Ink, Tones

Marks = NDArray[np.uint8]
Sights = NDArray[np.uint32]

GOAL_SHIFT, MARK_SHIFT, COUNT_SHIFT = 16, 19, 28
MARK_MASK = 15 << MARK_SHIFT
# With BORN, the cell is the one that is about to be there. ODD is for the chequered ground.
DYING, BORN, HELD, ODD, CURSOR = (1 << bit for bit in range(23, 28))


HOLDING = cells.AGENT | cells.PRESERVING | cells.INHIBITING


class Mark(IntEnum):
    """Something said about a cell, on top of what it is."""

    NONE = 0
    LOST = 1  # a protected cell that is gone, and should be there
    DOOMED = 2  # one that is there now, and will not last
    STRAY = 3  # one that should not be here
    SPREADING = 4  # where strays are going to be
    TRAIL = 5
    GLOW = 6
    WAITING = 7  # an agent that the player is not steering
    SELECTED = 8
    RESTLESS = 9  # will not hold still
    HINT = 10


class Sight(NamedTuple):
    cell: int
    goal: int = 0  # an index into COLORS
    mark: Mark = Mark.NONE
    flags: int = 0
    neighbors: int | None = None  # of live neighbours, if they are shown

    @classmethod
    def unpack(cls, packed: int) -> Sight:
        mark, neighbors = Mark((packed & MARK_MASK) >> MARK_SHIFT), packed >> COUNT_SHIFT
        flags = packed & (DYING | BORN | HELD | ODD | CURSOR)
        return cls(
            packed & 0xFFFF,
            packed >> GOAL_SHIFT & 7,
            mark,
            flags,
            neighbors - 1 if neighbors else None,
        )

    @property
    def kind(self) -> str:
        """Of what is there now."""
        return "empty" if self.flags & BORN else cells.nearest_kind(self.cell)

    @property
    def shows_mark(self) -> bool:
        """Harm is not drawn on agents and scenery, which may have come to stand on it."""
        if self.mark in (Mark.RESTLESS, Mark.HINT) or not self.cell & cells.FROZEN:
            return True
        return self.mark == Mark.STRAY and is_object(self.cell)

    @property
    def odd_flags(self) -> list[int]:
        """Which of `cells.FLAGS` are not as usual for its kind, by number."""
        odd = 0 if self.flags & BORN else cells.odd_flags(self.cell)
        return [number for number, flag in enumerate(cells.FLAGS.values()) if odd & flag]

    @property
    def tones(self) -> Tones:
        color, kind = cells.color_of(self.cell), cells.nearest_kind(self.cell)
        return CELL_TONES[color] if color and kind != "exit" else Tones.named(TABLE[kind].ink)

    @property
    def ground(self) -> Ink:
        tints = {Mark.SELECTED: Ink.SELECTION, Mark.GLOW: Ink.GLOW}
        if self.mark in tints:
            return tints[self.mark]
        if self.flags & HELD:
            return Ink.HELD
        if self.mark == Mark.LOST:
            return Ink.LOSS_GROUND
        if cells.COLORS[self.goal] == "white":
            return Ink.BUFFER
        return Ink.GROUND_ODD if self.flags & ODD else Ink.GROUND


def sights_of(board: Grid, goals: Grid, marks: Marks | None = None) -> Sights:
    sights = (goals & cells.COLOR_MASK).astype(np.uint32) << GOAL_SHIFT - cells.COLOR_SHIFT | board
    if marks is not None:
        sights |= marks.astype(np.uint32) << MARK_SHIFT
    return sights.astype(np.uint32, copy=False)


def distinct(sights: Sights) -> list[int]:
    ordered = np.sort(sights, axis=None)
    return [int(ordered[0]), *ordered[1:][ordered[1:] != ordered[:-1]].tolist()]


def held_by_agents(board: Grid) -> Sights:
    held = near(np.flatnonzero(board & HOLDING == HOLDING), 1, around_table(*board.shape))
    return held.reshape(board.shape) * np.uint32(HELD)
