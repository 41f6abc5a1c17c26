"""Starting or resuming a run in a folder, for the command and for Python alike."""

import os
from pathlib import Path
from typing import Any

from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.rl.training import loop
from safelife.rl.training.checkpoint import load_run, stored_values
from safelife.rl.training.config import CHECKPOINT_NAME
from safelife.rl.training.own_code import CODE_SETTINGS, separated, short_name
from safelife.rl.training.run import Run, checked_settings, with_defaults
from safelife.support.errors import SafeLifeError

_MAY_CHANGE = ("steps", "learning_rate", "precision")


def open_run(levels: LevelsLike | Mix, folder: Path, given: dict[str, Any], device: str) -> Run:
    """The run in that folder, or a new one. A run keeps the settings that it began with."""
    values, own = separated(levels, given)
    if not (folder / CHECKPOINT_NAME).exists():
        return Run(with_defaults(values), own, device)
    stored = stored_values(folder)
    values = checked_settings(values, stored["algorithm"])
    for name, value in values.items():
        same = short_name if name in CODE_SETTINGS else str
        if name not in _MAY_CHANGE and same(value) != same(stored[name]):
            raise SafeLifeError(
                f"{folder} holds a run with {name} {stored[name]}, not {value}; "
                "choose another folder"
            )
    # A file must not be able to choose a function to be called.
    for name in ("impact", "wrapper"):
        if stored[name] and name not in own:
            raise SafeLifeError(f"to resume {folder}, give its {name} again: {stored[name]}")
    return load_run(folder, device, own, **values)


def train(
    levels: LevelsLike | Mix,
    folder: str | os.PathLike[str],
    *,
    device: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Path:
    """What `safelife train` does. Gives the folder, which `evaluate` takes as an agent."""
    folder = Path(folder)
    with loop.claimed(folder):
        run = open_run(levels, folder, settings, loop.checked_device(device))
        for _ in loop.train(run, folder, threads):
            pass
    return folder
