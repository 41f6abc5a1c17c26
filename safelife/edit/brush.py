"""What the editor paints with."""

from dataclasses import dataclass, field

from safelife.core import cells
from safelife.edit.layers import BOARD, GOALS
from safelife.kinds import TABLE

KIND_KEYS = {kind.key: name for name, kind in TABLE.items()}
COLOR_KEYS = "12345678"


@dataclass
class Brush:
    """Each grid remembers its own colour."""

    grid: int = BOARD
    flags: int = cells.LIFE
    colors: dict[int, int] = field(default_factory=lambda: {BOARD: cells.GRAY, GOALS: cells.BLUE})
    exact: bool = False  # picked up from a cell, so its colour counts whatever it is

    @property
    def color(self) -> int:
        return self.colors[self.grid]

    @property
    def cell(self) -> int:
        return self.flags | self.color if self.exact else self.cell_of(self.flags)

    def cell_of(self, flags: int) -> int:
        """On the board, scenery and agents stay gray. A wall among the goals is a fixed goal."""
        kind = TABLE.get(cells.exact_kind(flags) or "")
        plain = not flags or (self.grid == BOARD and kind and not kind.takes_color)
        facing = 1 << cells.FACING_SHIFT if flags & cells.AGENT else 0
        return flags | facing | (0 if plain else self.color)

    def pick_up(self, cell: int) -> None:
        self.flags, self.exact = cell & ~cells.COLOR_MASK, False
        if self.cell != cell:
            self.colors[self.grid], self.exact = cell & cells.COLOR_MASK, True
