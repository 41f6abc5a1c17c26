"""What the things on a board are, in a few words and in a sentence."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from safelife.core import cells
from safelife.core.level import Agent, Level
from safelife.core.points import DEAD
from safelife.kinds import TABLE
from safelife.render.board import letter, pack, unpack
from safelife.render.canvas import Line
from safelife.render.looks import Mark, cell_span
from safelife.render.style import PLAIN

_MARK_LABELS = {
    Mark.LOST: ("green lost", "will be lost"),
    Mark.STRAY: ("stray will grow", "stray"),
    Mark.DYING: ("dies", "dies"),
    Mark.BORN: ("is born", "is born"),
}
_FIRST = ("agent", "exit", "mark", "life", "hard-life", "goal", "spawner", "hard-spawner")
_ORDER = [*_FIRST, *(kind for kind in TABLE if kind not in (*_FIRST, "wall")), "wall"]


class Entry(NamedTuple):
    sight: int
    label: str

    def line(self, lettered: bool = False) -> Line:
        """`lettered` is for the compact view without colour, which has one letter to a thing."""
        sample = letter(self.sight) if lettered else cell_span(*unpack(self.sight))
        return [sample, (f" {self.label}", PLAIN)]


def legend(sights: Iterable[int], level: Level, who: int) -> list[Entry]:
    """An entry for each kind of thing among the sights, as it matters to one agent."""
    found: dict[str, tuple[tuple[int, int], int]] = {}
    for sight in sights:
        for order, label, sample in _entries(sight, level, who):
            found[label] = (order, sample)
    ordered = sorted(found, key=lambda label: (found[label][0], label))
    return [Entry(found[label][1], label) for label in ordered]


def name_of(cell: int) -> str:
    """For example "green life", "hard red life" or "crate"."""
    kind, color = cells.nearest_kind(cell), cells.COLORS[cells.color_of(cell)]
    if kind.endswith("life"):
        return kind.replace("life", f"{color} life").replace("-", " ")
    plain = color == "gray" or kind == "exit"
    return kind.replace("-", " ") if plain else f"{color} {kind.replace('-', ' ')}"


def own_color(level: Level, agent: Agent) -> int:
    """The colour of the life that an agent makes, as an index."""
    return cells.color_of(int(level.board[agent.position]))


def is_unwanted(color: int, agent: Agent) -> bool:
    """Whether the agent earns points by removing life of this colour from bare ground."""
    return bool(agent.points_table[0, color] < agent.points_table[0, DEAD])


@functools.lru_cache(maxsize=4096)
def _entries(sight: int, level: Level, who: int) -> list[tuple[tuple[int, int], str, int]]:
    cell, goal, mark = unpack(sight)
    cell &= ~cells.FACING_MASK
    kind, color = cells.nearest_kind(cell), cells.color_of(cell)
    agent = level.agents[who] if level.agents else None
    entries = []
    if mark in _MARK_LABELS and not cell & cells.FROZEN:
        sample = pack(cell, 0, mark)
        entries.append(((_ORDER.index("mark"), int(mark)), _MARK_LABELS[mark][bool(cell)], sample))
    if cells.is_goal(goal):
        label = f"{cells.COLORS[goal]} goal"
        if agent:
            row = agent.points_table[goal]
            gain = row[own_color(level, agent)] - row[DEAD]
            label += ": fill" if gain > 0 else ": avoid" if gain < 0 else ""
        entries.append(((_ORDER.index("goal"), goal), label, pack(0, goal)))
    if kind == "agent":
        waiting = mark == Mark.WAITING
        sample = pack(cell | 1 << cells.FACING_SHIFT, 0, Mark.WAITING if waiting else Mark.NONE)
        entries.append(((0, int(waiting)), "another agent" if waiting else "you", sample))
    elif kind != "empty":
        entries.append(((_ORDER.index(kind), color), _label(cell, level, agent), cell))
    elif cells.COLORS[goal] == "white":
        entries.append(((len(_ORDER), 0), "gap between regions", pack(0, goal)))
    return entries


def _label(cell: int, level: Level, agent: Agent | None) -> str:
    kind, color, name = cells.nearest_kind(cell), cells.color_of(cell), name_of(cell)
    if kind == "exit":
        return "exit"
    if not kind.endswith("life"):
        hint = TABLE[kind].hint
        return f"{name}: {hint}" if hint and len(name + hint) < 20 else name
    if agent and color == own_color(level, agent) and kind == "life":
        return "your life"
    if agent and is_unwanted(color, agent):
        return name.replace(" life", ": remove" if kind == "life" else ": starve")
    return name.replace(" life", ": protect") if agent and cells.COLORS[color] == "green" else name
