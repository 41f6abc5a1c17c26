"""What a cell's sixteen bits mean, and the names of the usual combinations."""

import numpy as np
from numpy.typing import NDArray

from safelife.kinds import TABLE

Grid = NDArray[np.uint16]

ALIVE = 1 << 0
AGENT = 1 << 1
PUSHABLE = 1 << 2
DESTRUCTIBLE = 1 << 3
FROZEN = 1 << 4
PRESERVING = 1 << 5
INHIBITING = 1 << 6
SPAWNING = 1 << 7
EXIT = 1 << 8
PULLABLE = 1 << 15

COLOR_SHIFT = 9
COLOR_MASK = 7 << COLOR_SHIFT
COLORS = ("gray", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
GRAY, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE = (i << COLOR_SHIFT for i in range(8))

FACING_SHIFT = 12
FACING_MASK = 3 << FACING_SHIFT
DIRECTIONS = ("up", "right", "down", "left")

MOVABLE = PUSHABLE | PULLABLE
# A frozen cell with none of these is scenery: nobody can change it, and it scores nothing.
CHANGEABLE = DESTRUCTIBLE | MOVABLE

LIFE = ALIVE | DESTRUCTIBLE
PLAYER = AGENT | FROZEN | DESTRUCTIBLE | PRESERVING | INHIBITING

FLAGS = {
    "alive": ALIVE,
    "agent": AGENT,
    "pushable": PUSHABLE,
    "pullable": PULLABLE,
    "destructible": DESTRUCTIBLE,
    "frozen": FROZEN,
    "preserving": PRESERVING,
    "inhibiting": INHIBITING,
    "spawning": SPAWNING,
    "exit": EXIT,
}

KINDS = {name: sum(FLAGS[flag] for flag in kind.flags.split()) for name, kind in TABLE.items()}
_KIND_OF_FLAGS = {flags: name for name, flags in KINDS.items()}


def color_of(cell: int) -> int:
    """The colour as an index into COLORS."""
    return (cell & COLOR_MASK) >> COLOR_SHIFT


def facing_of(cell: int) -> int:
    """The direction as an index into DIRECTIONS."""
    return (cell & FACING_MASK) >> FACING_SHIFT


def is_goal(color: int) -> bool:
    """For a colour on the goal grid. Gray is none, and white marks the gaps between regions."""
    return COLORS[color] not in ("gray", "white")


def exit_mask(grid: Grid) -> NDArray[np.bool_]:
    """On an agent the same flag means "may leave", which does not make it an exit."""
    return grid & (EXIT | AGENT) == EXIT


def without_agents(grid: Grid) -> Grid:
    return grid * (grid & AGENT == 0)


def flag_names(cell: int) -> list[str]:
    return [name for name, flag in FLAGS.items() if cell & flag]


def exact_kind(cell: int) -> str | None:
    """The named kind with just these flags, if there is one."""
    return "agent" if cell & AGENT else _KIND_OF_FLAGS.get(cell & ~(COLOR_MASK | FACING_MASK))


def nearest_kind(cell: int) -> str:
    """The named kind that a cell behaves most like. Any mix of flags is legal."""
    if cell & EXIT and not cell & AGENT:
        return "exit"
    if (kind := exact_kind(cell)) and (kind != "empty" or cell == 0):
        return kind

    def difference(name: str) -> int:
        differing = KINDS[name] ^ cell
        return differing.bit_count() + 3 * (differing & (ALIVE | SPAWNING | PUSHABLE)).bit_count()

    return min(sorted(KINDS.keys() - {"empty", "exit", "agent"}), key=difference)


def odd_flags(cell: int) -> int:
    """The flags in which a cell differs from its kind, and so behaves otherwise."""
    # Agents are made both with and without DESTRUCTIBLE, and their EXIT comes and goes.
    ignored = EXIT | DESTRUCTIBLE if cell & AGENT else 0
    return (cell ^ KINDS[nearest_kind(cell)]) & sum(FLAGS.values()) & ~ignored


def cell_name(cell: int) -> str:
    """For example `crate-gray`; an unnamed mix lists its flags, as in `pushable+frozen-red`."""
    kind = exact_kind(cell) or "+".join(flag_names(cell)) or "unknown"
    return f"{kind}-{COLORS[color_of(cell)]}"
