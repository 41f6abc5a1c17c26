"""Reading a picture of a board, one character to a cell."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from safelife.core.cells import Grid
from safelife.core.grids import check_shape, size_text
from safelife.core.level import Level
from safelife.files.symbols import USUAL, Meaning, check_symbol, meaning_of
from safelife.files.text_lines import COMMENT, Piece
from safelife.support.errors import LevelError


def level_from_picture(
    board: str,
    legend: Mapping[str, str | int] | None = None,
    goals: str | None = None,
    **properties: Any,
) -> Level:
    """Pictures are as in the text form. `legend` adds symbols, as in `{"x": "blue tree"}`."""
    symbols = dict(USUAL)
    for symbol, what in (legend or {}).items():
        check_symbol(symbol)
        symbols[symbol] = meaning_of(what) if isinstance(what, str) else Meaning(int(what))
    if not (rows := _rows(board)):
        raise LevelError("the picture is empty")
    return Level(*read_pictures(rows, _rows(goals or ""), symbols), **properties)


def read_pictures(
    board: Sequence[Piece], goals: Sequence[Piece], symbols: Mapping[str, Meaning]
) -> tuple[Grid, Grid]:
    """The goals are those that the board's symbols stand on, and those of the second picture."""
    grid, under = _read(board, symbols)
    if not goals:
        return grid, under
    things, fixed = _read(goals, symbols)
    if things.shape != grid.shape:
        sizes = size_text(things.shape), size_text(grid.shape)
        raise goals[0].error(f"the goals are {sizes[0]}, but the board is {sizes[1]}")
    given = np.where(fixed, fixed, things)
    for row, column in np.argwhere((given != 0) & (under != 0) & (given != under))[:1].tolist():
        raise goals[row].error("the board's picture puts another goal here", column)
    return grid, given | under


def _read(rows: Sequence[Piece], symbols: Mapping[str, Meaning]) -> tuple[Grid, Grid]:
    lengths = [len(row.text) for row in rows]
    width = max(dict.fromkeys(lengths), key=lengths.count)
    for row in rows:
        if unknown := set(row.text) - symbols.keys():
            at = min(map(row.text.index, unknown))
            raise row.error(_why_unknown(row.text[at:], symbols), at)
        if len(row.text) != width:
            message = f"this row has {len(row.text)} cells, but others have {width}"
            raise row.error(message, min(width, len(row.text)))
    with rows[0].blamed():
        check_shape((len(rows), width), "the picture")
    letters = np.array([row.text for row in rows]).view("U1")
    used, places = np.unique(letters, return_inverse=True)
    meanings = np.array([symbols[symbol] for symbol in used.tolist()], np.uint16)
    grid, goals = meanings[places.ravel()].T.reshape(2, len(rows), width)
    return grid, goals


def _why_unknown(rest: str, symbols: Mapping[str, Meaning]) -> str:
    """`rest` is a row, from its first character that is not in the legend."""
    symbol = rest[0]
    if rest.lstrip().startswith(COMMENT):
        return "a comment needs a line of its own"
    if symbol.isspace():
        return "a picture has no spaces in it; an empty cell is a dot"
    if not symbol.isprintable():
        return f"there is an invisible character here (U+{ord(symbol):04X}); delete it"
    if symbol == "…":
        return "this is one character, and not three dots; type the dots again"
    other = f", or write '{symbol.swapcase()}'" * (symbol.swapcase() in symbols)
    return f"'{symbol}' is not in the legend; add `{symbol} = ...`{other}"


def _rows(picture: str) -> list[Piece]:
    lines = enumerate(picture.splitlines(), start=1)
    return [
        Piece(line.strip(), number, len(line) - len(line.lstrip()) + 1)
        for number, line in lines
        if line.strip()
    ]
