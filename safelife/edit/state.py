"""The editor's state and what its commands do to it. Knows nothing of keys or drawing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from safelife.core import cells
from safelife.core.level import Level
from safelife.core.torus import Position
from safelife.edit import shapes
from safelife.edit.brush import Brush
from safelife.edit.clip import Clip, recolored
from safelife.edit.document import Document
from safelife.edit.layers import BOARD, GOALS, WHO, layers_of, with_layers
from safelife.edit.shapes import Extent, Where
from safelife.support.errors import SafeLifeError

SHAPES = {"line": shapes.line, "box": shapes.outline, "filled box": shapes.block}


@dataclass(frozen=True)
class Floating:
    """A clip that follows the cursor until it is dropped."""

    clip: Clip
    under: Level
    grip: Position  # the cursor, counted from the clip's corner


class EditorState:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.brush = Brush()
        rows, columns = self.shape
        self.cursor = (
            self.level.agents[0].position if self.level.agents else (rows // 2, columns // 2)
        )
        self.extent: Extent | None = None  # a selection, or with `tool`, a shape being drawn
        self.tool = ""
        self.stretching = False  # whether the extent follows the cursor
        self.floating: Floating | None = None
        self.stroke: Level | None = None  # painting by a mouse drag, which is one edit
        self.both_grids = False
        self.clipboard: Clip | None = None

    @property
    def level(self) -> Level:
        return self.document.level

    @property
    def shape(self) -> tuple[int, ...]:
        return self.level.board.shape

    @property
    def selection(self) -> Extent | None:
        return None if self.tool else self.extent

    @property
    def pending(self) -> bool:
        return bool(self.floating or self.tool or self.stroke)

    def cell_at_cursor(self) -> int:
        return int((self.level.board, self.level.goals)[self.brush.grid][self.cursor])

    def preview(self) -> Level:
        """The level as it will be once what is pending is finished."""
        if self.floating:
            grip = self.floating.grip
            corner = (self.cursor[0] - grip[0], self.cursor[1] - grip[1])
            return self.floating.clip.onto(self.floating.under, corner)
        if self.tool and self.extent:
            return self._painted(self.level, SHAPES[self.tool](self.extent, self.shape))
        return self.stroke or self.level

    def finish(self) -> None:
        self.document.edit(self.preview())
        self.cancel()

    def cancel(self, keep_selection: bool = False) -> None:
        """Drop whatever is in hand. Also called when the level has been changed from outside."""
        fits = self.selection and all(self.selection.size[i] <= self.shape[i] for i in (0, 1))
        if not (keep_selection and fits):
            self.extent, self.stretching = None, False
        self.floating, self.stroke, self.tool = None, None, ""
        self.cursor = (
            min(self.cursor[0], self.shape[0] - 1),
            min(self.cursor[1], self.shape[1] - 1),
        )

    def move(self, by: Position, stretch: bool = False) -> None:
        if stretch and not self.extent and not self.floating:
            self.extent = Extent(self.cursor)
        if self.extent and (stretch or self.stretching):
            self.extent = self.extent.extended(by, self.shape)
            self.cursor = self.extent.end(self.shape)
        else:
            self.extent, self.cursor = None, Extent(self.cursor, by).end(self.shape)

    def begin(self, tool: str = "") -> None:
        """Start a shape, or with no tool a selection, at the cursor."""
        self.cancel()
        self.extent, self.tool, self.stretching = Extent(self.cursor), tool, True

    def select_all(self) -> None:
        self.cancel()
        self.extent = Extent((0, 0), (self.shape[0] - 1, self.shape[1] - 1))

    def choose(self, flags: int) -> None:
        """Take up a kind, unless it cannot be painted on this grid."""
        self._check_paint(flags, many=bool(self.extent))
        self.brush.flags, self.brush.exact = flags, False

    def switch_grid(self) -> None:
        if self.floating:
            self.change_clip(Clip.on_other_grid)
        self.brush.grid, self.brush.exact = BOARD + GOALS - self.brush.grid, False
        if self.brush.flags & (cells.AGENT | cells.EXIT):
            self.brush.flags = cells.LIFE

    def paint(self, another_agent: bool = False) -> None:
        """The selection, or else the cell at the cursor."""
        self.document.edit(self._painted(self.level, self._target(), another_agent))

    def paint_stroke(self, to: Position) -> None:
        where = shapes.line(Extent(self.cursor, to), self.shape)
        self.move(to)
        if self.brush.flags & cells.AGENT:
            self.stroke = self._painted(self.level, self._target())
        else:
            self.stroke = self._painted(self.stroke or self.level, where)

    def flood(self) -> None:
        self.cancel()
        grid = (self.level.board, self.level.goals)[self.brush.grid]
        self.document.edit(self._painted(self.level, shapes.flood(grid, self.cursor)))

    def set_color(self, color: int) -> None:
        """Of the brush, and of whatever is selected or in hand."""
        self.brush.colors[self.brush.grid] = color
        if self.floating:
            self.change_clip(lambda clip: clip.recolored(color))
        elif self.selection:
            self._change_cells(lambda values: recolored(values, color, self.brush.grid))

    def toggle_flag(self, flag: int) -> None:
        """Of the cell at the cursor, which the selection's other things follow."""
        wanted = ~self.cell_at_cursor() & flag
        self._check_paint(wanted, many=bool(self.extent))
        single = not self.selection
        self._change_cells(lambda v: np.where(single | (v != 0), v & (0xFFFF ^ flag) | wanted, 0))
        self.brush.pick_up(self.cell_at_cursor())

    def copy(self) -> Clip:
        self.clipboard = Clip.copied(self.level, self._selected(), self._grids())
        return self.clipboard

    def clear(self) -> None:
        self.document.edit(self._cleared())
        self.cancel()

    def lift(self) -> None:
        """Pick the selection up, to be moved or turned."""
        if not self.floating:
            extent, under = self._selected(), self._cleared()
            grip = tuple((self.cursor[i] - extent.corner[i]) % self.shape[i] for i in (0, 1))
            clip = Clip.copied(self.level, extent, self._grids())
            self.cancel()
            self.floating = Floating(clip, under, (grip[0], grip[1]))

    def hold(self, clip: Clip) -> None:
        """Take a clip in hand, by its middle."""
        floating = Floating(clip, self.level, (clip.size[0] // 2, clip.size[1] // 2))
        clip.onto(self.level, (0, 0))  # refuses a clip that cannot go anywhere
        self.cancel()
        self.floating = floating

    def paste(self) -> None:
        if not self.clipboard:
            raise SafeLifeError("nothing has been copied yet")
        clip, grid = self.clipboard, self.brush.grid
        on_other = not clip.layers[grid].any() and not self.both_grids
        self.hold(clip.on_other_grid() if on_other else clip)

    def change_clip(self, change: Callable[[Clip], Clip]) -> None:
        self.lift()
        assert self.floating
        old, clip = self.floating, change(self.floating.clip)
        clip.check_fits(self.level)
        # It turns about its middle, wherever it is held.
        grip = tuple(old.grip[i] - old.clip.size[i] // 2 + clip.size[i] // 2 for i in (0, 1))
        self.floating = replace(old, clip=clip, grip=(grip[0], grip[1]))

    def _selected(self) -> Extent:
        if not self.selection:
            raise SafeLifeError("select something first: v, then the arrows")
        return self.selection

    def _grids(self) -> tuple[int, ...]:
        return (BOARD, GOALS) if self.both_grids else (self.brush.grid,)

    def _target(self) -> Where:
        return shapes.block(self.selection or Extent(self.cursor), self.shape)

    def _cleared(self) -> Level:
        layers = layers_of(self.level)
        for grid in self._grids():
            layers[grid][self._target()] = 0
        return with_layers(self.level, layers)

    def _change_cells(self, change: Callable[[np.ndarray], np.ndarray]) -> None:
        layers, where = layers_of(self.level), self._target()
        layers[self.brush.grid][where] = change(layers[self.brush.grid][where])
        self.document.edit(with_layers(self.level, layers))

    def _check_paint(self, flags: int, many: bool) -> None:
        if flags & (cells.AGENT | cells.EXIT) and self.brush.grid == GOALS:
            raise SafeLifeError("agents and exits go on the board; g switches to it")
        if flags & cells.AGENT and many:
            raise SafeLifeError("agents are placed one at a time")

    def _painted(self, level: Level, where: Where, another_agent: bool = False) -> Level:
        cell, layers = self.brush.cell, layers_of(level)
        self._check_paint(cell, many=bool(self.tool) or np.broadcast(*where).size > 1)
        if cell & cells.AGENT and len(level.agents) == 1 and not another_agent:
            # A lone agent is moved, with its colour, flags and points.
            cell = int(level.board[level.agents[0].position])
            layers[BOARD][level.agents[0].position], layers[WHO][where] = 0, 1
        layers[self.brush.grid][where] = cell
        return with_layers(level, layers)
