"""Boards as pictures. Pillow's one home."""

import functools
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from safelife.render.board import chequered
from safelife.render.palette import Ink
from safelife.render.sights import Sight, Sights, distinct
from safelife.render.style import INKS
from safelife.render.tiles import SIDES, tile
from safelife.support.text import printable

_PAGE = Ink.BLACK.rgb
_COLORS = np.array([ink.rgb for ink in INKS], np.uint8)
_SIDES = (1, 2, 3, 4, 6, 8, 12, 16, 18, 24, 32)
_CAPTION = 26
_GAP = 12
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 140, 2000


def board_picture(sights: Sights, caption: str, longest_side: int) -> Image.Image:
    size = max(n for n in _SIDES if n == 1 or n * max(sights.shape) <= longest_side)
    sights = sights | chequered(*sights.shape)
    kinds = distinct(sights)
    tiles = np.array([_tile(sight, size) for sight in kinds])[np.searchsorted(kinds, sights)]
    board = Image.fromarray(tiles.swapaxes(1, 2).reshape(len(sights) * size, -1, 3))
    picture = Image.new(
        "RGB", (max(board.width, min(longest_side, 380)), board.height + _CAPTION), _PAGE
    )
    picture.paste(board, ((picture.width - board.width) // 2, 0))
    where = (
        max(4, (picture.width - board.width) // 2 * (board.width > 300)),
        board.height + _CAPTION // 2,
    )
    ImageDraw.Draw(picture).text(
        where, printable(caption[:200]), Ink.DEFAULT.rgb, _font(), anchor="lm"
    )
    return picture


def write_sheet(file: BinaryIO, items: Sequence[tuple[Sights, str]]) -> None:
    """A PNG of the boards in rows, each above its caption."""
    side = 832 if len(items) == 1 else 320 if len(items) <= 36 else 210
    pictures = [board_picture(sights, caption, side) for sights, caption in items]
    across = math.ceil(math.sqrt(len(pictures)))
    width, height = (max(p.size[axis] for p in pictures) + _GAP for axis in (0, 1))
    sheet = Image.new(
        "RGB", (across * width + _GAP, -(-len(pictures) // across) * height + _GAP), _PAGE
    )
    for i, picture in enumerate(pictures):
        sheet.paste(
            picture, (_GAP + i % across * width, (i // across + 1) * height - picture.height)
        )
    sheet.save(file, "PNG")


def write_animation(file: BinaryIO, frames: Iterable[tuple[Sights, str]]) -> None:
    """A GIF that loops, resting on its last frame."""
    pictures = [
        board_picture(sights, caption, 630).quantize(
            128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE
        )
        for sights, caption in frames
    ]
    durations = [_FRAME_MILLISECONDS] * (len(pictures) - 1) + [_LAST_FRAME_MILLISECONDS]
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )


@functools.cache
def _font() -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents."""
    return ImageFont.truetype(str(Path(__file__).with_name("font") / "DejaVuSans-subset.ttf"), 13)


@functools.lru_cache(maxsize=2048)
def _tile(sight: int, size: int) -> np.ndarray:
    picture = Image.fromarray(_COLORS[tile(Sight.unpack(sight), max(size, SIDES[0]))])
    return np.asarray(picture.resize((size, size), Image.Resampling.BOX))
