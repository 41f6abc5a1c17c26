"""Saving, leaving and recovering, with a question wherever work could be lost."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from safelife.files.autosave import Autosave, remove_autosave
from safelife.files.user_file import ChangedOnDisk, UserFile
from safelife.files.work import Work
from safelife.support.errors import FAULTS, SafeLifeError, describe_error
from safelife.ui.app import App
from safelife.ui.dialogs import Prompt, Question
from safelife.ui.keys import Command


class Saving:
    """What the editor and the studio share. `say` shows a line on the screen that owns this."""

    def __init__(self, app: App, work: Work, say: Callable[[str], None]) -> None:
        self.app, self.work, self._say = app, work, say
        self.autosave = Autosave(work)
        self.saved = self._discarded = False

    @property
    def changed_on_disk(self) -> bool:
        return bool(self.work.file and self.work.file.changed)

    def save(self, then: Command | None = None) -> None:
        if self.work.file:
            self._write(self.work.file, then)
        else:
            self.save_as(then)

    def save_as(self, then: Command | None = None) -> None:
        def accept(text: str) -> None:
            path, own = typed_path(text, self.work.suffixes), self.work.file
            if own and path.resolve() == own.path.resolve():
                self._write(own, then)
            else:
                confirm_replacing(self.app, path, lambda file: self._write(file, then))

        help = "A name for the file." if self.work.file else "A name for your own copy."
        self.app.push(Prompt(self.app, "Save as", help, self.work.suggested_name(), accept))

    def leave(self, close: Command) -> None:
        """Asks first if there are unsaved changes."""

        def discard() -> None:
            self._discarded = True
            close()

        if not self.work.dirty:
            close()
            return
        answers = ("s", "save", partial(self.save, close)), ("d", "discard the changes", discard)
        self.app.push(Question(self.app, "Unsaved changes", "Save before leaving?", *answers))

    def close(self) -> None:
        """After a signal or a crash, the changes stay behind to be offered back."""
        if self._discarded or not self.work.dirty:
            self.autosave.discard()
            return
        self.autosave.flush()
        self.app.farewell = self.autosave.problem or (
            f"Your unsaved changes are kept. Open {self.work.origin} again to get them back."
        )

    def offer_recovery(self, recovered: Command | None = None) -> None:
        def recover() -> None:
            self.autosave.recover(path)
            self._say("Recovered, and not yet saved. z goes back to the file as it is.")
            if recovered:
                recovered()

        for path in self.autosave.abandoned()[:1]:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
            text = f"SafeLife stopped at {when} with unsaved changes to this. Recover them?"
            answers = (
                ("y enter", "recover", recover),
                ("d", "delete them", partial(remove_autosave, path)),
            )
            self.app.push(Question(self.app, "Unsaved changes found", text, *answers))

    def _write(self, file: UserFile, then: Command | None) -> None:
        def replace() -> None:
            file.accept_changes()
            self._write(file, then)

        elsewhere = ("S", "save somewhere else", partial(self.save_as, then))
        try:
            self.work.save(file)
        except ChangedOnDisk:
            text = (
                f"{file.path.name} has changed on disk since you opened it. Saving replaces that."
            )
            self.app.push(
                Question(self.app, "Replace?", text, ("y", "replace it", replace), elsewhere)
            )
        except FAULTS as error:
            text = (
                f"{describe_error(error)}. Your changes are still here, and the old file is whole."
            )
            self.app.push(Question(self.app, "Not saved", text, elsewhere))
        else:
            self.autosave.discard()
            self.saved = True
            self._say(f"Saved {self.work.describe()} to {file.path}.")
            if then:
                then()


def typed_path(text: str, suffixes: tuple[str, ...] = ()) -> Path:
    """As people type or drop a path: perhaps quoted, with `~`, or with no suffix."""
    text = text.strip().strip("'\"")
    if not text:
        raise SafeLifeError("type a file name")
    try:
        path = Path(text).expanduser()
    except RuntimeError as error:
        raise SafeLifeError(f"{text}: no such user") from error
    if path.is_dir():
        raise SafeLifeError(f"{path} is a folder; type a file name")
    return path if not suffixes or path.suffix.lower() in suffixes else Path(f"{path}{suffixes[0]}")


def confirm_replacing(app: App, path: Path, write: Callable[[UserFile], object]) -> None:
    file = UserFile(path)
    if not path.exists():
        write(file)
        return
    answers = ("y", "replace it", partial(write, file)), ("n", "no", lambda: None)
    app.push(Question(app, "Replace?", f"{path} exists. Replace it?", *answers))
