"""Colours and emphasis, packed into one small integer."""

from enum import Enum

Style = int


class Ink(Enum):
    """(xterm-256 number, nearest of 16 that keeps the meaning). None is the terminal's own.

    Text inks are mid-tones, readable on dark and light. The board paints its own dark ground.
    Green leans to blue and is light; red leans to orange and is darker. That keeps them apart for
    red-green colour-blind players, as their shapes also do.
    """

    DEFAULT = (None, None)
    # Text
    FAINT = (244, None)
    GOOD = (35, 2)
    BAD = (166, 1)
    ACCENT = (32, 12)
    # Grounds
    GROUND = (232, 0)
    BUFFER = (234, 0)
    SELECTION = (60, 6)
    RED_GROUND = (52, 1)
    GREEN_GROUND = (22, 2)
    YELLOW_GROUND = (58, 3)
    BLUE_GROUND = (25, 4)
    MAGENTA_GROUND = (53, 5)
    CYAN_GROUND = (23, 6)
    # Things on the board
    BLACK = (16, 0)
    DOT = (238, 8)
    GOAL = (153, 15)
    STONE = (242, 8)
    WOOD = (137, 3)
    GRAY = (252, 7)
    RED = (202, 9)
    GREEN = (85, 10)
    YELLOW = (221, 11)
    BLUE = (111, 12)
    MAGENTA = (213, 13)
    CYAN = (87, 14)
    WHITE = (231, 15)
    LOSS = (163, 5)
    STRAY = (220, 3)


INKS = tuple(Ink)
_INK_BITS = 6
BOLD, REVERSE, UNDERLINE = (1 << 2 * _INK_BITS + i for i in range(3))
# Reversed only where there is no colour to do the job.
STAND_OUT = UNDERLINE << 1


def style(ink: Ink = Ink.DEFAULT, ground: Ink = Ink.DEFAULT, emphasis: int = 0) -> Style:
    return INKS.index(ink) | INKS.index(ground) << _INK_BITS | emphasis


def inks_of(packed: Style) -> tuple[Ink, Ink]:
    mask = (1 << _INK_BITS) - 1
    return INKS[packed & mask], INKS[packed >> _INK_BITS & mask]


PLAIN = style()
FAINT = style(Ink.FAINT)
GOOD = style(Ink.GOOD, emphasis=BOLD)
BAD = style(Ink.BAD, emphasis=BOLD)
CURSOR = style(Ink.BLACK, Ink.CYAN, BOLD | STAND_OUT | UNDERLINE)
ACCENT = style(Ink.ACCENT, emphasis=BOLD)
