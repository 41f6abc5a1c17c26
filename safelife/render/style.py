"""Colours and emphasis, packed into one small integer."""

from safelife.render.palette import Ink

Style = int

INKS = tuple(Ink)
INK_NUMBERS = {ink: number for number, ink in enumerate(INKS)}
INK_BITS = 7
STYLE_BITS = 2 * INK_BITS + 4
BOLD, REVERSE, UNDERLINE = (1 << 2 * INK_BITS + i for i in range(3))
# Reversed only where there is no colour to do the job.
STAND_OUT = UNDERLINE << 1


def style(ink: Ink = Ink.DEFAULT, ground: Ink = Ink.DEFAULT, emphasis: int = 0) -> Style:
    return INK_NUMBERS[ink] | INK_NUMBERS[ground] << INK_BITS | emphasis


def inks_of(packed: Style) -> tuple[Ink, Ink]:
    mask = (1 << INK_BITS) - 1
    return INKS[packed & mask], INKS[packed >> INK_BITS & mask]


PLAIN = style()
FAINT = style(Ink.FAINT)
DIM = style(Ink.DOT)
GOOD = style(Ink.GOOD, emphasis=BOLD)
BAD = style(Ink.BAD, emphasis=BOLD)
STAR = style(Ink.STAR)
CURSOR = style(Ink.BLACK, Ink.CYAN, BOLD | STAND_OUT | UNDERLINE)
ACCENT = style(Ink.ACCENT, emphasis=BOLD)
