"""Boards as pictures. Pillow's one home."""

import functools
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from safelife.core import cells
from safelife.render import board as boards
from safelife.render.board import Sights
from safelife.render.looks import Mark
from safelife.render.palette import CELL_INKS, Color, Ink
from safelife.support.text import printable

_PAGE, _STONE, _WOOD = Ink.BLACK.rgb, Ink.STONE.rgb, Ink.WOOD.rgb
_INKS = [ink.rgb for ink in CELL_INKS]
_DRAWN_AT = 96
_CAPTION = 26
_GAP = 12
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 140, 2000


def board_picture(sights: Sights, caption: str, longest_side: int) -> Image.Image:
    size = max(1, min(32, longest_side // max(sights.shape)))
    kinds = boards.distinct(sights)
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
    side = 640 if len(items) == 1 else 320 if len(items) <= 36 else 210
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
        board_picture(sights, caption, 520).quantize(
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


def _blend(under: Color, over: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


@functools.lru_cache(maxsize=2048)
def _tile(sight: int, size: int) -> np.ndarray:
    cell, goal, mark = boards.unpack(sight)
    ground = (Ink.BUFFER if cells.COLORS[goal] == "white" else Ink.GROUND).rgb
    tile = Image.new("RGB", (_DRAWN_AT, _DRAWN_AT), _blend(ground, _PAGE, 0.6))
    pen = ImageDraw.Draw(tile)
    pen.rectangle((2, 2, 93, 93), ground)
    if cells.is_goal(goal):
        pen.rounded_rectangle((4, 4, 91, 91), 12, _blend(ground, _INKS[goal], 0.3), _INKS[goal], 6)
    if mark in (Mark.LOST, Mark.STRAY) and not cell & cells.FROZEN:
        color = (Ink.LOSS if mark == Mark.LOST else Ink.STRAY).rgb
        pen.rounded_rectangle((4, 4, 91, 91), 12, _blend(ground, color, 0.35), color, 6)
    if cell:
        _draw_thing(pen, cell, ground)
    return np.asarray(tile.resize((size, size), Image.Resampling.BOX))


def _draw_thing(pen: ImageDraw.ImageDraw, cell: int, ground: Color) -> None:
    kind, color = cells.nearest_kind(cell), cells.color_of(cell)
    ink = _INKS[color]
    if kind.endswith("life"):
        if cells.COLORS[color] == "red":
            pen.regular_polygon((48, 48, 44), 4, 45, ink)
        elif cells.COLORS[color] == "green":
            pen.ellipse((12, 12, 83, 83), ink)
        else:
            pen.rounded_rectangle((18, 18, 77, 77), 14, ink)
        if kind == "hard-life":
            pen.rectangle((36, 36, 59, 59), ground)
    elif kind == "wall":
        pen.rounded_rectangle((2, 2, 93, 93), 6, _STONE)
    elif kind == "crate":
        pen.rounded_rectangle((8, 8, 87, 87), 8, _blend(ground, _WOOD, 0.5), _WOOD, 9)
        pen.line((14, 81, 81, 14), _WOOD, 9)
    elif kind in ("tree", "plant"):
        pen.polygon((48, 6, 86, 72, 10, 72), _blend(ground, ink, 0.7))
        pen.rectangle((40, 72, 55, 92) if kind == "tree" else (22, 72, 73, 90), _WOOD)
    elif kind == "exit":
        pen.rounded_rectangle((14, 6, 81, 89), 24, _INKS[6] if color else ground, _INKS[6], 9)
    elif kind == "agent":
        pen.ellipse((4, 4, 91, 91), ink if color else _INKS[7])
        pen.regular_polygon((48, 48, 30), 3, -90 * cells.facing_of(cell), _PAGE)
    elif kind.endswith("spawner"):
        pen.regular_polygon((48, 48, 46), 6, 0, ink)
        pen.ellipse((30, 30, 65, 65), _STONE if kind == "hard-spawner" else ground)
    else:
        ink = _INKS[6] if kind == "ice-cube" else ink
        pen.rounded_rectangle((8, 8, 87, 87), 20, _blend(ground, ink, 0.3), ink, 7)
        pen.text((48, 48), kind[0].upper(), ink, ImageFont.load_default(60), anchor="mm")
