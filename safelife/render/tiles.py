"""A cell as a square of pixels, from the pictures in `sprites.txt`."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from safelife.core import cells
from safelife.render import sights
from safelife.render.palette import CELL_TONES, Ink, Tones
from safelife.render.sights import Mark, Sight
from safelife.render.style import INK_NUMBERS

Pixels = NDArray[np.uint8]  # numbers of inks

SIDES = (4, 6, 8)
# Where, of 4x4 places, a speck says that a flag is not as usual. In the order of cells.FLAGS.
_ODD_PLACES = ((1, 1), (1, 2), (0, 1), (2, 1), (2, 2), (0, 0), (1, 0), (2, 0), (0, 2), (3, 1))
_MARKS = {
    Mark.LOST: ("lost", Ink.LOSS),
    Mark.DOOMED: ("top-corner", Ink.LOSS),
    Mark.STRAY: ("bottom-corner", Ink.STRAY),
    Mark.SPREADING: ("speck", Ink.YELLOW_DARK),
    Mark.TRAIL: ("trail", Ink.DOT),
    Mark.RESTLESS: ("top-corner", Ink.LOSS),
    Mark.HINT: ("cursor", Ink.YELLOW),
}


@functools.cache
def sprites() -> dict[str, dict[int, NDArray[np.str_]]]:
    """By name and side."""
    found = {}
    for block in Path(__file__).with_name("sprites.txt").read_text("ascii").split("\n\n")[1:]:
        name, *rows = block.split()
        found[name] = {n: np.array([list(row) for row in rows if len(row) == n]) for n in SIDES}
    return found


@functools.lru_cache(maxsize=4096)
def tile(sight: Sight, side: int, dotted: bool = False) -> Pixels:
    """The side is a multiple of one of SIDES. Dots stand in where the chequer cannot show."""
    drawn = max(n for n in SIDES if side % n == 0)
    pixels = np.full((drawn, drawn), INK_NUMBERS[sight.ground], np.uint8)
    for name, tones in _layers(sight, dotted):
        sprite = sprites()[name][drawn]
        if name == "agent" and cells.DIRECTIONS[cells.facing_of(sight.cell)] == "left":
            sprite = sprite[:, ::-1]
        for sign, ink in zip("#+-kwe", (*tones, Ink.BLACK, Ink.WOOD, Ink.BLUE), strict=True):
            pixels[sprite == sign] = INK_NUMBERS[ink]
    for number in sight.odd_flags:
        row, column = (place * drawn // 4 for place in _ODD_PLACES[number])
        pixels[row : row + drawn // 4, column : column + drawn // 4] = INK_NUMBERS[
            Ink.MAGENTA_LIGHT
        ]
    return pixels.repeat(side // drawn, 0).repeat(side // drawn, 1)


def _layers(sight: Sight, dotted: bool) -> list[tuple[str, Tones]]:
    """From the bottom up."""

    def flat(ink: Ink) -> Tones:
        return Tones(ink, ink, ink)

    kind, tones, goal = sight.kind, sight.tones, CELL_TONES[sight.goal]
    held, layers = sight.flags & sights.HELD, []
    if kind == "empty" and (held or dotted):
        layers.append(("dot", flat(Ink.HELD_DOT if held else Ink.DOT)))
    if cells.is_goal(sight.goal):
        # What stands on a goal would cover its outline, so there the whole tile takes its colour.
        under = goal.main if kind.endswith("life") else goal.dark
        layers.append(("goal", goal) if kind == "empty" else ("wall", flat(under)))
    if sight.flags & sights.DYING or sight.mark == Mark.WAITING:
        tones = Tones(tones.dark, tones.main, Ink.DOT)
    if sight.flags & sights.BORN:
        layers.append(("born", tones))
    elif kind.endswith("life"):
        own = f"{cells.COLORS[cells.color_of(sight.cell)]}-life"
        layers.append((own if own in sprites() else "life", tones))
        layers += [("hard", tones)] if kind == "hard-life" else []
        layers += [("crumbling", flat(sight.ground))] if sight.flags & sights.DYING else []
    elif kind != "empty":
        is_open = kind == "exit" and cells.color_of(sight.cell)
        layers.append(("open-exit" if is_open else kind, tones))
    if sight.mark == Mark.SELECTED and kind != "empty":
        layers.append(("cursor", flat(Ink.SELECTION)))
    elif sight.mark in _MARKS and sight.shows_mark:
        name, ink = _MARKS[sight.mark]
        layers.append(("top-corner" if name == "lost" and sight.cell else name, flat(ink)))
    if sight.flags & sights.CURSOR:
        layers.append(("cursor", flat(Ink.STRAY)))
    return layers
