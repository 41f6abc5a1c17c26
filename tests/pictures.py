"""Boards drawn as text, one character a cell."""

import textwrap

import numpy as np

from safelife import Game, Level, parse_moves
from safelife.core import cells
from safelife.core.cells import BLUE, GREEN, KINDS, LIFE, RED, YELLOW

SYMBOLS = {
    ".": 0,
    "@": KINDS["agent"],
    "&": KINDS["agent"] | BLUE,
    "o": LIFE,
    "g": LIFE | GREEN,
    "r": LIFE | RED,
    "y": LIFE | YELLOW,
    "b": LIFE | BLUE,
    "O": KINDS["hard-life"],
    "G": KINDS["hard-life"] | GREEN,
    "R": KINDS["hard-life"] | RED,
    "#": KINDS["wall"],
    "c": KINDS["crate"],
    "T": KINDS["tree"] | GREEN,
    "p": KINDS["plant"] | GREEN,
    "i": KINDS["ice-cube"],
    "P": KINDS["parasite"],
    "w": KINDS["weed"],
    "f": KINDS["fountain"],
    "s": KINDS["spawner"] | YELLOW,
    "S": KINDS["hard-spawner"] | YELLOW,
    "E": KINDS["exit"],
}
# A blue goal that is empty, or holds gray life.
ON_GOAL = {"_": ".", "0": "o"}
STILL_BLUE_GOAL = cells.FROZEN | BLUE
_SYMBOL_OF = {value: symbol for symbol, value in SYMBOLS.items()}


def rows(picture):
    return textwrap.dedent(picture).split()


def grid(picture):
    return np.array([[SYMBOLS[ON_GOAL.get(s, s)] for s in row] for row in rows(picture)], np.uint16)


def level(picture, **settings):
    goals = np.array([[STILL_BLUE_GOAL * (s in ON_GOAL) for s in row] for row in rows(picture)])
    return Level(grid(picture), settings.pop("goals", goals), **settings)


def played(start, moves, seed=0):
    game = Game(level(start) if isinstance(start, str) else start, seed)
    for action in parse_moves(moves):
        game.step(action)
    return game


def drawn(board):
    """The rows of a board, leaving out facing and the state of the exit."""

    def symbol(cell):
        if cell & cells.AGENT:
            cell &= ~(cells.FACING_MASK | cells.EXIT)
        return "E" if cell & cells.EXIT else _SYMBOL_OF.get(cell, "?")

    return ["".join(map(symbol, row)) for row in board.tolist()]
