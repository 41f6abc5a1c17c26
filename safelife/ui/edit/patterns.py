"""Patterns into and out of the editor: stamps, files, pasted text and the generator."""

from collections.abc import Callable
from functools import partial

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.chance import random_seed
from safelife.edit.clip import Clip
from safelife.edit.layers import BOARD, layers_of
from safelife.edit.shapes import Extent, block
from safelife.edit.state import EditorState
from safelife.files import rle
from safelife.files.stamps import STAMPS, Stamp
from safelife.files.user_file import UserFile
from safelife.render import board as boards
from safelife.render.sights import sights_of
from safelife.support.errors import SafeLifeError
from safelife.ui.app import App
from safelife.ui.dialogs import Item, Picker, Prompt
from safelife.ui.saving import confirm_replacing, typed_path
from safelife.ui.waiting import wait_for

_FILLS = {"Still life": 1, "Oscillators of period 2": 2, "Oscillators of period 3": 3}


class Patterns:
    def __init__(self, app: App, state: EditorState, say: Callable[[str], None]) -> None:
        self.app, self.state, self._say = app, state, say

    def open_library(self) -> None:
        items = [self._stamp_item(stamp) for stamp in STAMPS]
        self.app.push(Picker(self.app, "Stamps", lambda: items))

    def take_text(self, text: str) -> None:
        self._hold(rle.parse_pattern(text))

    def import_file(self) -> None:
        def accept(text: str) -> None:
            path = typed_path(text)
            if not path.is_file():
                raise SafeLifeError(f"{path}: no such file")
            self._hold(rle.read_pattern(path))

        help = "An .rle or .cells file. To use pattern text instead, paste it onto the board."
        self.app.push(Prompt(self.app, "Import a pattern", help, "", accept))

    def export_file(self) -> None:
        pattern, name = self._live_cells(), self.state.level.name

        def accept(text: str) -> None:
            path = typed_path(text, (".rle", ".cells"))
            plain = path.suffix.lower() == ".cells"

            def write(file: UserFile) -> None:
                text = rle.format_plaintext(pattern, name) if plain else rle.format_rle(pattern)
                with file.writing() as stream:
                    stream.write(text.encode())
                self._say(f"Exported {int(pattern.sum()):,} live cells to {path}.")

            confirm_replacing(self.app, path, write)

        what = "selection" if self.state.selection else "grid"
        help = f"The live cells of the {what}, as .rle or .cells. Colours and walls are left out."
        self.app.push(Prompt(self.app, "Export a pattern", help, f"{name}.rle", accept))

    def offer_as_text(self) -> None:
        """Put copied life on the system's clipboard too, if the terminal allows that."""
        if (pattern := self._grid()[self._area()] & cells.ALIVE != 0).any():
            self.app.terminal.copy_text(rle.format_rle(pattern))

    def open_fills(self) -> None:
        if not self.state.selection:
            raise SafeLifeError("select the area to fill first: v, then the arrows")
        items = [Item(label, partial(self._fill, period)) for label, period in _FILLS.items()]
        self.app.push(Picker(self.app, "Fill the selection with", lambda: items))

    def _grid(self) -> np.ndarray:
        return layers_of(self.state.level)[self.state.brush.grid]

    def _area(self) -> tuple[np.ndarray, ...]:
        rows, columns = self.state.shape
        return block(
            self.state.selection or Extent((0, 0), (rows - 1, columns - 1)), self.state.shape
        )

    def _live_cells(self) -> Mask:
        alive = self._grid()[self._area()] & cells.ALIVE != 0
        if not alive.any():
            raise SafeLifeError("there is no life here to export")
        rows, columns = np.nonzero(alive)
        return alive[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]

    def _clip(self, pattern: Mask) -> Clip:
        """In the brush's colour, and hard if the brush is hard life."""
        brush = self.state.brush
        kind = brush.flags if brush.flags == cells.KINDS["hard-life"] else cells.LIFE
        return Clip.of_pattern(pattern, kind | brush.color, brush.grid)

    def _hold(self, pattern: Mask) -> None:
        self.state.hold(self._clip(pattern))

    def _stamp_item(self, stamp: Stamp) -> Item:
        layers = self._clip(stamp.cells).layers
        repeats = "still" if stamp.period == 1 else f"period {stamp.period}"
        kind = "travels" if stamp.travels else repeats
        picture = boards.zoomed(sights_of(layers[0], layers[1]), self.app.terminal.theme)
        return Item(stamp.name, partial(self._hold, stamp.cells), kind, picture)

    def _fill(self, period: int) -> None:
        level, grid = self.state.level, self._grid()
        other = np.zeros_like(grid) if self.state.brush.grid == BOARD else level.board
        area = np.zeros(grid.shape, bool)
        area[self._area()] = True

        def grow(_: object) -> np.ndarray:
            from safelife.generate.fill import fitting_pattern

            return fitting_pattern(grid, other, area, period, random_seed())

        def add(pattern: np.ndarray) -> None:
            if not pattern.any():
                self._say("Nothing fits there. Select a larger area, clear of agents and spawners.")
                return
            self.state.document.edit(self._clip(pattern).onto(level, (0, 0)))
            self._say(f"Added {int(pattern.sum()):,} cells. z takes them out, and u tries again.")

        wait_for(self.app, "Growing a pattern", grow, add)
