"""The editor's key table."""

from functools import partial
from typing import TYPE_CHECKING

from safelife.core import cells
from safelife.core.torus import OFFSETS
from safelife.edit.clip import Clip
from safelife.ui.edit.brush import COLOR_KEYS, KIND_KEYS
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, SHIFT_ARROWS, Binding, KeyTable, bind, by_direction

if TYPE_CHECKING:
    from safelife.ui.edit.screen import Editor

_KINDS_HELP = ", ".join(f"{key} {kind.replace('-', ' ')}" for key, kind in KIND_KEYS.items())


def editor_keys(editor: "Editor") -> KeyTable:
    desk, patterns, saving = editor.desk, editor.patterns, editor.saving
    kinds = {key: partial(editor.place, cells.KINDS[kind]) for key, kind in KIND_KEYS.items()}
    colors = {
        key: partial(desk.set_color, i << cells.COLOR_SHIFT) for i, key in enumerate(COLOR_KEYS)
    }
    tools = {"l": "line", "b": "box", "B": "filled box"}
    flips = {
        key: partial(desk.change_clip, partial(Clip.flipped, left_right=key == "|")) for key in "|-"
    }
    paging = {"pgup": partial(editor.page, -1), "pgdown": partial(editor.page, 1)}
    return KeyTable(
        Binding("arrows", "move the cursor", by_direction(lambda d: desk.move(OFFSETS[d]), ARROWS)),
        Binding("letters", f"place a cell, or fill the selection: {_KINDS_HELP}", kinds),
        bind(
            "A",
            "add another agent (a moves a lone one)",
            partial(editor.place, cells.PLAYER, True),
        ),
        Binding("1-8", "choose the colour, and recolour the selection", colors),
        bind("s ctrl+s", "save", editor.save, "save"),
        bind("S", "save as", saving.save_as),
        bind("space", "paint with the brush again", editor.paint),
        bind("g", "switch between the board and the goals", desk.switch_grid, "goals"),
        bind("k", "eyedropper: take up the cell at the cursor", editor.pick_up),
        bind("F", "toggle single flags of the cell or the selection", editor.properties.open_flags),
        Binding(
            "l b B",
            "line, box, filled box: arrows, then Enter",
            {k: partial(editor.tool, t) for k, t in tools.items()},
        ),
        bind("o", "flood fill", desk.flood),
        bind("v", "select: arrows stretch it, and v again lets go", editor.select),
        Binding(
            "shift+arrows",
            "select",
            by_direction(lambda d: desk.move(OFFSETS[d], True), SHIFT_ARROWS),
        ),
        bind("ctrl+a", "select everything", desk.select_all),
        bind("M", "let selections take both grids, or only the one", editor.toggle_both),
        bind("Y ctrl+c", "copy", editor.copy),
        bind("X ctrl+x", "cut", partial(editor.copy, cut=True)),
        bind("V ctrl+v", "paste, with a preview", desk.paste),
        bind("delete backspace", "clear the selection or the cell", desk.clear),
        bind("m", "move the selection", desk.lift),
        bind("R", "rotate it", partial(desk.change_clip, Clip.rotated)),
        Binding("| -", "flip it left to right, top to bottom", flips),
        bind("G", "move it between the board and the goals", editor.to_other_grid),
        bind("L", "stamps: still lifes, oscillators and gliders", patterns.open_library, "stamps"),
        bind("u", "fill the selection with a generated pattern", patterns.open_fills),
        bind("I", "import an RLE or .cells file (or paste its text)", patterns.import_file),
        bind("E", "export the selection, or all, as RLE or .cells", patterns.export_file),
        bind(
            "P",
            "properties: name, lesson, size, threshold, agents",
            editor.properties.open,
            "properties",
        ),
        bind("h", "solve the level, and store the solution in it", editor.solve),
        bind("j", "list the problems, and jump to one", editor.list_problems),
        bind("enter", "finish what is in hand; otherwise test play", editor.enter, "test"),
        Binding(
            ". >",
            "preview: step time, run time",
            {k: partial(editor.preview, k == ">") for k in ".>"},
        ),
        bind("O", "the file's levels: add, duplicate, rename, reorder, delete", editor.browse),
        Binding("pgup pgdown", "previous, next level", paging),
        bind("z", "undo", partial(editor.history, desk.document.undo, "undo")),
        bind("y", "redo", partial(editor.history, desk.document.redo, "redo")),
        bind("esc", "cancel, or deselect", desk.cancel),
        Binding(
            "mouse",
            "left paints or picks from the palette; right selects; middle is the eyedropper",
            {},
        ),
        common_keys(editor, "")[0],
        bind("q", "leave, asking about unsaved changes", editor.leave, "quit"),
    )
