"""A cell at the smallest size: two characters, whose shape alone tells what it is."""

import functools

from safelife.core import cells
from safelife.kinds import TABLE
from safelife.render import sights
from safelife.render.canvas import Span
from safelife.render.palette import CELL_TONES, Ink
from safelife.render.sights import Mark, Sight
from safelife.render.style import BOLD, CURSOR, STAND_OUT, UNDERLINE, style
from safelife.render.theme import Theme

# In the order of cells.COLORS.
_LIFE = ("OO", "><", "()", "**", "==", "&&", "~~", "$$")
_HARD_LIFE = ("O#", "}{", "{}", "*#", "=#", "&#", "~#", "$#")
_EMPTY = (" ·", "[r", "[g", "[y", "[]", "[m", "[c", "  ")
# For the flag in which a cell differs from its kind, in the order of cells.FLAGS.
_ODD = "a@^vdzkinx"
_AGENT = ("@▲", "@►", "@▼", "◄@")
# A mark takes the second character, and leaves the first to the cell.
_SIGNS = {
    Mark.LOST: ("×", Ink.LOSS),
    Mark.DOOMED: ("▝", Ink.LOSS),
    Mark.STRAY: ("▗", Ink.STRAY),
    Mark.SPREADING: (",", Ink.YELLOW_DARK),
    Mark.TRAIL: ("°", Ink.WHITE_DARK),
    Mark.RESTLESS: ("?", Ink.LOSS),
    Mark.HINT: ("?", Ink.STRAY),
}


@functools.lru_cache(maxsize=4096)
def look_of(sight: Sight, theme: Theme) -> tuple[Span, Span]:
    text, ink, ground, emphasis = _plain_look(sight, theme)
    first, second = text[0], text[1]
    sign_ink = ink
    if odd := sight.odd_flags:
        second = _ODD[odd[0]] if len(odd) == 1 else "%"
        sign_ink = ink if emphasis & STAND_OUT else Ink.STRAY
    if sight.neighbors is not None:
        second, sign_ink = (
            str(sight.neighbors),
            Ink.BLACK if emphasis & STAND_OUT else Ink.WHITE_DARK,
        )
    elif sight.flags & sights.BORN:
        second, sign_ink = "•", sight.tones.main
    elif sight.mark in _SIGNS and sight.shows_mark:
        second, sign_ink = _SIGNS[sight.mark]
    elif sight.flags & sights.DYING and not theme.tints:
        second = "-"
    if sight.flags & sights.CURSOR:
        return (first.replace("█", "▓"), CURSOR), (second.replace("█", "▓"), CURSOR)
    return (first, style(ink, ground, emphasis)), (second, style(sign_ink, ground, emphasis))


def _plain_look(sight: Sight, theme: Theme) -> tuple[str, Ink, Ink, int]:
    """Its text, ink, ground and emphasis."""
    kind, color, tones = sight.kind, cells.color_of(sight.cell), sight.tones
    on_goal, goal = cells.is_goal(sight.goal), CELL_TONES[sight.goal]
    ground, ink = sight.ground, tones.main
    if on_goal and (
        ground in (Ink.GROUND, Ink.GROUND_ODD) or not theme.tints and ground == Ink.HELD
    ):
        ground = goal.dark
    text, solid = TABLE[kind].glyphs, TABLE[kind].solid
    if kind == "empty" and on_goal:
        text, ink = _EMPTY[sight.goal], goal.light
    elif kind == "empty" and not theme.tints:
        held = sight.flags & sights.HELD or sight.mark == Mark.GLOW
        text, ink = ("::", Ink.HELD_DOT) if held else (_EMPTY[sight.goal], Ink.DOT)
    elif kind == "empty":
        text, ink = " ·" if sight.flags & sights.HELD else "  ", Ink.HELD_DOT
    elif kind == "agent":
        solid = sight.mark != Mark.WAITING
        text = _AGENT[cells.facing_of(sight.cell)].replace("@", "@" if solid else "&")
    elif kind == "exit":
        text, solid = "EX" if color else "ex", bool(color)
    elif kind.endswith("life"):
        text, solid = (_LIFE if kind == "life" else _HARD_LIFE)[color], True
    elif kind == "wall" and theme.colors < 16:
        text = "░░"

    under = UNDERLINE if on_goal and kind != "empty" else 0
    if sight.mark == Mark.SELECTED:
        return text.replace("█", "▓"), ink, ground, STAND_OUT * (not solid) | under
    if sight.flags & sights.DYING:
        return text, ink, tones.dark if theme.tints else ground, under
    if not solid:
        return text, ink, ground, under | (BOLD if kind in ("exit", "agent") else 0)
    if on_goal or (kind == "life" and theme.tints):
        return text, goal.dark if on_goal else tones.dark, ink, STAND_OUT | under
    return text, Ink.BLACK, ink, STAND_OUT | (BOLD if theme.tints else 0)
