"""The game's name, in life cells."""

import functools

import numpy as np

from safelife.render.board import half_blocks
from safelife.render.canvas import STYLE_SHIFT, Glyphs
from safelife.render.palette import Ink
from safelife.render.style import INK_NUMBERS, REVERSE

_PICTURE = """
.ggg..gg..ggg.ggg..o...r.ooo.ooo
g....g..g.g...g....o.....o...o..
.gg..gggg.gg..gg...o...o.oo..oo.
...g.g..g.g...g....o...o.o...o..
ggg..g..g.g...ggg..ooo.o.o...ooo
................................
"""
_INKS = {"g": Ink.GOOD, "o": Ink.ACCENT, "r": Ink.RED, ".": Ink.DEFAULT}


@functools.cache
def logo(large: bool) -> Glyphs:
    """On the terminal's own ground."""
    pixels = np.array([[INK_NUMBERS[_INKS[sign]] for sign in row] for row in _PICTURE.split()])
    if large:
        pixels = pixels[:-1].repeat(2, 0).repeat(2, 1)
    drawn = half_blocks(pixels)
    # The terminal's ground is no ink, so above it the colours are swapped.
    above_nothing = (pixels[::2] != pixels[1::2]) & (pixels[1::2] == INK_NUMBERS[Ink.DEFAULT])
    upper = (pixels[::2].astype(np.uint64) | REVERSE) << STYLE_SHIFT | ord("▄")
    return np.where(above_nothing, upper, drawn)
