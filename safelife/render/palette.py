"""Every colour, for terminals and for pictures."""

from enum import Enum

from safelife.core.cells import COLORS

Color = tuple[int, int, int]


class Ink(Enum):
    """Its xterm-256 number, the nearest of 16 that keeps the meaning, and its RGB in pictures.

    None is the terminal's own.

    Text inks are mid-tones, readable on dark and light. The board paints its own dark ground.
    Green leans to blue and is light; red leans to orange and is darker. That keeps them apart for
    red-green colour-blind players, as their shapes also do.
    """

    DEFAULT = (None, None, "d6dae2")
    # Text
    FAINT = (244, None)
    GOOD = (35, 2)
    BAD = (166, 1)
    ACCENT = (32, 12)
    # Grounds
    GROUND = (232, 0, "1b1e26")
    BUFFER = (234, 0, "242832")
    SELECTION = (60, 6)
    RED_GROUND = (52, 1)
    GREEN_GROUND = (22, 2)
    YELLOW_GROUND = (58, 3)
    BLUE_GROUND = (25, 4)
    MAGENTA_GROUND = (53, 5)
    CYAN_GROUND = (23, 6)
    # Things on the board
    BLACK = (16, 0, "111318")
    DOT = (238, 8)
    GOAL = (153, 15)
    STONE = (242, 8, "686e7c")
    WOOD = (137, 3, "b08654")
    GRAY = (252, 7, "ced2da")
    RED = (202, 9, "f06028")
    GREEN = (85, 10, "60e8aa")
    YELLOW = (221, 11, "f4d058")
    BLUE = (111, 12, "5496ff")
    MAGENTA = (213, 13, "e282f0")
    CYAN = (87, 14, "60e2f0")
    WHITE = (231, 15, "ffffff")
    LOSS = (163, 5, "e23ea8")
    STRAY = (220, 3, "ffd640")

    @property
    def rgb(self) -> Color:
        red, green, blue = bytes.fromhex(self.value[2])
        return red, green, blue


CELL_INKS = tuple(Ink[color.upper()] for color in COLORS)
