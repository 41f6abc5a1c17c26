"""Every colour, for terminals and for pictures."""

from enum import Enum
from typing import NamedTuple

from safelife.core.cells import COLORS


class Ink(Enum):
    """Its RGB, its xterm-256 number, and the nearest of 16 that keeps the meaning.

    None is the terminal's own. Text inks are mid-tones, readable on dark and light. The board
    paints its own dark ground, and brightness follows importance: the player, life, goals, scenery.
    Green leans to blue and is light; red leans to orange and is darker. That keeps them apart for
    red-green colour-blind players, as their shapes also do.
    """

    DEFAULT = ("d6dae2", None, None)
    # Text
    FAINT = ("808694", 244, None)
    GOOD = ("1fb573", 35, 2)
    BAD = ("e0601e", 166, 1)
    ACCENT = ("3a96e8", 32, 12)
    STAR = ("dba51c", 178, 3)
    # Grounds
    BLACK = ("0b0d12", 16, 0)
    GROUND = ("151923", 233, 0)
    GROUND_ODD = ("191e29", 234, 0)
    BUFFER = ("0f1219", 232, 0)
    HELD = ("1d4450", 23, 0)
    HELD_DOT = ("3a7d8e", 37, 6)  # for 16 colours, and for those to whom the tint looks like a wall
    GLOW = ("2f8796", 30, 6)
    SELECTION = ("565a8c", 60, 5)
    DOT = ("444a58", 238, 8)
    # Things, each with a light and a dark
    STONE = ("424960", 238, 8)
    STONE_LIGHT = ("4d556e", 239, 8)
    STONE_DARK = ("343a4c", 237, 0)
    WOOD = ("6f5133", 94, 3)
    WOOD_LIGHT = ("806040", 137, 3)
    WOOD_DARK = ("453320", 235, 0)
    GRAY = ("c3c8d4", 251, 7)
    GRAY_LIGHT = ("e4e7ee", 254, 15)
    GRAY_DARK = ("737a8c", 243, 8)
    RED = ("f2552c", 202, 9)
    RED_LIGHT = ("ff9a70", 209, 9)
    RED_DARK = ("8c2410", 88, 1)
    GREEN = ("4fe39f", 85, 10)
    GREEN_LIGHT = ("b8ffdc", 158, 10)
    GREEN_DARK = ("23915f", 29, 2)
    YELLOW = ("e8c24a", 221, 11)
    YELLOW_LIGHT = ("fff0a8", 229, 15)
    YELLOW_DARK = ("85691c", 100, 3)
    BLUE = ("4d8dff", 33, 12)
    BLUE_LIGHT = ("a8c8ff", 153, 15)
    BLUE_DARK = ("2450b8", 25, 4)
    MAGENTA = ("d77cf0", 177, 13)
    MAGENTA_LIGHT = ("f2c4ff", 225, 15)
    MAGENTA_DARK = ("6a2f80", 54, 5)
    CYAN = ("45d4ee", 45, 14)
    CYAN_LIGHT = ("d2fbff", 195, 15)
    CYAN_DARK = ("1f7488", 30, 6)
    WHITE = ("ffffff", 231, 15)
    WHITE_LIGHT = ("fffffe", 231, 15)
    WHITE_DARK = ("9aa0b0", 247, 7)
    # Marks
    LOSS = ("ff3db4", 199, 13)
    LOSS_GROUND = ("3d1635", 53, 0)
    STRAY = ("ff9f0a", 214, 3)

    __hash__ = object.__hash__  # Enum's own is written in Python, and inks are keys in every frame

    @property
    def rgb(self) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self.value[0]))


class Tones(NamedTuple):
    main: Ink
    light: Ink
    dark: Ink

    @classmethod
    def named(cls, name: str) -> Tones:
        return cls(Ink[name], Ink[f"{name}_LIGHT"], Ink[f"{name}_DARK"])


CELL_TONES = tuple(Tones.named(color.upper()) for color in COLORS)
