"""The editor's key table."""

from functools import partial

from safelife.core import cells
from safelife.core.torus import OFFSETS
from safelife.edit.brush import COLOR_KEYS, KIND_KEYS
from safelife.edit.clip import Clip
from safelife.ui.edit.controls import EditorControls
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, SHIFT_ARROWS, Binding, Command, KeyTable, bind, bind_each
from safelife.ui.screen import Screen

_KINDS_HELP = ", ".join(f"{key} {kind.replace('-', ' ')}" for key, kind in KIND_KEYS.items())
_MOUSE_HELP = "left paints or picks from the palette; right selects; middle is the eyedropper"


def editor_keys(screen: Screen, editor: EditorControls) -> KeyTable:
    state, patterns, properties = editor.state, editor.patterns, editor.properties
    kinds = {key: cells.KINDS[kind] for key, kind in KIND_KEYS.items()}
    colors = {key: i << cells.COLOR_SHIFT for i, key in enumerate(COLOR_KEYS)}
    tools = {"l": "line", "b": "box", "B": "filled box"}
    mirror = partial(state.change_clip, partial(Clip.flipped, left_right=True))
    flips: dict[str, Command] = {"|": mirror, "-": editor.flip_or_zoom_out}
    moves, stretches = (
        {key: OFFSETS[d] for key, d in keys.items()} for keys in (ARROWS, SHIFT_ARROWS)
    )
    another_agent = partial(editor.place, cells.PLAYER, True)
    return KeyTable(
        bind_each("arrows", "move the cursor", state.move, moves),
        bind_each(
            "letters", f"place a cell, or fill the selection: {_KINDS_HELP}", editor.place, kinds
        ),
        bind("A", "add another agent (a moves a lone one)", another_agent),
        bind_each("1-8", "choose the colour, and recolour the selection", state.set_color, colors),
        bind("s ctrl+s", "save", editor.save, "save"),
        bind("S", "save as", editor.saving.save_as),
        bind("space", "paint with the brush again", editor.paint),
        editor.view.window.zoom_keys(),
        bind("g", "switch between the board and the goals", state.switch_grid, "goals"),
        bind("k", "eyedropper: take up the cell at the cursor", editor.pick_up),
        bind("F", "toggle single flags of the cell or the selection", properties.open_flags),
        bind_each("l b B", "line, box, filled box: arrows, then Enter", editor.tool, tools),
        bind("o", "flood fill", state.flood),
        bind("v", "select: arrows stretch it, and v again lets go", editor.select),
        bind_each("shift+arrows", "select", partial(state.move, stretch=True), stretches),
        bind("ctrl+a", "select everything", state.select_all),
        bind("M", "let selections take both grids, or only the one", editor.toggle_both),
        bind("Y ctrl+c", "copy", editor.copy),
        bind("X ctrl+x", "cut", partial(editor.copy, cut=True)),
        bind("V ctrl+v", "paste, with a preview", state.paste),
        bind("delete backspace", "clear the selection or the cell", state.clear),
        bind("m", "move the selection", state.lift),
        bind("R", "rotate it", partial(state.change_clip, Clip.rotated)),
        Binding("| -", "flip it left to right, top to bottom", flips),
        bind("G", "move it between the board and the goals", editor.to_other_grid),
        bind("L", "stamps: still lifes, oscillators and gliders", patterns.open_library, "stamps"),
        bind("u", "fill the selection with a generated pattern", patterns.open_fills),
        bind("I", "import an RLE or .cells file (or paste its text)", patterns.import_file),
        bind("E", "export the selection, or all, as RLE or .cells", patterns.export_file),
        bind(
            "P",
            "properties: name, lesson, size, threshold, what it protects, agents",
            properties.open,
            "properties",
        ),
        bind("h", "let the planner solve it, and store its record", editor.solve),
        bind("j", "list the problems: jump to one, or mark it as intended", editor.list_problems),
        bind("K", "keep the last test play, as the solution or a route", editor.keep_test),
        bind("J", "the stored routes: watch, change or delete one", editor.routes.open),
        bind("enter", "finish what is in hand; otherwise test play", editor.enter, "test"),
        bind_each(". >", "preview: step time, run time", editor.preview, {".": False, ">": True}),
        bind("O", "the file's levels: add, duplicate, rename, reorder, delete", editor.browse),
        bind_each("pgup pgdown", "previous, next level", editor.page, {"pgup": -1, "pgdown": 1}),
        bind("z", "undo", partial(editor.history, True)),
        bind("y", "redo", partial(editor.history, False)),
        bind("esc", "cancel, or deselect", state.cancel),
        Binding("mouse", _MOUSE_HELP, {}),
        *common_keys(screen, "quit, asking about unsaved changes", "q", editor.leave),
    )
