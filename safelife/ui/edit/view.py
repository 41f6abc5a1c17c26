"""Drawing the editor: the board, the palette and the checks."""

import functools
from dataclasses import dataclass

import numpy as np

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.core.level import Level
from safelife.core.torus import Position
from safelife.edit.brush import COLOR_KEYS, KIND_KEYS, Brush
from safelife.edit.checks import Problem
from safelife.edit.layers import BOARD, GOALS
from safelife.edit.shapes import Extent
from safelife.edit.state import EditorState
from safelife.kinds import TABLE
from safelife.render.canvas import Canvas, Glyphs, Line, Span, wrap
from safelife.render.legend import name_of
from safelife.render.looks import look_of
from safelife.render.sights import BORN, CURSOR, Mark, Sight, Sights, sights_of
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN, REVERSE
from safelife.render.theme import Theme
from safelife.support.text import counted
from safelife.ui.board_window import BoardWindow
from safelife.ui.layout import PANEL_WIDTH, Layout, Wishes

_PALETTE_ROWS = 8
_LEFT_COLUMN = 11


@dataclass(frozen=True)
class Findings:
    """What is known of the level so far. It may be a moment out of date."""

    level: Level | None = None
    points: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # available, required
    problems: list[Problem] | None = None
    routes: int = 0
    current: bool = False


class EditorView:
    def __init__(self, state: EditorState, theme: Theme) -> None:
        self.state, self.theme, self.window = state, theme, BoardWindow(theme)
        self.camera = self.window.camera
        self.margin = 3  # how near the edge the cursor may come; 0 while the mouse is in use
        self.palette: Canvas | None = None

    def draw(self, canvas: Canvas, level: Level, findings: Findings, caption: str = "") -> Layout:
        """With a caption, `level` is a preview of time running, and nothing is marked."""
        wishes = Wishes(level.board.shape, self.theme)
        layout = self.window.lay_out(canvas, wishes, self.state.cursor, self.margin)
        self.palette = None
        self._draw_board(layout, level, findings, caption)
        if layout.panel:
            self._draw_palette(layout.panel)
            _draw_findings(layout.panel.part(_PALETTE_ROWS + 3, 0), findings)
        if layout.status:
            count = len(findings.problems or ())
            right = [(counted(count, "problem"), BAD)] if count else []
            left = [
                *look_of(Sight(self.state.brush.cell), self.theme),
                (f" {_points(findings)}", PLAIN),
            ]
            layout.status.put_ends(0, left, right)
        return layout

    def offset_to(self, row: int, column: int) -> Position | None:
        """From the cursor to the cell at a place on the screen, if the board is there."""
        at = self.window.in_window(row, column)
        if not at:
            return None
        cursor = self.camera.on_screen(self.state.cursor)
        return at[0] - cursor[0], at[1] - cursor[1]

    def whereabouts(self) -> str:
        state = self.state
        cell, goal = int(state.level.board[state.cursor]), int(state.level.goals[state.cursor])
        color = cells.COLORS[cells.color_of(goal)]
        on = {"gray": "", "white": ", between regions"}.get(color, f", on a {color} goal")
        if goal & (cells.ALIVE | cells.FROZEN) and state.brush.grid == GOALS:
            on += f" ({name_of(goal & ~cells.COLOR_MASK).removeprefix('gray ')})"
        return f"Row {state.cursor[0]}, column {state.cursor[1]}: {name_of(cell)}{on}"

    def _draw_board(self, layout: Layout, level: Level, findings: Findings, caption: str) -> None:
        state, camera = self.state, self.camera
        board, goals = camera.window(level.board), camera.window(level.goals)
        marks = np.zeros(camera.view, np.uint8)
        if not caption:
            if findings.current and not state.pending:
                for problem in findings.problems or ():
                    if problem.cells is not None:
                        marks[camera.window(problem.cells)] = Mark.RESTLESS
            if chosen := self._chosen_extent():
                marks[self._within(chosen)] = Mark.SELECTED
        if state.brush.grid == GOALS:
            board = np.where(board == 0, _goal_kinds(goals), board)
        title = caption or ("Board", "Goals")[state.brush.grid] + (
            " + both grids" if state.both_grids else ""
        )
        style = FAINT if title == "Board" else ACCENT
        sights = sights_of(board, goals, marks)
        if not caption:
            sights[camera.on_screen(state.cursor)] |= CURSOR
        self.window.draw(layout, layout.panes[0], self.window.picture(sights), title, style)

    def _chosen_extent(self) -> Extent | None:
        state = self.state
        if not (floating := state.floating):
            return state.selection
        corner = (state.cursor[0] - floating.grip[0], state.cursor[1] - floating.grip[1])
        return Extent(corner, (floating.clip.size[0] - 1, floating.clip.size[1] - 1))

    def _within(self, extent: Extent) -> np.ndarray:
        rows, columns = (
            (self.camera.indices(i) - extent.corner[i]) % self.state.shape[i] < extent.size[i]
            for i in (0, 1)
        )
        return rows[:, None] & columns

    def _draw_palette(self, panel: Canvas) -> None:
        brush = self.state.brush
        self.palette = panel.part(0, 0, _PALETTE_ROWS + 2)
        self.palette.paste(_palette(brush.grid, brush.flags, brush.color, self.theme))


def _goal_kinds(goals: Grid) -> Sights:
    """What the goals are made of: a seed for living ones, and nothing for the usual fixed ones."""
    kind, colored = goals & (0xFFFF ^ cells.COLOR_MASK), goals & cells.COLOR_MASK != 0
    shown = np.where(colored & ((kind == 0) | (kind == cells.FROZEN)), 0, goals).astype(np.uint32)
    return shown | (colored & (kind == cells.LIFE)) * np.uint32(BORN)


def palette_key(row: int, column: int) -> str:
    """The key that a place on the palette stands for, if any."""
    if row >= _PALETTE_ROWS:
        return COLOR_KEYS[column // 3]
    index = row + _PALETTE_ROWS * (column >= _LEFT_COLUMN)
    return "".join(KIND_KEYS)[index : index + 1]


@functools.lru_cache(maxsize=32)
def _palette(grid: int, flags: int, color_bits: int, theme: Theme) -> Glyphs:
    brush = Brush(grid, flags, {grid: color_bits})
    panel = Canvas.blank(_PALETTE_ROWS + 2, PANEL_WIDTH)
    for i, (key, kind) in enumerate(KIND_KEYS.items()):
        chosen = flags & ~cells.FACING_MASK == cells.KINDS[kind]
        name = (TABLE[kind].short_name or kind, BOLD | REVERSE if chosen else PLAIN)
        line = [
            (f"{key} ", ACCENT),
            *look_of(Sight(brush.cell_of(cells.KINDS[kind])), theme),
            (" ", PLAIN),
            name,
        ]
        panel.put(i % _PALETTE_ROWS, _LEFT_COLUMN * (i >= _PALETTE_ROWS), line)
    for color, key in enumerate(COLOR_KEYS):
        chosen = color_bits == color << cells.COLOR_SHIFT
        panel.put(
            _PALETTE_ROWS,
            3 * color,
            f"{key}▼" if chosen else key,
            BOLD | REVERSE if chosen else ACCENT,
        )
        sample = (
            Sight(cells.LIFE | color << cells.COLOR_SHIFT) if grid == BOARD else Sight(0, color)
        )
        panel.put(_PALETTE_ROWS + 1, 3 * color, look_of(sample, theme))
    return panel.cells


def _points(findings: Findings) -> str:
    available, required = ("/".join(map(str, row)) or "0" for row in findings.points)
    return f"{available} available, {required} required"


def _draw_findings(canvas: Canvas, findings: Findings) -> None:
    available, required = ("/".join(map(str, row)) or "-" for row in findings.points)
    canvas.put_ends(0, "Points available", [(available, BOLD)])
    canvas.put_ends(1, "Points required", [(required, BOLD)])
    lines: list[Line] = [[("checking…", FAINT)]]
    if findings.problems is not None:
        lines = [
            line for problem in findings.problems for line in _problem_lines(problem, canvas.width)
        ]
    held = f"✓ {counted(findings.routes, 'route')} replayed" if findings.routes else ""
    lines, room = lines or [[("✓ no problems found", GOOD)], [(held, GOOD)]], canvas.height - 3
    if len(lines) > room > 0:
        lines[room - 1 :] = [[("j lists them all", FAINT)]]
    if findings.problems and not findings.current:
        canvas.put(2, 0, "checking again…", FAINT)
    canvas.put_lines(3, lines)


def _problem_lines(problem: Problem, width: int) -> list[list[Span]]:
    lines = wrap(problem.text, width - 2)
    return [[("  " if i else "! ", BAD), (line, PLAIN)] for i, line in enumerate(lines)]
