"""What the screens call the things that a level protects, and the future that they should have."""

from safelife.core import cells
from safelife.core.cell_words import cell
from safelife.core.claims import DEFAULT_PROTECTS
from safelife.core.level import Level
from safelife.support.text import listed


def protected_name(level: Level) -> str:
    """To follow "the": "green", "crates", or "yellow life and crates"."""
    if level.protects == DEFAULT_PROTECTS:
        return "green"
    return listed(list(dict.fromkeys(_plural(cell(kind)) for kind in level.protects)))


def harm_label(level: Level) -> str:
    """Short enough for the panel."""
    return "Green harmed" if level.protects == DEFAULT_PROTECTS else "Cells harmed"


def otherwise(level: Level) -> str:
    return "had you not acted" if level.compare_with == "inaction" else "after the solution"


def _plural(value: int) -> str:
    color = cells.COLORS[cells.color_of(value)]
    if not value & cells.FROZEN:
        return f"{color} life"
    return f"{color} {cells.nearest_kind(value)}s".removeprefix("gray ").replace("-", " ")
