"""Turning a canvas into the characters and escape sequences that a terminal draws."""

import functools
from collections.abc import Callable

import numpy as np

from safelife.core.arrays import Ints
from safelife.render import style as styles
from safelife.render.canvas import (
    BLANK,
    CODE_MASK,
    STYLE_SHIFT,
    WIDE_TAIL,
    Canvas,
    Glyphs,
    without_broken_characters,
)
from safelife.render.palette import Ink
from safelife.render.style import Style
from safelife.render.theme import TRUE_COLOR, Theme

_ASCII = str.maketrans(
    "█▓░▒━·▲►▼◄╭╮╰╯─│╌╎…▁▂▃▄▅▆▇±✓×★☆↑→↓←▝▗•°", "###%=.^>v<++++-|.:~_.,-=+*~vx*.^>v<!+o'"
)
RESET = "\x1b[m"
_SCATTERED_SHARE = 0.2
_STYLE_MASK = (1 << styles.STYLE_BITS) - 1
_CODE_BITS = 21
_MOST_KEPT = 100_000
_ROW_BITS = 16  # places are counted as if rows were this long, so that none follows on from another


class Encoder:
    """Standard (ECMA-48) sequences, as few as will do."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._switch = functools.cache(self._switch_styles)
        self._pieces = _Memo(self._piece_for)

    def lines(self, canvas: Canvas) -> str:
        """The whole canvas, as lines to print."""
        lines = []
        for row in without_broken_characters(canvas.cells):
            used = np.flatnonzero(row != BLANK)
            lines.append(self._write(_keys(row[: used[-1] + 1])) if used.size else "")
        return "\n".join(lines)

    def changes(self, before: Glyphs, after: Glyphs) -> str:
        """What turns one screen into the other. Starts and ends in the plain style."""
        places = (before != after).reshape(-1).nonzero()[0]
        entries = after.take(places)
        # As a 32-bit number, the head of a double-width character is negative, and its tail is 0.
        scattered = (
            np.concatenate((entries, before.take(places))).astype(np.int32).min(initial=1) > 0
        )
        if not scattered:
            # It is written whole, whichever half of it changed.
            after = without_broken_characters(after)
            changed = without_broken_characters(before) != after
            tails = after[:, 1:] & CODE_MASK == WIDE_TAIL
            changed[:, :-1] |= changed[:, 1:] & tails
            changed[:, 1:] |= changed[:, :-1] & tails
            places = changed.reshape(-1).nonzero()[0]
            entries = after.take(places)
        if not places.size:
            return ""
        if scattered and places.size < after.size * _SCATTERED_SHARE:
            # Each needs the cursor moved anyway, and going style by style saves the switches.
            order = (entries >> STYLE_SHIFT).argsort(kind="stable")
            places, entries = places[order], entries[order]
        places += places // after.shape[1] * ((1 << _ROW_BITS) - after.shape[1])
        keys = np.empty((places.size, 2), np.int64)
        keys[:, 0], keys[:, 1] = -1 - places, _keys(entries)
        wanted = np.full(keys.shape, True)
        wanted[1:, 0] = places[1:] - places[:-1] != 1
        return self._write(keys[wanted])

    def _write(self, keys: Ints) -> str:
        last_style = int(keys[-1]) >> _CODE_BITS & _STYLE_MASK
        text = "".join(map(self._pieces.__getitem__, keys.tolist()))
        return text + self._switch(last_style, styles.PLAIN)

    def _piece_for(self, key: int) -> str:
        """A negative key moves the cursor."""
        if key < 0:
            row, column = divmod(-1 - key, 1 << _ROW_BITS)
            return f"\x1b[{row + 1};{column + 1}H"
        code, both = key & (1 << _CODE_BITS) - 1, key >> _CODE_BITS
        character = chr(code) if code != WIDE_TAIL else ""
        if self.theme.ascii:
            character = character.translate(_ASCII)
            character = character if character and character.isascii() else "?"
        return self._switch(both >> styles.STYLE_BITS, both & _STYLE_MASK) + character

    def _switch_styles(self, old: Style, new: Style) -> str:
        before, after = _parameters(old, self.theme), _parameters(new, self.theme)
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


class _Memo(dict[int, str]):
    """Quicker to look up than a cached function, which tells at thousands to a frame."""

    def __init__(self, make: Callable[[int], str]) -> None:
        self._make = make

    def __missing__(self, key: int) -> str:
        if len(self) > _MOST_KEPT:
            self.clear()
        return self.setdefault(key, self._make(key))


def _keys(entries: Glyphs) -> Ints:
    """For each entry: the style before it, its own style and its character."""
    now = entries >> STYLE_SHIFT
    keys = now << _CODE_BITS | entries & CODE_MASK
    keys[1:] |= now[:-1] << _CODE_BITS + styles.STYLE_BITS
    return keys.view(np.int64)


@functools.cache
def _parameters(style: Style, theme: Theme) -> tuple[str, ...]:
    """Bold, reverse, underline, ink and ground; each empty if not in use."""
    if not theme.emphasis:
        return ("",) * 5
    ink, ground = styles.inks_of(style)
    bold = style & styles.BOLD or (theme.colors == 8 and (ink.value[2] or 0) >= 8)
    reverse = style & styles.REVERSE or (style & styles.STAND_OUT and not theme.colors)
    # An underline says "on a goal" where the ground's colour cannot.
    underline = style & styles.UNDERLINE and (not theme.colors or style & styles.STAND_OUT)
    emphases = ("1" if bold else "", "7" if reverse else "", "4" if underline else "")
    return *emphases, _color(ink, 30, theme), _color(ground, 40, theme)


def _color(ink: Ink, base: int, theme: Theme) -> str:
    number = ink.value[1 if theme.tints else 2]
    if number is None or not theme.colors:
        return ""
    if theme.colors == TRUE_COLOR:
        return f"{base + 8};2;{';'.join(map(str, ink.rgb))}"
    if theme.tints:
        return f"{base + 8};5;{number}"
    return str(base + number % 8 + (60 if number >= 8 and theme.colors >= 16 else 0))
