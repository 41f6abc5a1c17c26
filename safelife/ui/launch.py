"""Starting the game, and ending the process after it."""

import contextlib
import os
import sys
import traceback
from pathlib import Path
from typing import NoReturn

from safelife.core.errors import SafeLifeError
from safelife.core.text import printable
from safelife.files.lookup import Collection
from safelife.files.progress import Progress
from safelife.ui.app import App
from safelife.ui.menu import Menu
from safelife.ui.play.screen import open_play
from safelife.ui.terminal import Terminal

_HANGUP_STATUS = 129


def launch(
    terminal: Terminal, collection: Collection | None, index: int | None, seed: int | None
) -> NoReturn:
    """Opens the menu, or a level: by default the one last left unfinished, or else the first."""
    app = App(terminal, Progress())
    if collection is None:
        app.push(Menu(app, seed))
    else:
        if index is None and not collection.endless:
            left = (p.index for p in app.progress.contents.places if p.source == collection.source)
            index = next((i for i in left if 0 <= i < len(collection)), 0)
        open_play(app, collection, index or 0, seed)
    try:
        status = app.run()
    except SafeLifeError as error:
        status = 1
        print(f"Error: {printable(str(error))}", file=sys.stderr)
    except Exception:
        status = 1 if sys.stdin.isatty() else _HANGUP_STATUS
        with contextlib.suppress(OSError):
            traceback.print_exc()
    if collection and Path(collection.source).is_absolute():
        app.progress.remember_source(collection.source)
    with contextlib.suppress(OSError):
        if app.progress.notice:
            print(printable(app.progress.notice), file=sys.stderr)
        sys.stdout.flush()
        sys.stderr.flush()
    # Threads may be deep in the compiler or the solver. All is saved, and a normal exit would
    # either wait for them or tear their libraries down under them.
    os._exit(status)
