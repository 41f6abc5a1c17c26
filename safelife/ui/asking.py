"""What the editor and the studio both ask: a file's name, and whether work may be lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from safelife.core.errors import SafeLifeError
from safelife.ui.app import App
from safelife.ui.dialogs import Question
from safelife.ui.keys import Action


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


def confirm_replacing(app: App, path: Path, write: Action) -> None:
    if not path.exists():
        write()
        return
    answers = ("y", "replace it", write), ("n", "no", list)
    app.push(Question(app, "Replace?", f"{path} exists. Replace it?", *answers))


class Leaving:
    """Asks before unsaved work is lost, and remembers if the answer was to discard it."""

    def __init__(
        self, app: App, is_dirty: Callable[[], bool], save: Callable[[Action], None]
    ) -> None:
        self._app, self._is_dirty, self._save = app, is_dirty, save
        self._discarded = False

    @property
    def must_keep(self) -> bool:
        """Whether there is work that the user has neither saved nor given up."""
        return self._is_dirty() and not self._discarded

    def ask(self, close: Action) -> None:
        def discard() -> None:
            self._discarded = True
            close()

        if not self._is_dirty():
            close()
            return
        answers = ("s", "save", partial(self._save, close)), ("d", "discard the changes", discard)
        self._app.push(Question(self._app, "Unsaved changes", "Save before leaving?", *answers))
