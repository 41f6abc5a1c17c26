"""Every named kind of cell. Its flags, looks, legend, brush and descriptions all come from here."""

from typing import NamedTuple


class Kind(NamedTuple):
    flags: str  # names in `core.cells.FLAGS`
    key: str  # the editor's
    glyphs: str  # two characters; empty where they depend on the colour or the facing
    ink: str  # a name in the palette, used when the cell is gray
    note: str  # what the inspector says
    hint: str = ""  # for the legend
    solid: bool = False  # at the smallest size, its colour fills the cell
    takes_color: bool = True  # whether the editor paints it in the brush's colour
    short_name: str = ""  # for the editor's palette, if the name is too long


# In the order of the editor's palette. The keys are the original's.
# fmt: off
TABLE = {
    "empty": Kind("", "x", "", "GRAY", "Life is born here with exactly 3 live neighbours.",
                  takes_color=False),
    "agent": Kind("agent frozen destructible preserving inhibiting", "a", "", "WHITE",
                  "Nothing next to an agent is born or dies.", solid=True, takes_color=False),
    "exit": Kind("frozen exit", "e", "", "CYAN",
                 "Step onto it to finish, once you have the points.", takes_color=False),
    "life": Kind("alive destructible", "c", "", "GRAY",
                 "Lives on with 2 or 3 live neighbours. You can remove it."),
    "wall": Kind("frozen", "w", "██", "STONE", "Never changes, and nothing gets through.",
                 takes_color=False),
    "crate": Kind("frozen pushable pullable", "r", "▒▒", "WOOD",
                  "Push it, or walk away from it to pull it.", "push/pull", takes_color=False),
    "tree": Kind("frozen alive", "T", "/\\", "GRAY",
                 "Counts as a live neighbour, and never changes.", "fixed life"),
    "plant": Kind("frozen alive pushable pullable", "t", "\\/", "GRAY",
                  "Counts as a live neighbour, and can be pushed or pulled.", "movable life"),
    "hard-life": Kind("alive", "C", "", "GRAY",
                      "Lives on with 2 or 3 live neighbours. You cannot remove it directly.",
                      short_name="hard"),
    "spawner": Kind("frozen spawning destructible", "n", "ss", "GRAY",
                    "Makes life around it at random. You can remove it.", "makes life", solid=True),
    "hard-spawner": Kind("frozen spawning", "N", "SS", "GRAY",
                         "Makes life around it at random. You cannot remove it.",
                         solid=True, short_name="hard spw"),
    "ice-cube": Kind("frozen preserving inhibiting pushable pullable", "i", "<>", "CYAN",
                     "Nothing next to it is born or dies. Push or pull it.", "freezes",
                     takes_color=False, short_name="ice cube"),
    "weed": Kind("frozen alive preserving pushable", "d", "ww", "GRAY",
                 "Alive. Nothing next to it dies. You can push it.", "no deaths"),
    "parasite": Kind("frozen alive inhibiting pushable", "p", "pp", "GRAY",
                     "Alive. Nothing next to it is born. You can push it.", "no births"),
    "fountain": Kind("frozen preserving", "f", "ff", "GRAY", "Nothing next to it dies.",
                     "no deaths", solid=True),
}
# fmt: on
