"""What the editor and the studio both ask: a file's name, and whether to replace it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from safelife.core.errors import SafeLifeError
from safelife.files.user_file import UserFile
from safelife.ui.app import App
from safelife.ui.dialogs import Question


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
