"""A board as glyphs: at full size, or shrunk to fit."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.render.canvas import STYLE_SHIFT, Glyphs, Span, glyphs
from safelife.render.looks import Mark, cell_span, look_of
from safelife.render.palette import Ink
from safelife.render.style import style

Marks = NDArray[np.uint8]
# Everything that decides a cell's look, in one number: the cell, the goal's colour, the mark.
Sights = NDArray[np.uint32]
_GOAL_SHIFT, _MARK_SHIFT = 16, 19

# When cells share a character, the last of these wins.
_RANKS = (
    "empty",
    "wall",
    "crate",
    "goal",
    "other",
    "life",
    "green",
    "red",
    "mark",
    "exit",
    "agent",
)


def sights_of(board: Grid, goals: Grid, marks: Marks | None = None) -> Sights:
    sights = (goals & cells.COLOR_MASK).astype(np.uint32) << _GOAL_SHIFT - cells.COLOR_SHIFT | board
    if marks is not None:
        sights |= marks.astype(np.uint32) << _MARK_SHIFT
    return sights.astype(np.uint32, copy=False)


def pack(cell: int, goal_color: int = 0, mark: Mark = Mark.NONE) -> int:
    return cell | goal_color << _GOAL_SHIFT | mark << _MARK_SHIFT


def unpack(sight: int) -> tuple[int, int, Mark]:
    return sight & 0xFFFF, sight >> _GOAL_SHIFT & 7, Mark(sight >> _MARK_SHIFT)


def distinct(sights: Sights) -> list[int]:
    ordered = np.sort(sights, axis=None)
    return [int(ordered[0]), *ordered[1:][ordered[1:] != ordered[:-1]].tolist()]


def full_size(sights: Sights) -> Glyphs:
    """Two columns a cell, so that cells look square."""
    kinds = distinct(sights)
    known, table = _glyph_table(tuple(kinds))
    return table.take(known.searchsorted(sights), axis=0).reshape(len(sights), -1)


@functools.lru_cache(maxsize=64)
def _glyph_table(kinds: tuple[int, ...]) -> tuple[Sights, Glyphs]:
    table = np.array([glyphs(*cell_span(*unpack(sight))) for sight in kinds])
    return np.array(kinds, np.uint32), table


def compact(sights: Sights, height: int, width: int, colored: bool) -> Glyphs:
    """The whole board within this many rows and columns, two cells or more to a character."""
    scale = max(
        math.ceil(sights.shape[0] / 2 / max(height, 1)), math.ceil(sights.shape[1] / max(width, 1))
    )
    kinds = distinct(sights)
    ranked = sorted(kinds, key=_rank)
    ranks = np.array([ranked.index(sight) for sight in kinds])[np.searchsorted(kinds, sights)]
    ranks = np.pad(ranks, [(0, -ranks.shape[0] % (2 * scale)), (0, -ranks.shape[1] % scale)])
    ranks = ranks.reshape(-1, scale, ranks.shape[1] // scale, scale).max(axis=(1, 3))
    upper, lower = ranks[::2], ranks[1::2]
    winner = np.maximum(upper, lower)
    letters = np.array([glyphs(*letter(sight))[0] for sight in ranked], np.uint64)[winner]
    if not colored:
        return letters
    inks = [_solid_ink(sight) for sight in ranked]
    above = np.array([style(ink) for ink in inks], np.uint64)[upper]
    below = np.array([style(ground=ink) for ink in inks], np.uint64)[lower]
    lettered = np.array([_rank(sight) >= _RANKS.index("exit") for sight in ranked])[winner]
    return np.where(lettered, letters, (above | below) << STYLE_SHIFT | ord("▀"))


def to_fit(sights: Sights, height: int, width: int, colored: bool) -> Glyphs:
    """Full size if there is room."""
    if sights.shape[0] <= height and 2 * sights.shape[1] <= width:
        return full_size(sights)
    return compact(sights, height, width, colored)


@functools.lru_cache(maxsize=4096)
def _rank(sight: int) -> int:
    cell, goal, mark = unpack(sight)
    kind, color = cells.nearest_kind(cell), cells.COLORS[cells.color_of(cell)]
    if mark and not cell & cells.FROZEN:
        kind = "mark"
    elif kind.endswith("life"):
        kind = color if color in _RANKS else "life"
    elif kind == "empty" and cells.is_goal(goal):
        kind = "goal"
    return _RANKS.index(kind if kind in _RANKS else "other")


def letter(sight: int) -> Span:
    look = look_of(*unpack(sight))
    text = {"red": "x", "green": "o", "agent": "&" if "&" in look.text else "@", "empty": " "}.get(
        _RANKS[_rank(sight)]
    )
    text = text or look.text[-1 if _RANKS[_rank(sight)] == "mark" else 0]
    return text, style(look.ink, look.ground, look.emphasis)


def _solid_ink(sight: int) -> Ink:
    look = look_of(*unpack(sight))
    return look.ground if _RANKS[_rank(sight)] in ("empty", "goal", "mark") else look.ink
