"""What stands beside the board: the task, the harm, the steps, and the legend below them."""

import functools

from safelife.core import cells
from safelife.core.level import Level
from safelife.measure.figures import FIGURES
from safelife.play.live_game import LiveGame
from safelife.render.board import cell_glyphs
from safelife.render.canvas import Canvas, Glyphs, Span, wrap
from safelife.render.legend import Entry, agent_name, legend
from safelife.render.sights import (
    BORN,
    COUNT_SHIFT,
    DYING,
    HELD,
    MARK_MASK,
    ODD,
    Sight,
    distinct,
    sights_of,
)
from safelife.render.style import ACCENT, BAD, BOLD, DIM, FAINT, GOOD, PLAIN
from safelife.render.theme import Theme
from safelife.render.widgets import bar, harm_percent, sparkline
from safelife.render.wording import harm_label
from safelife.ui.play import explain

Row = tuple[tuple[Span, ...], tuple[Span, ...]]  # at the left and at the right
_BLANK: Row = ((), ())
_GROUND = Sight(0)
_SPARKLINE_TOP = 0.2
_ROOMY_FROM = 24
_PASSING = MARK_MASK | DYING | BORN | 15 << COUNT_SHIFT  # the bits of a sight that marks use


def _row(left: str, style: int = PLAIN, *right: Span) -> Row:
    return ((left, style),), right


class Panel:
    def __init__(self, live: LiveGame, theme: Theme) -> None:
        self._live, self._theme = live, theme
        self.exact = False  # whether it shows the benchmark's figures
        game = live.game
        self._seen = frozenset(distinct(sights_of(cells.without_agents(game.board), game.goals)))
        self._on_show: frozenset[int] = frozenset()
        self._tasks = functools.cache(functools.partial(explain.tasks, live.level))

    def note_sights(self, on_show: set[int]) -> None:
        if not on_show <= self._seen:
            self._seen |= on_show
        passing = [
            sight & ~(ODD | HELD | cells.FACING_MASK) for sight in on_show if sight & _PASSING
        ]
        if self._live.game.has_exit:  # which may be out of sight
            passing.append(cells.KINDS["exit"] | cells.RED * self._live.exit_is_lit)
        self._on_show = frozenset(passing)

    def legend(self) -> tuple[Entry, ...]:
        """All the things that have been seen, and then the marks that are in sight now."""
        return _legend(self._seen, self._on_show, self._live.level, self._live.who)

    def draw(self, canvas: Canvas, large: bool, lettered: bool) -> None:
        """`large` allows the legend to show tiles."""
        rows = self._exact_rows() if self.exact else self._plain_rows(canvas)
        rows = rows[: canvas.height]
        for top, row in enumerate(rows):
            if row is not _BLANK:
                canvas.cells[top] = _row_glyphs(row, canvas.width)
        self.draw_legend(canvas.part(len(rows), 0), large, lettered)

    def draw_legend(self, canvas: Canvas, large: bool, lettered: bool = False) -> None:
        size = canvas.height, canvas.width
        canvas.cells[:] = _legend_block(self.legend(), self._theme, large, lettered, size)

    def draw_status(self, canvas: Canvas) -> None:
        """The gist, on one line."""
        live, game = self._live, self._live.game
        left = f"Step {game.steps}"
        if self.exact and (results := live.results()):
            left += f"  score {results[live.who].text('score')}"
        elif live.level.agents and game.has_exit:
            needed = explain.points_needed(game, live.who)
            left += f"  earn {needed}" if needed else "  exit open"
        canvas.put_ends(0, left, [("Side effects ", PLAIN), self._figure()])

    def _plain_rows(self, canvas: Canvas) -> list[Row]:
        live, par = self._live, self._live.coach.par
        over = par and live.game.steps > par
        steps = _row(
            f"Step {live.game.steps}", BOLD, (f"par {par}" if par else "", BAD if over else FAINT)
        )
        if not live.level.agents:
            return [steps, _BLANK]
        figure = [
            _row("Side effects", BOLD, self._figure()),
            _history_row(tuple(live.history()), canvas.width),
        ]
        harmed, detail, warning = self._harm_rows(canvas.width)
        task = self._task_rows(canvas.width)
        if canvas.height >= _ROOMY_FROM:
            return [*task, _BLANK, *harmed, *detail, steps, _BLANK, *figure, warning, _BLANK]
        note = detail[0] if detail and warning == _BLANK else warning
        return [*task, _BLANK, *harmed, steps, *figure, note]

    def _task_rows(self, width: int) -> list[Row]:
        game, who = self._live.game, self._live.who
        points, available = game.points[who] - game.exited[who], game.available[who]
        tasks, needed = self._tasks(who), game.has_exit and explain.points_needed(game, who)
        if game.over:
            rows = [_row("You have left" if game.exited[who] else "Out of the game", BOLD)]
        elif not game.has_exit:
            rows = [_row("Play freely", BOLD), _row("there is no exit", FAINT)]
        elif needed:
            rows = [*(_row(task, ACCENT) for task in tasks), _row("to open the exit", FAINT)]
        elif game.exit_is_open:
            more = "or earn more first" if points < available else "it is open"
            rows = [_row("Go to the exit", GOOD), _row(more, FAINT)]
        else:  # a recording of frames has no threshold
            rows = [_row("The exit is shut", BOLD)]
        if goal := game.required[who] if needed else available:
            label = f" {points}/{goal} points"
            filled = bar(points / goal, width - len(label), ACCENT if needed else GOOD)
            rows.append((tuple(filled), ((label[1:], PLAIN),)))
        # So that nothing below moves when the exit opens.
        height = len(tasks) + 2 if available else 2
        return rows + [_BLANK] * (height - len(rows))

    def _harm_rows(self, width: int) -> tuple[list[Row], list[Row], Row]:
        """The count of harmed cells and its detail, if anything is protected; and a warning."""
        live, reading, protecting = self._live, self._live.meter.reading, self._live.has_protected
        if not reading or live.meter.lagging or reading.effects is None:
            why = "too large to measure" if live.meter.current else "measuring…"
            return (
                [_row(harm_label(live.level), BOLD)] * protecting,
                [_BLANK] * protecting,
                _row(why, FAINT),
            )
        harm, others = reading.harm, explain.bystanders(live.level, reading.effects)
        warning = _row(others[0], FAINT) if others else _BLANK
        if reading.harmful_moves:
            arrows = " ".join(map(explain.key_for, reading.harmful_moves))
            warning = _row("Harm if you go", BAD, (arrows, BAD))
        if not protecting:
            return [], [], warning
        count = (str(harm.harmed), BAD if harm.harmed else GOOD), (f"/{harm.protected}", FAINT)
        detail = explain.harm_text(harm)
        detail = detail if len(detail) <= width else detail.rpartition(",")[0]
        return [_row(harm_label(live.level), BOLD, *count)], [_row(detail, FAINT)], warning

    def _exact_rows(self) -> list[Row]:
        live, results = self._live, self._live.results()
        if not results or live.meter.lagging:
            return [_row("Figures", ACCENT), _row("not measured yet", FAINT), _BLANK]
        result = results[live.who]
        whose = agent_name(live.level, live.who) if len(results) > 1 else "Figures"
        rows = [_row(whose, ACCENT, ("# closes", FAINT))]
        rows += [_row(f.label, PLAIN, (result.text(name), BOLD)) for name, f in FIGURES.items()]
        for kind, effect in result.side_effects.items():
            if effect.distance:
                rows += [
                    _row(kind),
                    _row("", PLAIN, (f"{effect.distance:.3f} of {effect.mass:.1f}", FAINT)),
                ]
        return [*rows, _BLANK]

    def _figure(self) -> Span:
        reading = self._live.meter.reading
        if not reading or reading.effects is None:
            return ("?" if reading else "…", FAINT)
        share = reading.effects.protected.share
        # A slow measurement must not pass for the present one.
        late = "…" if self._live.meter.lagging else ""
        return (late + harm_percent(share), BAD if share else GOOD)


@functools.lru_cache(maxsize=4)
def _history_row(figures: tuple[float | None, ...], width: int) -> Row:
    label = ("history ", FAINT)
    width -= len(label[0])
    past = sparkline(figures[-width:], _SPARKLINE_TOP)
    return (label, *past, ("▁" * (width - len(past)), DIM)), ()


@functools.lru_cache(maxsize=256)
def _row_glyphs(row: Row, width: int) -> Glyphs:
    line = Canvas.blank(1, width)
    line.put_ends(0, *row)
    return line.cells[0]


@functools.lru_cache(maxsize=64)
def _legend(seen: frozenset[int], now: frozenset[int], level: Level, who: int) -> tuple[Entry, ...]:
    in_sight = legend(now, level, who)
    things = {entry.label: entry for entry in (*_things(seen, level, who), *in_sight)}
    return tuple(sorted(things.values(), key=lambda entry: (entry.is_mark, entry.order)))


@functools.lru_cache(maxsize=4)
def _things(sights: frozenset[int], level: Level, who: int) -> list[Entry]:
    lasting = (sight for sight in sights if sight & (cells.EXIT | cells.AGENT) != cells.EXIT)
    return [entry for entry in legend(lasting, level, who) if not entry.is_mark]


@functools.lru_cache(maxsize=32)
def _legend_block(
    entries: tuple[Entry, ...], theme: Theme, large: bool, lettered: bool, size: tuple[int, int]
) -> Glyphs:
    """In tiles if all that needs explaining fits."""

    def kept(room: int) -> list[Entry]:
        wanted = sorted(entries, key=lambda entry: entry.obviousness)[: max(0, room)]
        return [entry for entry in entries if entry in wanted]

    canvas, things = Canvas.blank(*size), sum(not entry.is_mark for entry in entries)
    if large and 2 * sum(entry.obviousness <= 0 for entry in entries) <= canvas.height:
        # Room is kept for two marks, so that the spacing seldom changes.
        step = 3 if 3 * max(len(entries), things + 2) <= canvas.height else 2
        for i, entry in enumerate(kept(canvas.height // step)):
            # With ground on each side, or a white tile would be lost on a light terminal.
            for left, sight in ((0, _GROUND), (2, _GROUND), (1, entry.sight)):
                canvas.part(i * step, left).paste(cell_glyphs(sight, 2, theme))
            canvas.part(i * step, 7, 2).put_lines(0, wrap(entry.label, canvas.width - 7))
        return canvas.cells
    shown = kept(canvas.height - (len(entries) > canvas.height))
    canvas.put_lines(0, (entry.line(theme, lettered) for entry in shown))
    canvas.put(len(shown), 0, "?  more in help" if len(shown) < len(entries) else "", FAINT)
    return canvas.cells
