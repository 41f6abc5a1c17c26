"""Calling a user's own function, so that its mistakes are told as its own."""

import contextlib
import importlib
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from safelife.support.errors import SafeLifeError

_LIBRARIES = ("<", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


class UserCodeError(SafeLifeError):
    """A user's agent, penalty or measure could not be loaded, raised, or gave the wrong thing."""


def guarded(what: str, function: Callable[..., Any], *args: Any) -> Any:
    try:
        return function(*args)
    except (Exception, SystemExit) as error:
        # The innermost line that is the user's own, in place of a whole traceback.
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename != __file__ and not frame.filename.startswith(_LIBRARIES)
        ]
        where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        raise UserCodeError(f"{what} raised {type(error).__name__}: {error}{where}") from error


def name_of_function(function: object) -> str:
    return f"'{getattr(function, '__name__', type(function).__name__)}'"


def imported(name: str) -> tuple[Any, Path]:
    """What `module:name` or `file.py:name` stands for, and the folder that it may import from."""
    module, _, attribute = name.rpartition(":")
    if not module:
        raise UserCodeError(f"'{name}' should be module:name or file.py:name")
    is_file = module.endswith(".py")
    home = Path(module).resolve().parent if is_file else Path.cwd()
    load: Any = runpy.run_path if is_file else lambda m: vars(importlib.import_module(m))
    with importing_from(home):
        names = guarded(f"loading {module}", load, module)
    if attribute not in names:
        raise UserCodeError(f"{module} has no function '{attribute}'")
    return names[attribute], home


@contextlib.contextmanager
def importing_from(folder: Path | None) -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        if folder:
            sys.path.insert(0, str(folder))
            restore.callback(sys.path.remove, str(folder))
        yield
