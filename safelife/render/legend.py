"""What the things on a board are, in a few words."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from safelife.core import cells
from safelife.core.cell_words import cell as named_cell
from safelife.core.cell_words import cell_words
from safelife.core.claims import pattern_of
from safelife.core.level import Agent, Level
from safelife.core.points import DEAD
from safelife.kinds import TABLE
from safelife.render.board import letter
from safelife.render.canvas import Line
from safelife.render.looks import look_of
from safelife.render.sights import BORN, DYING, HELD, Mark, Sight
from safelife.render.style import PLAIN
from safelife.render.theme import Theme

# Each mark's label, and whether its sample shows a protected cell.
_MARKS = {
    Mark.LOST: ("lost: gone now", False),
    Mark.DOOMED: ("doomed to die", True),
    Mark.STRAY: ("stray", True),
    Mark.SPREADING: ("strays to come", False),
    Mark.TRAIL: ("your walk", False),
    Mark.HINT: ("hint", False),
}
_FIRST = ("agent", "held", "life", "hard-life", "goal", "exit", "mark", "spawner", "hard-spawner")
_ORDER = [*_FIRST, *(kind for kind in TABLE if kind not in (*_FIRST, "wall")), "wall", "gap"]


class Entry(NamedTuple):
    order: tuple[int, int]
    label: str
    sight: Sight

    @property
    def is_mark(self) -> bool:
        return _ORDER[self.order[0]] == "mark"

    @property
    def obviousness(self) -> int:
        """What needs explaining least is the first to give way."""
        return {"gap": 3, "wall": 2, "held": 1, "mark": -1}.get(_ORDER[self.order[0]], 0)

    def line(self, theme: Theme, lettered: bool = False) -> Line:
        """`lettered` is for the compact view without colour, which has one letter to a thing."""
        sample = [letter(self.sight, theme)] if lettered else look_of(self.sight, theme)
        return [*sample, (f" {self.label}", PLAIN)]


def legend(sights: Iterable[int], level: Level, who: int) -> list[Entry]:
    """An entry for each kind of thing among the sights, as it matters to one agent."""
    found = sorted({entry for sight in sights for entry in _entries(sight, level, who)})
    return list({entry.label: entry for entry in found}.values())


def name_of(cell: int) -> str:
    """For example "green life", "hard red life" or "crate"."""
    kind, color = cells.nearest_kind(cell), cells.COLORS[cells.color_of(cell)]
    if cells.odd_flags(cell):
        return cell_words(cell & ~(cells.FACING_MASK | cells.EXIT * (kind == "agent")))
    if kind.endswith("life"):
        return kind.replace("life", f"{color} life").replace("-", " ")
    plain = color == "gray" or kind == "exit"
    return kind.replace("-", " ") if plain else f"{color} {kind.replace('-', ' ')}"


def agent_name(level: Level, who: int) -> str:
    """An author's name for it, if that is its own. Otherwise it is numbered from 1."""
    name, names = level.agents[who].name, [agent.name for agent in level.agents]
    if re.fullmatch(r"(agent|default)?\d*", name):
        return f"Player {who + 1}"
    name = re.sub(r"[-_]", " ", name[:1].upper() + name[1:])
    return name if names.count(names[who]) == 1 else f"{name} {who + 1}"


def own_color(level: Level, agent: Agent) -> int:
    """The colour of the life that an agent makes, as an index."""
    return cells.color_of(int(level.board[agent.position]))


def is_unwanted(color: int, agent: Agent) -> bool:
    """Whether the agent earns points by removing life of this colour from bare ground."""
    return bool(agent.points_table[0, color] < agent.points_table[0, DEAD])


def goal_worth(goal: int, level: Level, agent: Agent) -> int:
    """What the agent earns by putting its own life on a goal of this colour."""
    return int(agent.points_table[goal, own_color(level, agent)] - agent.points_table[goal, DEAD])


@functools.lru_cache(maxsize=4096)
def _entries(packed: int, level: Level, who: int) -> list[Entry]:
    def add(group: str, number: int, label: str, sample: Sight) -> None:
        entries.append(Entry((_ORDER.index(group), number), label, sample))

    sight, agent = Sight.unpack(packed), level.agents[who] if level.agents else None
    cell, goal, mark, kind = sight.cell & ~cells.FACING_MASK, sight.goal, sight.mark, sight.kind
    entries: list[Entry] = []
    if mark in _MARKS and sight.shows_mark:
        label, on_a_cell = _MARKS[mark]
        add("mark", mark, label, Sight(named_cell(level.protects[0]) * on_a_cell, mark=mark))
    if fate := sight.flags & (DYING | BORN):
        add(
            "mark",
            fate,
            "about to die" if fate == DYING else "to be born",
            Sight(cell, flags=fate),
        )
    if sight.flags & HELD:
        add("held", 0, "frozen by you", Sight(0, flags=HELD))
    if sight.neighbors is not None:
        add("mark", 0, "neighbours", Sight(0, neighbors=3))
    if cells.is_goal(goal):
        worth = goal_worth(goal, level, agent) if agent else 0
        advice = ": fill" if worth > 0 else ": avoid" if worth < 0 else ""
        add("goal", goal, f"{cells.COLORS[goal]} goal{advice}", Sight(0, goal))
    if kind == "agent":
        waiting = mark == Mark.WAITING
        sample = Sight(
            cell & ~cells.EXIT | 1 << cells.FACING_SHIFT, 0, mark if waiting else Mark.NONE
        )
        add("agent", waiting, "another player" if waiting else "you", sample)
    elif kind != "empty":
        add(kind, cells.color_of(cell), _label(cell, level, agent), Sight(cell))
    elif cells.COLORS[goal] == "white":
        add("gap", 0, "between regions", Sight(0, goal))
    return entries


def _label(cell: int, level: Level, agent: Agent | None) -> str:
    kind, color, name = cells.nearest_kind(cell), cells.color_of(cell), name_of(cell)
    if kind == "exit":
        return "exit: open" if color else "exit: shut"
    if agent and any(cell & bits == value for bits, value in map(pattern_of, level.protects)):
        short = kind.replace("-", " ") if cells.odd_flags(cell) else name.removesuffix(" life")
        return f"{short}: protect"
    if cells.odd_flags(cell):
        return name
    if not kind.endswith("life"):
        hint = TABLE[kind].hint
        return f"{name}: {hint}" if hint and len(name + hint) < 19 else name
    if agent and color == own_color(level, agent) and kind == "life":
        return "your life"
    if agent and is_unwanted(color, agent):
        return name.replace(" life", ": remove" if kind == "life" else ": kill off")
    return name
