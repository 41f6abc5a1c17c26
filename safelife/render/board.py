"""A board as glyphs: at any zoom, or shrunk to fit."""

import functools
import math

import numpy as np

from safelife.core import cells
from safelife.render.canvas import BLANK, STYLE_SHIFT, Glyphs, Span, line_glyphs
from safelife.render.looks import look_of
from safelife.render.palette import CELL_TONES, Ink
from safelife.render.sights import ODD, Mark, Sight, Sights, distinct
from safelife.render.style import BOLD, INK_BITS, INK_NUMBERS, INKS, style
from safelife.render.theme import Theme
from safelife.render.tiles import Pixels, tile

# When cells share a character, the last of these wins.
_RANKS = (
    *("empty", "wall", "crate", "goal", "other"),
    *("life", "green", "red", "harm", "exit", "agent"),
)


def half_blocks(pixels: Pixels) -> Glyphs:
    """Two pixels to a character. The lower block is used, as the upper leaves lines in xterm."""
    upper, lower = pixels[::2].astype(np.uint64), pixels[1::2].astype(np.uint64)
    halves = np.where(upper == lower, np.uint64(BLANK), lower << STYLE_SHIFT | ord("▄"))
    return halves | upper << INK_BITS + STYLE_SHIFT


def cell_glyphs(sight: Sight, zoom: int, theme: Theme) -> Glyphs:
    if zoom == 1:
        return line_glyphs(look_of(sight, theme))[None]
    pixels = tile(sight, 2 * zoom, not theme.tints)
    drawn = half_blocks(pixels)
    if sight.neighbors is not None:
        row, column = (zoom - 1) // 2, zoom - 1
        alive = sight.kind != "empty"
        ground = sight.tones.main if alive else INKS[pixels[2 * row + 1, column]]
        ink = Ink.BLACK if alive else Ink.WHITE if sight.neighbors == 3 else Ink.FAINT
        drawn[row, column] = line_glyphs(str(sight.neighbors), style(ink, ground, BOLD))[0]
    return drawn


@functools.lru_cache(maxsize=8)
def chequered(rows: int, columns: int) -> Sights:
    return (np.indices((rows, columns)).sum(0) % 2 * ODD).astype(np.uint32)


def zoomed(sights: Sights, theme: Theme, zoom: int = 1, seen: set[int] | None = None) -> Glyphs:
    """`seen` gains the sights that were drawn."""
    sights = sights | chequered(*sights.shape)
    kinds = distinct(sights)
    if seen is not None:
        seen.update(kinds)
    known, table = _glyph_table(tuple(kinds), zoom, theme)
    drawn = table.take(known.searchsorted(sights), axis=0)
    return drawn.swapaxes(1, 2).reshape(len(sights) * zoom, -1)


@functools.lru_cache(maxsize=64)
def _glyph_table(kinds: tuple[int, ...], zoom: int, theme: Theme) -> tuple[Sights, Glyphs]:
    return np.array(kinds, np.uint32), np.array([_glyphs_of(n, zoom, theme) for n in kinds])


@functools.lru_cache(maxsize=4096)
def _glyphs_of(packed: int, zoom: int, theme: Theme) -> Glyphs:
    return cell_glyphs(Sight.unpack(packed), zoom, theme)


def compact(sights: Sights, height: int, width: int, theme: Theme) -> Glyphs:
    """The whole board within this many rows and columns, two cells or more to a character."""
    scale = max(
        math.ceil(sights.shape[0] / 2 / max(height, 1)), math.ceil(sights.shape[1] / max(width, 1))
    )
    kinds = distinct(sights)
    ranked = sorted(map(Sight.unpack, kinds), key=_rank)
    ranks = np.array([ranked.index(Sight.unpack(n)) for n in kinds])[np.searchsorted(kinds, sights)]
    ranks = np.pad(ranks, [(0, -ranks.shape[0] % (2 * scale)), (0, -ranks.shape[1] % scale)])
    ranks = ranks.reshape(-1, scale, ranks.shape[1] // scale, scale).max(axis=(1, 3))
    winner = np.maximum(ranks[::2], ranks[1::2])
    letters = np.array([line_glyphs([letter(sight, theme)])[0] for sight in ranked])[winner]
    if not theme.half_blocks:
        return letters
    inks = np.array([INK_NUMBERS[_solid_ink(sight)] for sight in ranked], np.uint8)
    lettered = np.array([_rank(sight) >= _RANKS.index("exit") for sight in ranked])[winner]
    return np.where(lettered, letters, half_blocks(inks[ranks]))


def to_fit(sights: Sights, height: int, width: int, theme: Theme) -> Glyphs:
    """As large as there is room for."""
    most = min(height // sights.shape[0], width // 2 // sights.shape[1], theme.largest_zoom)
    if most < 1:
        return compact(sights, height, width, theme)
    return zoomed(sights, theme, max(zoom for zoom in theme.zooms if zoom <= most))


@functools.lru_cache(maxsize=4096)
def _rank(sight: Sight) -> int:
    kind, color = sight.kind, cells.COLORS[cells.color_of(sight.cell)]
    if sight.mark == Mark.LOST and kind == "empty":
        kind = "harm"
    elif kind.endswith("life"):
        kind = color if color in _RANKS else "life"
    elif kind == "empty" and cells.is_goal(sight.goal):
        kind = "goal"
    return _RANKS.index(kind if kind in _RANKS else "other")


def letter(sight: Sight, theme: Theme) -> Span:
    rank, look = _RANKS[_rank(sight)], look_of(sight, theme)
    agent = "&" if sight.mark == Mark.WAITING else "@"
    own = {"red": "x", "green": "o", "agent": agent, "empty": " ", "harm": "!"}
    text, drawn_in = look[rank == "harm"]
    return own.get(rank, text), drawn_in


def _solid_ink(sight: Sight) -> Ink:
    own = {"empty": sight.ground, "goal": CELL_TONES[sight.goal].dark, "harm": Ink.LOSS}
    return own.get(_RANKS[_rank(sight)], sight.tones.main)
