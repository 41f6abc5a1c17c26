"""Turning a canvas into the characters and escape sequences that a terminal draws."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from safelife.render import style as styles
from safelife.render.canvas import (
    CODE_MASK,
    STYLE_SHIFT,
    WIDE_TAIL,
    Canvas,
    Glyphs,
    without_broken_characters,
)
from safelife.render.palette import Ink
from safelife.render.style import Style

_ASCII = str.maketrans("█▓▒━▀·▲►▼◄╭╮╰╯─│╌╎…▁▂▃▄▅▆▇±✓×★☆↑→↓←", '##%=".^>v<++++-|.:~_.,-=+*~vx*.^>v<')
RESET = "\x1b[m"
_SCATTERED_SHARE = 0.2


@dataclass(frozen=True)
class Theme:
    """What the terminal can show."""

    colors: int = 256  # 0, 8, 16 or 256
    ascii: bool = False
    emphasis: bool = True  # off for a file or a pipe

    @property
    def half_blocks(self) -> bool:
        return self.colors >= 16 and not self.ascii


class Encoder:
    """Standard (ECMA-48) sequences, as few as will do."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._switch = functools.cache(self._switch_styles)
        self._character = functools.cache(self._character_for)

    def lines(self, canvas: Canvas) -> str:
        """The whole canvas, as lines to print."""
        lines = []
        for row in without_broken_characters(canvas.cells):
            used = np.flatnonzero(row != ord(" "))
            entries = row[: used[-1] + 1 if used.size else 0].tolist()
            lines.append(self._write(range(len(entries)), entries, canvas.width, cursor=0))
        return "\n".join(lines)

    def changes(self, before: Glyphs, after: Glyphs) -> str:
        """What turns one screen into the other. Starts and ends in the plain style."""
        after = without_broken_characters(after)
        # A double-width character is written whole, whichever half of it changed.
        changed = without_broken_characters(before) != after
        tails = after[:, 1:] & CODE_MASK == WIDE_TAIL
        changed[:, :-1] |= changed[:, 1:] & tails
        changed[:, 1:] |= changed[:, :-1] & tails
        places = np.flatnonzero(changed)
        if places.size < after.size * _SCATTERED_SHARE and not tails.any():
            # Each needs the cursor moved anyway, and going style by style saves the switches.
            places = places[np.argsort(after.take(places) >> STYLE_SHIFT, kind="stable")]
        return self._write(places.tolist(), after.take(places).tolist(), after.shape[1], cursor=-1)

    def _write(self, places: Iterable[int], entries: list[int], width: int, cursor: int) -> str:
        """Places are counted along the rows of a screen this wide, as is the cursor."""
        parts, style, row_end = [], styles.PLAIN, width if cursor == 0 else 0
        for place, entry in zip(places, entries, strict=True):
            if not cursor <= place < row_end:
                row, column = divmod(place, width)
                parts.append(f"\x1b[{row + 1};{column + 1}H")
                row_end = (row + 1) * width
            elif place != cursor:
                parts.append(f"\x1b[{place - cursor}C")
            if entry >> STYLE_SHIFT != style:
                parts.append(self._switch(style, entry >> STYLE_SHIFT))
                style = entry >> STYLE_SHIFT
            parts.append(self._character(entry & CODE_MASK))
            cursor = place + 1
        return "".join(parts) + self._switch(style, styles.PLAIN)

    def _character_for(self, code: int) -> str:
        if not self.theme.ascii:
            return chr(code) if code != WIDE_TAIL else ""
        character = chr(code).translate(_ASCII)
        return character if character.isascii() and code != WIDE_TAIL else "?"

    def _switch_styles(self, old: Style, new: Style) -> str:
        before, after = self._parameters(old), self._parameters(new)
        if before == after:
            return ""
        if not any(after):
            return RESET
        offs = ("22", "27", "24", "39", "49")
        steps = [
            now or off for was, now, off in zip(before, after, offs, strict=True) if was != now
        ]
        afresh = ["0", *filter(None, after)]
        # The oldest terminals, which have no colour, cannot switch one emphasis off.
        options = [steps, afresh] if self.theme.colors else [afresh]
        return f"\x1b[{min(map(';'.join, options), key=len)}m"

    def _parameters(self, style: Style) -> tuple[str, ...]:
        """Bold, reverse, underline, ink and ground; each empty if not in use."""
        if not self.theme.emphasis:
            return ("",) * 5
        ink, ground = styles.inks_of(style)
        bold = style & styles.BOLD or (self.theme.colors == 8 and (ink.value[1] or 0) >= 8)
        reverse = style & styles.REVERSE or (style & styles.STAND_OUT and not self.theme.colors)
        # An underline says "on a goal" where the ground's colour cannot.
        underline = style & styles.UNDERLINE and (not self.theme.colors or style & styles.REVERSE)
        return (
            "1" if bold else "",
            "7" if reverse else "",
            "4" if underline else "",
            self._color(ink, 30),
            self._color(ground, 40),
        )

    def _color(self, ink: Ink, base: int) -> str:
        number = ink.value[0 if self.theme.colors >= 256 else 1]
        if number is None or not self.theme.colors:
            return ""
        if self.theme.colors >= 256:
            return f"{base + 8};5;{number}"
        return str(base + number % 8 + (60 if number >= 8 and self.theme.colors >= 16 else 0))
