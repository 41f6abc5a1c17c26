"""How each cell looks: two characters whose shape alone tells what it is."""

import functools
from enum import IntEnum
from typing import NamedTuple

from safelife.core import cells
from safelife.kinds import TABLE
from safelife.render.canvas import Span
from safelife.render.palette import CELL_INKS, Ink
from safelife.render.style import BOLD, REVERSE, STAND_OUT, UNDERLINE, style


class Mark(IntEnum):
    """Something said about a cell, on top of what it is."""

    NONE = 0
    LOST = 1  # green that is gone, or will be
    STRAY = 2  # green that should not be there, or will grow
    DYING = 3  # in a preview
    BORN = 4
    WAITING = 5  # an agent that the player is not steering
    SELECTED = 6
    RESTLESS = 7  # will not hold still


class Look(NamedTuple):
    text: str
    ink: Ink
    ground: Ink
    emphasis: int


# In the order of cells.COLORS.
_GROUNDS = (
    *(Ink.GROUND, Ink.RED_GROUND, Ink.GREEN_GROUND, Ink.YELLOW_GROUND),
    *(Ink.BLUE_GROUND, Ink.MAGENTA_GROUND, Ink.CYAN_GROUND, Ink.BUFFER),
)
_LIFE = ("OO", "><", "()", "**", "==", "&&", "~~", "$$")
_HARD_LIFE = ("O#", "}{", "{}", "*#", "=#", "&#", "~#", "$#")
_EMPTY = (" ·", "[r", "[g", "[y", "[]", "[m", "[c", "  ")
_AGENT = ("@▲", "@►", "@▼", "◄@")


@functools.lru_cache(maxsize=4096)
def look_of(cell: int, goal_color: int = 0, mark: Mark = Mark.NONE) -> Look:
    kind, color = cells.nearest_kind(cell), cells.color_of(cell)
    ink = CELL_INKS[color] if color else Ink[TABLE[kind].ink]
    ground, on_goal = _GROUNDS[goal_color], cells.is_goal(goal_color)
    emphasis = BOLD | (REVERSE if TABLE[kind].solid else 0) | (UNDERLINE if on_goal else 0)
    if kind == "empty":
        text, ink, emphasis = _EMPTY[goal_color], Ink.GOAL if on_goal else Ink.DOT, 0
    elif kind == "agent":
        text = _AGENT[cells.facing_of(cell)]
        if mark == Mark.WAITING:
            return Look(text.replace("@", "&"), ink, ground, emphasis ^ REVERSE)
    elif kind == "exit":
        text, ink, emphasis = ("EX", Ink.CYAN, BOLD | REVERSE) if color else ("ex", Ink.CYAN, BOLD)
    elif text := TABLE[kind].glyphs:
        emphasis = 0 if kind in ("wall", "crate") else emphasis
    else:
        text = (_LIFE if kind == "life" else _HARD_LIFE)[color]

    if mark == Mark.SELECTED:
        ink = Ink.GOAL if kind == "empty" else ink
        return Look(text.replace("█", "▓"), ink, Ink.SELECTION, emphasis & ~REVERSE | STAND_OUT)
    if mark == Mark.RESTLESS:
        shape = text[0] if cell or on_goal else "?"
        return Look(shape + "?", Ink.WHITE, Ink.LOSS, BOLD | STAND_OUT)
    if mark in (Mark.NONE, Mark.WAITING) or (kind != "empty" and cell & cells.FROZEN):
        return Look(text, ink, ground, emphasis)
    if mark in (Mark.LOST, Mark.DYING):
        sign = "!" if mark == Mark.LOST else "x"
        return Look((text[0] if cell else sign) + sign, Ink.WHITE, Ink.LOSS, BOLD | STAND_OUT)
    return Look((text[0] if cell else "+") + "+", Ink.BLACK, Ink.STRAY, STAND_OUT)


@functools.lru_cache(maxsize=4096)
def cell_span(cell: int, goal_color: int = 0, mark: Mark = Mark.NONE) -> Span:
    look = look_of(cell, goal_color, mark)
    return look.text, style(look.ink, look.ground, look.emphasis)
