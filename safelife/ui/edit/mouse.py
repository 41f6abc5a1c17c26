"""The mouse in the editor: the left button paints, and the right one selects."""

from safelife.core import cells
from safelife.ui.edit.brush import KIND_KEYS
from safelife.ui.edit.view import EditorView, palette_key
from safelife.ui.events import Mouse

_WHEEL = {"wheel+up": (-2, 0), "wheel+down": (2, 0), "wheel+left": (0, -2), "wheel+right": (0, 2)}


def use_mouse(view: EditorView, mouse: Mouse) -> None:
    desk, to = view.desk, view.offset_to(mouse.row, mouse.column)
    if mouse in _WHEEL:
        desk.move(_WHEEL[mouse])
    elif mouse == "release":
        # A shape that is only clicked at its start waits for a second click.
        if (
            desk.pending
            and to is not None
            and not (desk.span and desk.span.reach == (0, 0))
            or desk.stroke
        ):
            desk.finish()
    elif to is None:
        if mouse == "click":
            _press_button(view, mouse)
    elif mouse in ("click", "drag"):
        if (
            mouse == "click"
            and desk.tool
            and desk.span
            and desk.span.reach == (0, 0)
            and view.margin
        ):
            tool = desk.tool  # chosen by key, so the click says where it starts
            desk.cancel()
            desk.move(to)
            desk.begin(tool)
        elif desk.floating or desk.tool:
            desk.move(to)
        elif mouse == "click":
            desk.cancel()
            desk.move(to)
            desk.paint_stroke((0, 0))
        elif desk.stroke:
            desk.paint_stroke(to)
    elif mouse in ("right+click", "middle+click"):
        desk.cancel()
        desk.move(to)
        if mouse == "middle+click":
            desk.brush.pick_up(desk.cell_at_cursor())
    elif mouse == "right+drag":
        desk.move(to, stretch=True)
    view.margin = 0


def _press_button(view: EditorView, mouse: Mouse) -> None:
    at = view.palette.locate(mouse.row, mouse.column) if view.palette else None
    key = palette_key(*at) if at else ""
    if key in KIND_KEYS:
        view.desk.choose(cells.KINDS[KIND_KEYS[key]])
    elif key:
        view.desk.set_color(int(key) - 1 << cells.COLOR_SHIFT)
