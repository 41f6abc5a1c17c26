"""A board on the screen, with its zoom, its camera and its frame."""

from safelife.core.torus import Position
from safelife.render.board import zoomed
from safelife.render.canvas import Canvas, Glyphs
from safelife.render.sights import Sights
from safelife.render.style import ACCENT, FAINT, Style
from safelife.render.theme import Theme
from safelife.support.errors import SafeLifeError
from safelife.ui.camera import MARGIN, Camera
from safelife.ui.keys import Binding, bind_each
from safelife.ui.layout import Layout, Wishes

ZOOM_KEYS = {"+": 1, "=": 1, "-": -1}


class BoardWindow:
    def __init__(self, theme: Theme) -> None:
        self.theme, self.camera, self.zoom_steps = theme, Camera(), 0
        self.scale = 1  # the rows that a cell takes
        self._areas: list[Canvas] = []

    def zoom_keys(self, hint: str = "") -> Binding:
        return bind_each("+/-", "zoom in, out", self.zoom, ZOOM_KEYS, hint)

    def zoom(self, step: int) -> None:
        if not self.theme.half_blocks:
            raise SafeLifeError("larger tiles need 16 colours, and more than ASCII")
        self.zoom_steps += step

    def lay_out(
        self, canvas: Canvas, wishes: Wishes, focus: Position, margin: int = MARGIN
    ) -> Layout:
        layout = Layout(canvas, wishes._replace(zoom_steps=self.zoom_steps))
        self.scale, self.zoom_steps, framed = layout.geometry[:3]
        pane, edge, self._areas = layout.panes[0], 2 * framed, []
        view = (pane.height - edge) // self.scale, (pane.width - edge) // (2 * self.scale)
        self.camera.follow(focus, wishes.board, view, margin)
        return layout

    def picture(self, sights: Sights, seen: set[int] | None = None) -> Glyphs:
        """Of the sights in a camera's window, which `seen` gains."""
        return zoomed(sights, self.theme, self.scale, seen)

    def draw(
        self,
        layout: Layout,
        pane: Canvas,
        picture: Glyphs,
        caption: str = "",
        style: Style = ACCENT,
    ) -> None:
        """With no frame, the header has the caption."""
        if layout.geometry.framed:
            pane = pane.frame(caption, style if caption else FAINT, self.camera.edges())
        elif caption:
            layout.header.put_centered(0, f" {caption} ", style)
        pane.paste(picture)
        self._areas.append(pane)

    def point_to(self, frame: Canvas, position: Position, label: str) -> None:
        """If the position is out of sight, say on the frame which way it lies."""
        (row, column), (rows, columns) = self.camera.on_screen(position), self.camera.view
        if not 0 <= row < rows:
            text = f"{'▲' if row < 0 else '▼'}{label}"
            left = max(1, min(1 + 2 * self.scale * column, frame.width - 1 - len(text)))
            frame.put(0 if row < 0 else frame.height - 1, left, text, ACCENT)
        elif not 0 <= column < columns:
            side = 0 if column < 0 else frame.width - 1
            frame.put(1 + self.scale * row, side, "◄►"[column >= 0], ACCENT)

    def in_window(self, row: int, column: int) -> Position | None:
        """A place on the screen, in cells from the window's corner."""
        for area in self._areas:
            if at := area.locate(row, column):
                return at[0] // self.scale, at[1] // (2 * self.scale)
        return None

    def cell_at(self, row: int, column: int) -> Position | None:
        at = self.in_window(row, column)
        return at and (int(self.camera.indices(0)[at[0]]), int(self.camera.indices(1)[at[1]]))
