"""The characters that stand for cells in a picture."""

import itertools
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.core.cell_words import cell, cell_words
from safelife.core.cells import Grid
from safelife.support.errors import LevelError

# These never change within a version of the text form.
USUAL_WORDS = {
    ".": "empty",
    "@": "agent",
    "E": "exit",
    "#": "wall",
    "c": "crate",
    "i": "ice cube",
    "o": "life",
    "g": "green life",
    "r": "red life",
    "y": "yellow life",
    "b": "blue life",
    "O": "hard life",
    "G": "hard green life",
    "R": "hard red life",
    "T": "green tree",
    "p": "green plant",
    "w": "weed",
    "P": "parasite",
    "f": "fountain",
    "s": "yellow spawner",
    "S": "hard yellow spawner",
    "_": "empty on blue goal",
    "0": "life on blue goal",
    ",": "white empty",
}
RESERVED = ":=/"  # they mark properties, legends and comments
FIXED_BLUE_GOAL = cells.FROZEN | cells.BLUE
_SPARE = "123456789ABCDFHIJKLMNQUVWXYZadehjklmnqtuvxz+*~?!"
_FIRST_CHOICES = {"agent": "&$%", "exit": "X"}


class Meaning(NamedTuple):
    cell: int
    goal: int = 0


def meaning_of(words: str) -> Meaning:
    """From "red life", "red life on blue goal" or "blue goal". A goal is fixed unless it says."""
    found = re.fullmatch(r"(?:(.*)\bon\b)?(?: +an?\b)?(.*)\bgoal", words.strip().casefold())
    if not found:
        return Meaning(cell(words))
    goal, is_colour = cell(found[2]), len(found[2].split()) == 1
    fixed = is_colour and not goal & ~cells.COLOR_MASK
    return Meaning(cell(found[1] or "empty"), goal | cells.FROZEN * fixed)


def words_for(meaning: Meaning) -> str:
    goal = "blue" if meaning.goal == FIXED_BLUE_GOAL else cell_words(meaning.goal)
    return cell_words(meaning.cell) + (f" on {goal} goal" if meaning.goal else "")


USUAL = {symbol: meaning_of(words) for symbol, words in USUAL_WORDS.items()}


def check_symbol(symbol: str) -> None:
    if len(symbol) != 1 or symbol in RESERVED or symbol.isspace():
        raise LevelError(
            f"'{symbol}' cannot be a symbol: use one character, and none of {RESERVED}"
        )


class Drawing(NamedTuple):
    board: list[str]
    goals: list[str]  # none if the board's picture shows them
    legend: dict[str, Meaning]  # of the symbols that are not the usual ones


def draw(board: Grid, goals: Grid) -> Drawing:
    """A cell's symbol depends on the cell, and hardly on what else is there."""
    simple = bool(((goals == 0) | (goals == FIXED_BLUE_GOAL)).all())
    wide = goals.astype(np.uint32)
    # On the goal grid, a fixed blue goal looks as it does on the board.
    layers = [board | wide << 16] if simple else [board, wide << 16 * (goals == FIXED_BLUE_GOAL)]
    packed, places = np.unique(np.stack(layers), return_inverse=True)
    meanings = [Meaning(value & 0xFFFF, value >> 16) for value in packed.tolist()]
    symbols, taken, more = {m: s for s, m in USUAL.items()}, set(USUAL), _other_letters()
    for meaning in (each for each in meanings if each not in symbols):
        start = zlib.crc32(repr(tuple(meaning)).encode()) % len(_SPARE)
        choices = _FIRST_CHOICES.get(cells.nearest_kind(meaning.cell), "")
        choices += _SPARE[start:] + _SPARE[:start]
        symbols[meaning] = next((s for s in choices if s not in taken), None) or next(more)
        taken.add(symbols[meaning])
    letters = np.array([symbols[meaning] for meaning in meanings])[places.ravel()]
    rows = letters.view(f"U{board.shape[1]}").tolist()
    legend = {symbols[meaning]: meaning for meaning in meanings if symbols[meaning] not in USUAL}
    return Drawing(rows[: len(board)], rows[len(board) :], legend)


def _other_letters() -> Iterator[str]:
    """For a level with more kinds of cell than ASCII has symbols."""
    return filter(str.isalpha, map(chr, itertools.count(0xC0)))
