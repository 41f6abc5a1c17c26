"""A cursor that says what any cell is and what will become of it, and can send you there."""

from collections.abc import Callable

from safelife.core.torus import OFFSETS, Position
from safelife.render.canvas import Canvas, wrap
from safelife.render.sights import Mark
from safelife.render.style import BOLD, FAINT
from safelife.ui.app import App
from safelife.ui.events import Mouse
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, KeyTable, bind, bind_each
from safelife.ui.play.explain import describe_cell
from safelife.ui.play.view import PlayView
from safelife.ui.screen import Screen

_TEXT_ROWS = 13  # enough for most cells, so that the legend below seldom moves


class Inspector(Screen):
    takes_fast_text = True

    def __init__(self, app: App, view: PlayView, walk_to: Callable[[Position], None]) -> None:
        super().__init__(app)
        self._view, self._walk_to, live = view, walk_to, view.live
        rows, columns = live.game.board.shape
        self._cursor = (live.game.positions or [(rows // 2, columns // 2)])[live.who]
        self.keys = KeyTable(
            bind_each("arrows", "move the cursor", self._move, ARROWS, "look around"),
            bind("enter g", "walk there, by a way that harms nothing", self._walk, "walk there"),
            view.window.zoom_keys(),
            *common_keys(self, "back to the game", back="q i esc"),
        )

    def draw(self, canvas: Canvas) -> None:
        view, at = self._view, self._cursor
        layout = view.draw(canvas, at)
        reading = view.live.meter.current
        mark = Mark(int(reading.marks[at])) if reading else Mark.NONE
        name, *paragraphs = describe_cell(view.live.game, view.live.who, at, mark)
        where = f"row {at[0]}, column {at[1]}"
        if panel := layout.panel:
            panel.put(0, 0, name, BOLD)
            panel.put(1, 0, where, FAINT)
            lines = [line for text in paragraphs for line in ("", *wrap(text, panel.width))]
            panel.put_lines(2, lines if len(lines) <= panel.height - 2 else filter(None, lines))
            view.panel.draw_legend(
                panel.part(max(len(lines) + 3, _TEXT_ROWS), 0), layout.geometry.zoom > 1
            )
            layout.message.put(0, 0, "Time stands still. Enter walks to the cursor.")
        else:
            layout.message.put(0, 0, f"{name}. {' '.join(paragraphs[1:] or paragraphs)}")
        self.draw_hints(layout.hints)

    def clicked(self, mouse: Mouse) -> None:
        self._cursor = self._view.window.cell_at(mouse.row, mouse.column) or self._cursor

    def _walk(self) -> None:
        self.app.pop()
        self._walk_to(self._cursor)

    def _move(self, direction: int) -> None:
        rows, columns = self._view.live.game.board.shape
        down, right = OFFSETS[direction]
        self._cursor = ((self._cursor[0] + down) % rows, (self._cursor[1] + right) % columns)
