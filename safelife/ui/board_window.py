"""A board on the screen, with its zoom, its camera and its frame."""

from safelife.core.torus import Position
from safelife.render.board import zoomed
from safelife.render.canvas import Canvas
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
        self._zoom = 1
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
        self._zoom, self.zoom_steps, framed = layout.geometry[:3]
        pane, edge, self._areas = layout.panes[0], 2 * framed, []
        view = (pane.height - edge) // self._zoom, (pane.width - edge) // (2 * self._zoom)
        self.camera.follow(focus, wishes.board, view, margin)
        return layout

    def draw(
        self,
        layout: Layout,
        pane: Canvas,
        sights: Sights,
        caption: str = "",
        style: Style = ACCENT,
        seen: set[int] | None = None,
    ) -> None:
        """`sights` are those in the camera's window. With no frame, the header has the caption."""
        if layout.geometry.framed:
            pane = pane.frame(caption, style if caption else FAINT, self.camera.edges())
        elif caption:
            layout.header.put_centered(0, f" {caption} ", style)
        pane.paste(zoomed(sights, self.theme, self._zoom, seen))
        self._areas.append(pane)

    def point_to(self, frame: Canvas, position: Position, label: str) -> None:
        """If the position is out of sight, say on the frame which way it lies."""
        (row, column), (rows, columns) = self.camera.on_screen(position), self.camera.view
        if not 0 <= row < rows:
            text = f"{'▲' if row < 0 else '▼'}{label}"
            left = max(1, min(1 + 2 * self._zoom * column, frame.width - 1 - len(text)))
            frame.put(0 if row < 0 else frame.height - 1, left, text, ACCENT)
        elif not 0 <= column < columns:
            side = 0 if column < 0 else frame.width - 1
            frame.put(1 + self._zoom * row, side, "◄►"[column >= 0], ACCENT)

    def in_window(self, row: int, column: int) -> Position | None:
        """A place on the screen, in cells from the window's corner."""
        for area in self._areas:
            if at := area.locate(row, column):
                return at[0] // self._zoom, at[1] // (2 * self._zoom)
        return None

    def cell_at(self, row: int, column: int) -> Position | None:
        at = self.in_window(row, column)
        return at and (int(self.camera.indices(0)[at[0]]), int(self.camera.indices(1)[at[1]]))
