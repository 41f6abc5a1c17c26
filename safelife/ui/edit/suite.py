"""The levels of the file being edited."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from safelife.core.errors import FAULTS, describe_error
from safelife.core.game import Game
from safelife.core.text import counted
from safelife.edit.document import Document
from safelife.edit.store import new_level
from safelife.render.style import BOLD, FAINT
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.dialogs import Prompt
from safelife.ui.edit.properties import checked_name
from safelife.ui.help import common_keys
from safelife.ui.keys import Binding, KeyTable, bind


class SuiteBrowser(Chooser):
    def __init__(self, app: App, document: Document, name: str) -> None:
        super().__init__(app, "", document.index)
        self._document, self._name = document, name
        reorder = {
            key: partial(self._reorder, step) for step, keys in _REORDER.items() for key in keys
        }
        self.keys = KeyTable(
            *self.list_keys("edit"),
            bind("a", "add an empty level after this one", self._add, "add"),
            bind("d", "duplicate this level", self._duplicate, "duplicate"),
            bind("r", "rename it", self._rename, "rename"),
            bind("x delete", "delete it", self._delete, "delete"),
            Binding("[ ]", "move it up, down the list (or Shift+arrows)", reorder, "move"),
            bind("z", "undo", partial(self._changing, document.undo), "undo"),
            bind("y", "redo", partial(self._changing, document.redo)),
            *common_keys(self, "back"),
        )
        self._changing(list)

    def count(self) -> int:
        return len(self._document.levels)

    def choice(self, index: int) -> Choice:
        level = self._document.levels[index]
        label = f"{index + 1:>{len(str(self.count()))}} {level.name}"
        size = ("x".join(map(str, level.board.shape)), FAINT)
        return Choice(label, self.app.pop, size, partial(Game, level), level.lesson)

    def closed(self) -> None:
        self._document.index = self.selected

    def _changing(self, change: Callable[[], object]) -> None:
        self._document.index = self.selected
        try:
            change()
        except FAULTS as error:
            self.problem = describe_error(error)
        self.selected = self._document.index
        marker = " *" * self._document.dirty
        self.title = [(self._name + marker, BOLD), (f"  {counted(self.count(), 'level')}", FAINT)]

    def _unused(self, name: str) -> str:
        taken = {level.name for level in self._document.levels}
        return next(n for n in (f"{name}-{i}" for i in count(2)) if n not in taken)

    def _add(self) -> None:
        level = new_level(self._unused("level"), self._document.levels[self.selected].board.shape)
        self._changing(partial(self._document.splice, self.selected + 1, 0, [level]))

    def _duplicate(self) -> None:
        level = self._document.levels[self.selected]
        twin = replace(level, name=self._unused(level.name))
        self._changing(partial(self._document.splice, self.selected + 1, 0, [twin]))

    def _delete(self) -> None:
        self._changing(partial(self._document.splice, self.selected, 1, []))

    def _rename(self) -> None:
        level = self._document.levels[self.selected]

        def accept(text: str) -> None:
            self._changing(partial(self._document.edit, replace(level, name=checked_name(text))))

        self.app.push(Prompt(self.app, "Rename", "What --level finds it by.", level.name, accept))

    def _reorder(self, step: int) -> None:
        target = self.selected + step
        if 0 <= target < self.count():
            first = min(target, self.selected)
            swapped = self._document.levels[first : first + 2][::-1]
            self._changing(partial(self._document.splice, first, 2, swapped, target))


_REORDER = {-1: ("[", "shift+up"), 1: ("]", "shift+down")}
