"""Saving, leaving and recovering, with a question wherever work could be lost."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from safelife.core.errors import FAULTS, describe_error
from safelife.core.text import counted
from safelife.edit.autosave import Autosave, remove_autosave
from safelife.edit.document import Document
from safelife.edit.store import Store
from safelife.files.npz import LevelFile
from safelife.ui.app import App
from safelife.ui.asking import Leaving, confirm_replacing, typed_path
from safelife.ui.dialogs import Prompt, Question
from safelife.ui.keys import Action


class Saving:
    def __init__(
        self, app: App, document: Document, store: Store, say: Callable[[str], None]
    ) -> None:
        self.app, self.document, self.store, self._say = app, document, store, say
        self.autosave = Autosave(store.origin)
        self.saved = False
        self.leaving = Leaving(app, lambda: document.dirty, self.save)

    def save(self, then: Action = list) -> None:
        store = self.store
        if not store.path:
            self.save_as(then)
            return
        write = partial(self._write, store.path, then)
        if store.changed_on_disk:
            text = (
                f"{store.path.name} has changed on disk since you opened it. Saving replaces that."
            )
        elif store.extra_keys:
            text = f"Saving drops what else the file holds: {', '.join(store.extra_keys[:5])}."
        else:
            write()
            return
        elsewhere = ("S", "save as", partial(self.save_as, then))
        self.app.push(Question(self.app, "Replace?", text, ("y", "replace it", write), elsewhere))

    def save_as(self, then: Action = list) -> None:
        def accept(text: str) -> None:
            path = typed_path(text, (".npz",))
            if self.store.path and path.resolve() == self.store.path.resolve():
                self.save(then)
            else:
                confirm_replacing(self.app, path, partial(self._write, path, then))

        levels = self.document.levels
        name = levels[0].name if len(levels) == 1 else Path(self.store.origin).stem
        what = f"all {len(levels):,} levels" if len(levels) > 1 else "the level"
        copy = "" if self.store.path else " The original stays as it is."
        suggested = str(self.store.path or f"{Path(name).name}.npz")
        self.app.push(Prompt(self.app, "Save as", f"A file for {what}.{copy}", suggested, accept))

    def close(self) -> None:
        """After a signal or a crash, the edits stay behind to be offered back."""
        if not self.leaving.must_keep:
            self.autosave.discard()
        else:
            self.autosave.flush(self.document)
            self.app.farewell = self.autosave.problem or (
                "Your unsaved edits are kept. Edit the same levels again to get them back, "
                f"or open {self.autosave.path}"
            )

    def offer_recovery(self, recovered: Action) -> None:
        def recover(path: Path) -> None:
            self.document.splice(
                0, len(self.document.levels), list(LevelFile(path)), self.document.index
            )
            self.autosave.flush(self.document)
            if not self.autosave.problem:
                remove_autosave(path)
            recovered()
            self._say("Recovered, and not yet saved. z goes back to the file as it is.")

        for path in self.autosave.abandoned()[:1]:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            text = f"An editor stopped at {when} with unsaved changes to this file. Recover them?"
            answers = (
                ("y enter", "recover", partial(recover, path)),
                ("d", "delete them", partial(remove_autosave, path)),
            )
            self.app.push(Question(self.app, "Unsaved changes found", text, *answers))

    def _write(self, path: Path, then: Action) -> None:
        try:
            self.store.save(self.document, path)
        except FAULTS as error:
            text = f"{describe_error(error)}. Your edits are still here, and the old file is whole."
            again = ("S", "save somewhere else", partial(self.save_as, then))
            self.app.push(Question(self.app, "Not saved", text, again))
            return
        self.autosave.discard()
        self.autosave, self.saved = Autosave(self.store.origin), True
        self._say(f"Saved {counted(len(self.document.levels), 'level')} to {path}.")
        then()
