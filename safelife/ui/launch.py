"""Running screens, and ending the process after them."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from safelife.files.progress import Progress
from safelife.support.errors import FAULTS, describe_error
from safelife.support.text import printable
from safelife.ui.app import App
from safelife.ui.terminal import Terminal

_HANGUP_STATUS = 129


def launch(open_first_screen: Callable[[App], object], instead: str, **display: bool) -> NoReturn:
    """`instead` says what works without a terminal."""
    terminal = Terminal(**display)
    terminal.require_screen(instead)
    app = App(terminal, Progress(write_behind=True))
    open_first_screen(app)
    status, failure = 1, ""
    try:
        status = app.run()
    except FAULTS as error:
        failure = f"Error: {describe_error(error)}"
    except Exception:
        failure = traceback.format_exc()
    if failure and not sys.stdin.isatty():
        status = _HANGUP_STATUS
    with contextlib.suppress(OSError):
        for line in filter(
            None, (*failure.splitlines(), app.progress.notice, *app.farewell.splitlines())
        ):
            print(printable(line), file=sys.stderr)
        sys.stdout.flush()
        sys.stderr.flush()
    # Threads may be deep in the compiler or the solver. All is saved, and a normal exit would
    # either wait for them or tear their libraries down under them.
    os._exit(status)
