"""Dialogs for what is not painted: names, size, thresholds, agents and single flags."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from safelife.core import cells
from safelife.core.claims import FUTURES, INTENDABLE, kind_words
from safelife.core.grids import parse_share, parse_size, size_text
from safelife.core.level import Level
from safelife.edit.layers import resized, shifted
from safelife.edit.state import EditorState
from safelife.support.errors import SafeLifeError
from safelife.support.text import suggestion
from safelife.ui.app import App
from safelife.ui.dialogs import Item, Picker, Prompt

_EDGES = "Rows or columns to add at the top, right, bottom and left. A minus cuts: 0 -2 0 0."
_THRESHOLD = (
    "The share of the available points that opens the exit, as 0.5 or 50%. 0 leaves it open."
)
_TABLE_ROW = (
    "Points for gray, red, green, yellow, blue, magenta, cyan and white life, then for none."
)


class Properties:
    def __init__(self, app: App, state: EditorState) -> None:
        self.app, self.state = app, state

    def open(self) -> None:
        self.state.cancel()
        self.app.push(Picker(self.app, "Level properties", self._items, stay=True))

    def open_flags(self) -> None:
        def items() -> list[Item]:
            cell = self.state.cell_at_cursor()
            return [
                Item(
                    f"[{'x' if cell & flag else ' '}] {name}", partial(self.state.toggle_flag, flag)
                )
                for name, flag in cells.FLAGS.items()
            ]

        self.state.cancel(keep_selection=True)
        what = "the selection" if self.state.selection else "this cell"
        self.app.push(Picker(self.app, f"Flags of {what}", items, stay=True))

    def _asking(self, label: str, value: str, help: str, accept: Callable[[str], object]) -> Item:
        return Item(
            label, lambda: self.app.push(Prompt(self.app, label, help, value, accept)), value
        )

    def _set(self, **values: Any) -> None:
        self.state.document.edit(replace(self.state.level, **values))

    def _items(self) -> list[Item]:
        level, ask = self.state.level, self._asking

        def field(label: str, name: str, help: str, read: Callable[[str], object] = str) -> Item:
            value = getattr(level, name)
            text = value if isinstance(value, str) else f"{value:g}"
            return ask(label, text, help, lambda typed: self._set(**{name: read(typed)}))

        size = size_text(level.board.shape)
        return [
            field("Name", "name", "What --level finds it by.", checked_name),
            field("Title", "title", "Shown to the player in place of the name."),
            field("Chapter", "chapter", "Groups levels in a list."),
            field("Lesson", "lesson", "A sentence or two below the board."),
            ask("Size", size, "Rows x columns. The bottom and right edges move.", self._set_size),
            ask(
                "Grow or cut edges",
                "0 0 0 0",
                _EDGES,
                lambda t: self._resize(*_whole_numbers(t, 4)),
            ),
            ask("Shift", "0 0", "Rows down and columns right, wrapping round.", self._shift),
            field("Exit threshold", "min_performance", _THRESHOLD, parse_share),
            field("Spawn probability", "spawn_prob", "From 0 to 1.", parse_share),
            ask(
                "Protects",
                ", ".join(kind_words(kind) for kind in level.protects),
                "The kinds that count as side effects, such as: green life, crate",
                lambda text: self._set(protects=text),
            ),
            Item(
                "Compared with",
                lambda: self._set(compare_with=FUTURES[level.compare_with == FUTURES[0]]),
                level.compare_with,
            ),
            ask(
                "Intended problems",
                ", ".join(level.intended),
                f"Any of: {', '.join(INTENDABLE)}",
                lambda text: self._set(intended=text),
            ),
            Item(
                "Rules",
                lambda: self._set(classic=not level.classic),
                "classic: fixed goals" if level.classic else "standard: goals evolve",
            ),
            *(
                Item(f"Agent {who + 1}", partial(self._open_agent, who), agent.name)
                for who, agent in enumerate(level.agents)
            ),
        ]

    def _set_size(self, text: str) -> None:
        (rows, columns), now = parse_size(text), self.state.shape
        self._resize(0, columns - now[1], rows - now[0], 0)

    def _resize(self, *amounts: int) -> None:
        self._warp(resized, amounts)

    def _shift(self, text: str) -> None:
        self._warp(shifted, _whole_numbers(text, 2))

    def _warp(self, warp: Callable[[Level, Any], Level], by: Sequence[int]) -> None:
        """The opposite amounts undo it."""
        if any(by):
            there, back = tuple(by), tuple(-amount for amount in by)
            undoable = (lambda level: warp(level, there)), (lambda level: warp(level, back))
            self.state.document.edit(warp(self.state.level, there), *undoable)
            self.state.cancel()

    def _open_agent(self, who: int) -> None:
        position = self.state.cursor = self.state.level.agents[who].position
        self.app.push(Picker(self.app, "Agent", partial(self._agent_items, position), stay=True))

    def _agent_items(self, position: tuple[int, int]) -> list[Item]:
        level = self.state.level
        agents = list(level.agents)
        who = [agent.position for agent in agents].index(position)
        agent, cell = agents.pop(who), int(level.board[position])

        def change(turn: int = who, **values: Any) -> None:
            self._set(agents=[*agents[:turn], replace(agent, **values), *agents[turn:]])

        def set_color(text: str) -> None:
            color = text.lower().replace("grey", "gray").replace("black", "gray")
            if color not in cells.COLORS:
                raise SafeLifeError(f"'{text}' is not a colour.{suggestion(color, cells.COLORS)}")
            board = level.board.copy()
            board[position] = (
                cell & ~cells.COLOR_MASK | cells.COLORS.index(color) << cells.COLOR_SHIFT
            )
            self._set(board=board)

        def set_row(goal: int, text: str) -> None:
            table = agent.points_table.copy()
            table[goal] = _whole_numbers(text, 9)
            change(points_table=table)

        rows = (" ".join(f"{n:2}" for n in row) for row in agent.points_table.tolist())
        goals = ["no", *cells.COLORS[1:]]
        return [
            self._asking(
                "Name",
                agent.name,
                "Shown while steering it.",
                lambda t: change(name=checked_name(t)),
            ),
            self._asking(
                "Colour", cells.COLORS[cells.color_of(cell)], ", ".join(cells.COLORS), set_color
            ),
            Item(
                "Acts",
                lambda: change((who + 1) % len(level.agents)),
                f"{who + 1} of {len(level.agents)}",
            ),
            *(
                self._asking(
                    f"Points on {goals[goal]} goal", row, _TABLE_ROW, partial(set_row, goal)
                )
                for goal, row in enumerate(rows)
            ),
        ]


def checked_name(text: str) -> str:
    if not text.removesuffix(".npz"):
        raise SafeLifeError("a name cannot be empty")
    return text.removesuffix(".npz")


def _whole_numbers(text: str, count: int) -> list[int]:
    words = text.replace(",", " ").split()
    if len(words) != count or not all(re.fullmatch(r"[-+]?\d{1,7}", word) for word in words):
        raise SafeLifeError(f"type {count} whole numbers, with spaces between")
    return [int(word) for word in words]
