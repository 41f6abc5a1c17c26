"""The mouse in the editor: the left button paints, and the right one selects."""

from safelife.core import cells
from safelife.edit.brush import KIND_KEYS
from safelife.ui.edit.view import EditorView, palette_key
from safelife.ui.events import Mouse

_WHEEL = {"wheel+up": (-2, 0), "wheel+down": (2, 0), "wheel+left": (0, -2), "wheel+right": (0, 2)}


def use_mouse(view: EditorView, mouse: Mouse) -> None:
    state, to = view.state, view.offset_to(mouse.row, mouse.column)
    begun = state.extent and state.extent.reach == (0, 0)
    if mouse in _WHEEL:
        state.move(_WHEEL[mouse])
    elif mouse == "release":
        # A shape that is only clicked at its start waits for a second click.
        if state.stroke or (state.pending and to is not None and not begun):
            state.finish()
    elif to is None:
        if mouse == "click":
            _press_button(view, mouse)
    elif mouse in ("click", "drag"):
        if mouse == "click" and state.tool and begun and view.margin:
            tool = state.tool  # chosen by key, so the click says where it starts
            state.cancel()
            state.move(to)
            state.begin(tool)
        elif state.floating or state.tool:
            state.move(to)
        elif mouse == "click":
            state.cancel()
            state.move(to)
            state.paint_stroke((0, 0))
        elif state.stroke:
            state.paint_stroke(to)
    elif mouse in ("right+click", "middle+click"):
        state.cancel()
        state.move(to)
        if mouse == "middle+click":
            state.brush.pick_up(state.cell_at_cursor())
    elif mouse == "right+drag":
        state.move(to, stretch=True)
    view.margin = 0


def _press_button(view: EditorView, mouse: Mouse) -> None:
    at = view.palette.locate(mouse.row, mouse.column) if view.palette else None
    key = palette_key(*at) if at else ""
    if key in KIND_KEYS:
        view.state.choose(cells.KINDS[KIND_KEYS[key]])
    elif key:
        view.state.set_color(int(key) - 1 << cells.COLOR_SHIFT)
