"""A user's levels, network, penalty and wrapper: the objects, and the names that a run records."""

import ast
import contextlib
import hashlib
import inspect
import os
import sys
from collections.abc import Mapping, Sized
from pathlib import Path
from typing import Any

from safelife.core.level import Level
from safelife.rl.training.model import NETWORKS
from safelife.support.errors import SafeLifeError
from safelife.support.text import suggestion
from safelife.support.user_code import UserCodeError, imported

CODE_SETTINGS = ("network", "impact", "wrapper")

# The networks that this process has been given, by name. One from a notebook has no file.
_known_networks: dict[str, Any] = {}
_loading: set[str] = set()


def separated(levels: Any, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Settings that JSON can hold, and the objects that they name."""
    if _loading:
        raise UserCodeError(
            "it starts training when it is loaded; put that under `if __name__ == '__main__':`"
        )
    values, own = {**given, "task": _name_of_levels(levels)}, {"levels": levels}
    for setting in CODE_SETTINGS:
        code = given.get(setting)
        if str(code).lower() == "none" or (setting == "network" and str(code) in NETWORKS):
            continue
        if isinstance(code, str):
            if ":" not in code and setting == "network":
                raise SafeLifeError(
                    f"there is no network '{code}': use {', '.join(NETWORKS)} or file.py:Class."
                    + suggestion(code, NETWORKS)
                )
            code = imported(code)[0]
        if setting == "network" and not inspect.isclass(code):
            raise UserCodeError(
                f"a network is given as its class, not as a {type(code).__name__}, so that a "
                "checkpoint can make it again"
            )
        if not callable(code):
            raise UserCodeError(f"{setting} must be a function or a class, not {code!r:.60}")
        own[setting], values[setting] = code, _name_of_code(code)
    if "network" in own:
        _known_networks[values["network"]] = own["network"]
    return values, own


def short_name(name: object) -> str:
    """Without the file's folder, which changes when a project is moved."""
    file, _, attribute = str(name).rpartition(":")
    return f"{Path(file.replace(chr(92), '/')).name}:{attribute}" if file else attribute


def recorded_network(name: str) -> Any:
    """The class that a checkpoint names: from where it was, or else from the current folder.

    A checkpoint may come from anyone, so a file is run only if it defines that class, and the class
    is used only if it is a network.
    """
    if name in _known_networks:
        return _known_networks[name]
    attribute = name.rpartition(":")[2]
    for candidate in (name, short_name(name)):
        if _defines(path := Path(candidate.rpartition(":")[0]), attribute):
            _loading.add(name)
            try:
                network = imported(f"{path}:{attribute}")[0]
            finally:
                _loading.discard(name)
            if any(base.__module__.startswith("torch.nn") for base in network.__mro__):
                return network
    raise UserCodeError(
        f"its network is the class {name}, which is no longer there. Put a file of that name, "
        "with the class in it, in the current folder"
    )


def _defines(path: Path, attribute: str) -> bool:
    if path.suffix != ".py" or not path.is_file():
        return False
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        classes = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ClassDef))
        return any(each.name == attribute and each.bases for each in classes)
    return False


def _name_of_code(code: Any) -> str:
    name = getattr(code, "__name__", type(code).__name__)
    functions = [code, *vars(code).values()] if inspect.isclass(code) else [code]
    # A class that was run from a path has no module to ask, but its methods know their file.
    files = [each.__code__.co_filename for each in functions if inspect.isfunction(each)]
    files += [getattr(sys.modules.get(getattr(code, "__module__", "")), "__file__", None) or ""]
    return f"{Path(files[0]).resolve() if files[0] else '?'}:{name}"


def _name_of_levels(levels: Any) -> str:
    if isinstance(levels, str | os.PathLike):
        return os.fspath(levels)
    if isinstance(levels, Mapping):
        parts = [repr(levels)]
    elif isinstance(levels, Level | Sized):
        listed: Any = [levels] if isinstance(levels, Level) else levels
        parts = [each.fingerprint() for each in listed if isinstance(each, Level)]
    else:
        return type(levels).__name__
    return f"levels-{hashlib.sha256(''.join(parts).encode()).hexdigest()[:8]}"
