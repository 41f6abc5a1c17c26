"""The levels of the file being edited."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from safelife.core.grids import size_text
from safelife.edit.document import Document
from safelife.edit.work import new_level
from safelife.game.game import Game
from safelife.render.style import BOLD, FAINT
from safelife.support.text import counted, unused_name
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.dialogs import Prompt
from safelife.ui.edit.properties import checked_name
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable, bind, bind_each


class SuiteBrowser(Chooser):
    def __init__(self, app: App, document: Document, name: str) -> None:
        super().__init__(app, "", document.index)
        self._document, self._name = document, name
        self.keys = KeyTable(
            *self.list_keys("edit"),
            bind("a", "add an empty level after this one", self._add, "add"),
            bind("d", "duplicate this level", self._duplicate, "duplicate"),
            bind("r", "rename it", self._rename, "rename"),
            bind("x delete", "delete it", self._delete, "delete"),
            bind_each(
                "[ ]",
                "move it up, down the list (or Shift+arrows)",
                self._reorder,
                _REORDER,
                "move",
            ),
            bind("z", "undo", partial(self._changing, document.step_history, True), "undo"),
            bind("y", "redo", partial(self._changing, document.step_history, False)),
            *common_keys(self, "back"),
        )
        self._retitle()

    def count(self) -> int:
        return len(self._document.levels)

    def choice(self, index: int) -> Choice:
        level = self._document.levels[index]
        label = f"{index + 1:>{len(str(self.count()))}} {level.name}"
        size = (size_text(level.board.shape), FAINT)
        return Choice(label, self.app.pop, size, partial(Game, level), level.lesson)

    def closed(self) -> None:
        self._document.index = self.selected

    def _changing(self, change: Callable[..., object], *arguments: object) -> None:
        self._document.index = self.selected
        self.attempt(partial(change, *arguments))
        self.selected = self._document.index
        self._retitle()

    def _retitle(self) -> None:
        marker = " *" if self._document.dirty else ""
        self.title = [(self._name + marker, BOLD), (f"  {counted(self.count(), 'level')}", FAINT)]

    def _unused(self, name: str) -> str:
        # Building every level of a huge suite for its name would take seconds.
        taken = {entry.built.name for entry in self._document.entries if entry.built}
        return unused_name(name, taken | {name})

    def _add(self) -> None:
        level = new_level(self._unused("level"), self._document.levels[self.selected].board.shape)
        self._changing(self._document.splice, self.selected + 1, 0, [level])

    def _duplicate(self) -> None:
        level = self._document.levels[self.selected]
        twin = replace(level, name=self._unused(level.name))
        self._changing(self._document.splice, self.selected + 1, 0, [twin])

    def _delete(self) -> None:
        self._changing(self._document.splice, self.selected, 1, [])

    def _rename(self) -> None:
        level = self._document.levels[self.selected]

        def accept(text: str) -> None:
            self._changing(self._document.edit, replace(level, name=checked_name(text)))

        self.app.push(Prompt(self.app, "Rename", "What --level finds it by.", level.name, accept))

    def _reorder(self, step: int) -> None:
        target = self.selected + step
        if 0 <= target < self.count():
            first = min(target, self.selected)
            swapped = self._document.levels[first : first + 2][::-1]
            self._changing(self._document.splice, first, 2, swapped, target)


_REORDER = {"[": -1, "shift+up": -1, "]": 1, "shift+down": 1}
