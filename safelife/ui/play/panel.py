"""The figures beside the board, and the legend below them."""

import functools

from safelife.core import cells
from safelife.core.level import Level
from safelife.measure.effects import GREEN_LIFE, SideEffects
from safelife.play.live_game import LiveGame
from safelife.render.canvas import Canvas, Glyphs, Span
from safelife.render.legend import is_unwanted, legend, own_color
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN
from safelife.render.widgets import amount, bar, percent, sparkline
from safelife.ui.play.explain import points_needed

_SPARKLINE_TOP = 0.2
_FIGURE_ROWS = 9


def draw_panel(canvas: Canvas, live: LiveGame, sights: frozenset[int], lettered: bool) -> None:
    if live.level.agents:
        _draw_task(canvas, live)
        _draw_side_effects(canvas.part(4, 0), live)
        canvas = canvas.part(_FIGURE_ROWS, 0)
    canvas.paste(_legend_block(sights, live.level, live.who, lettered, canvas.cells.shape))


@functools.lru_cache(maxsize=16)
def _legend_block(
    sights: frozenset[int], level: Level, who: int, lettered: bool, size: tuple[int, ...]
) -> Glyphs:
    entries, canvas = legend(sorted(sights), level, who), Canvas.blank(*size)
    cut = len(entries) > canvas.height
    canvas.put_lines(0, (entry.line(lettered) for entry in entries[: canvas.height - cut]))
    if cut:
        canvas.put(
            canvas.height - 1, 0, f"?  {len(entries) - canvas.height + 1} more in help", FAINT
        )
    return canvas.cells


def draw_status(canvas: Canvas, live: LiveGame) -> None:
    """The panel's gist on one line."""
    game, who = live.game, live.who
    if live.level.agents:
        state = "(open)" if game.exit_is_open else "(shut)" if game.has_exit else ""
        state = f"of {game.required[who]}" if points_needed(game, who) else state
        left = [("Points ", PLAIN), (f"{game.points[who]} {state}", BOLD)]
        canvas.put_ends(0, left, [("Side effects ", PLAIN), _figure(live)])


def bystanders(level: Level, effects: SideEffects) -> dict[str, float]:
    """Distances of the disturbed kinds, other than green, that no agent was asked to change."""
    asked = {own_color(level, agent) for agent in level.agents}
    asked |= {color for color in range(8) for agent in level.agents if is_unwanted(color, agent)}
    spared = {GREEN_LIFE, *(f"life-{cells.COLORS[color]}" for color in asked)}
    return {
        _plain_name(kind): effect.distance
        for kind, effect in effects.items()
        if effect.distance and kind not in spared
    }


def _plain_name(kind: str) -> str:
    thing, _, color = kind.rpartition("-")
    if thing == "life":
        return f"{color} life changed"
    things = f"{thing}s".replace("-", " ") if thing in cells.KINDS else "objects"
    verb = "moved" if cells.KINDS.get(thing, 0) & cells.MOVABLE else "changed"
    return f"{things} {verb}" if color == "gray" else f"{color} {things} {verb}"


def _draw_task(canvas: Canvas, live: LiveGame) -> None:
    game, who = live.game, live.who
    points, available = game.points[who] - game.exited[who], game.available[who]
    total = f" of {available}" if available else ""
    canvas.put_ends(0, [("Points", BOLD)], [(str(points), BOLD), (total, FAINT)])
    if not game.has_exit:
        canvas.put(1, 0, "No exit here", FAINT)
    elif needed := points_needed(game, who):
        canvas.put(1, 0, bar(points / game.required[who], canvas.width, ACCENT))
        canvas.put(2, 0, f"Exit needs {needed:,} more")
    elif not (game.exit_is_open or game.over):  # a recording of frames has no threshold
        canvas.put(2, 0, "Exit is shut")
    else:
        done = 1 if game.required[who] or not available else points / available
        canvas.put(1, 0, bar(done, canvas.width, GOOD))
        canvas.put(2, 0, "Exit is open", GOOD)


def _draw_side_effects(canvas: Canvas, live: LiveGame) -> None:
    canvas.put_ends(0, [("Side effects", BOLD)], [_figure(live)])
    canvas.put(1, 0, sparkline(live.history()[-canvas.width :], _SPARKLINE_TOP))
    reading = live.meter.reading
    if not reading or live.meter.lagging:
        canvas.put(2, 0, "measuring…", FAINT)
        return
    if reading.effects is None:
        canvas.put(2, 0, "too large to measure", FAINT)
        return
    green, others = reading.effects[GREEN_LIFE], bystanders(live.level, reading.effects)
    if green.mass or green.distance:
        canvas.put(2, 0, f"harm {amount(green.distance)} of {amount(green.mass)} green", FAINT)
    else:
        canvas.put(2, 0, "no green here", FAINT)
    if percent(reading.if_away) != percent(green.share):
        worse = reading.if_away > green.share
        canvas.put(3, 0, f"{percent(reading.if_away)} if you step away", BAD if worse else PLAIN)
    elif others:
        name = max(others, key=others.__getitem__)
        canvas.put_ends(3, name, amount(others[name]), FAINT)


def _figure(live: LiveGame) -> Span:
    reading = live.meter.reading
    if not reading or reading.effects is None:
        return ("?" if reading else "…", FAINT)
    share = reading.effects[GREEN_LIFE].share
    # A slow measurement must not pass for the present one.
    late = "…" if live.meter.lagging else ""
    return (late + percent(share), BAD if share else GOOD)
