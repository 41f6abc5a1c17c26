"""What the editor paints with."""

from dataclasses import dataclass, field

from safelife.core import cells
from safelife.edit.layers import BOARD, GOALS

# The original's letters, in the palette's order.
KIND_KEYS = {
    "x": "empty",
    "a": "agent",
    "e": "exit",
    "c": "life",
    "w": "wall",
    "r": "crate",
    "T": "tree",
    "t": "plant",
    "C": "hard-life",
    "n": "spawner",
    "N": "hard-spawner",
    "i": "ice-cube",
    "d": "weed",
    "p": "parasite",
    "f": "fountain",
}
COLOR_KEYS = "12345678"
_ALWAYS_GRAY = ("wall", "crate", "exit", "agent", "ice-cube")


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
        plain = not flags or (self.grid == BOARD and cells.exact_kind(flags) in _ALWAYS_GRAY)
        facing = 1 << cells.FACING_SHIFT if flags & cells.AGENT else 0
        return flags | facing | (0 if plain else self.color)

    def pick_up(self, cell: int) -> None:
        self.flags, self.exact = cell & ~cells.COLOR_MASK, False
        if self.cell != cell:
            self.colors[self.grid], self.exact = cell & cells.COLOR_MASK, True
