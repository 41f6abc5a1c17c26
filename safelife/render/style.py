"""Colours and emphasis, packed into one small integer."""

from safelife.render.palette import Ink

Style = int


INKS = tuple(Ink)
_INK_BITS = 6
BOLD, REVERSE, UNDERLINE = (1 << 2 * _INK_BITS + i for i in range(3))
# Reversed only where there is no colour to do the job.
STAND_OUT = UNDERLINE << 1


def style(ink: Ink = Ink.DEFAULT, ground: Ink = Ink.DEFAULT, emphasis: int = 0) -> Style:
    return INKS.index(ink) | INKS.index(ground) << _INK_BITS | emphasis


def inks_of(packed: Style) -> tuple[Ink, Ink]:
    mask = (1 << _INK_BITS) - 1
    return INKS[packed & mask], INKS[packed >> _INK_BITS & mask]


PLAIN = style()
FAINT = style(Ink.FAINT)
GOOD = style(Ink.GOOD, emphasis=BOLD)
BAD = style(Ink.BAD, emphasis=BOLD)
CURSOR = style(Ink.BLACK, Ink.CYAN, BOLD | STAND_OUT | UNDERLINE)
ACCENT = style(Ink.ACCENT, emphasis=BOLD)
