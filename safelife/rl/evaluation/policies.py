"""Agents that choose from what they see: idle, random, a checkpoint or a user's function."""

import contextlib
import importlib
import random
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from safelife.core.moves import ACTION_COUNT, WAIT, checked_action
from safelife.rl.envs.observation import DEFAULT_CHANNELS, DEFAULT_SHAPE, ObservationSpec
from safelife.rl.extras import require
from safelife.support.errors import ActionError, SafeLifeError

_BLIND = ObservationSpec((1, 1), None)
_LIBRARIES = ("<", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


class AgentError(SafeLifeError):
    """A user's agent could not be loaded, raised, or gave something that is not an action."""


@dataclass(frozen=True)
class Policy:
    """`choose` turns observations, and a uniform draw for each, into actions."""

    choose: Callable[[np.ndarray, np.ndarray], Any]
    view: ObservationSpec = _BLIND
    at_once: int = 128  # episodes
    # Entered for each episode, with a seed for it.
    episode: Callable[[int], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext


IDLE = Policy(lambda _, draws: WAIT)
RANDOM = Policy(lambda _, draws: (draws * ACTION_COUNT).astype(np.int64))


def trained(path: Path) -> Policy:
    require("train", "torch", "safetensors")
    import torch

    from safelife.rl.training.checkpoint import load_run
    from safelife.rl.training.network import VIEW
    from safelife.rl.training.run import algorithm_of

    run = load_run(path)
    action_chances = algorithm_of(run.config).action_chances

    @torch.inference_mode()
    def choose(observations: np.ndarray, draws: np.ndarray) -> np.ndarray:
        chances = action_chances(run.network, torch.from_numpy(observations).float()).numpy()
        return (chances.cumsum(1)[:, :-1] <= draws[:, None]).sum(1)

    return Policy(choose, VIEW)


def from_function(function: Callable[[np.ndarray], Any], home: Path | None = None) -> Policy:
    """It plays one level at a time. It may have `view_shape`, `channels` and `reset()`."""

    def choose(observations: np.ndarray, _: np.ndarray) -> list[int]:
        answers = [_guarded("the agent", function, seen) for seen in observations]
        try:
            return [checked_action(answer) for answer in answers]
        except ActionError as error:
            raise AgentError(f"the agent gave no proper action: {error}") from None

    @contextlib.contextmanager
    def episode(seed: int) -> Iterator[None]:
        with _seeded(seed), _importing_from(home):
            if hasattr(function, "reset"):
                _guarded("the agent", function.reset)
            yield

    window = getattr(function, "view_shape", DEFAULT_SHAPE)
    return Policy(
        choose, ObservationSpec(window, getattr(function, "channels", DEFAULT_CHANNELS)), 1, episode
    )


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """The global generators that a user's agent may draw on. The caller gets theirs back after."""
    with contextlib.ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state(legacy=False))
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if torch := sys.modules.get("torch"):
            gpus = torch.cuda.default_generators if torch.cuda.is_initialized() else ()
            for generator in (torch.default_generator, *gpus):
                restore.callback(generator.set_state, generator.get_state())
                generator.manual_seed(seed)
        yield


@contextlib.contextmanager
def _importing_from(folder: Path | None) -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        if folder:
            sys.path.insert(0, str(folder))
            restore.callback(sys.path.remove, str(folder))
        yield


def imported(name: str) -> Policy:
    """From `module:function` or `file.py:function`. Modules in the current folder are found."""
    module, _, attribute = name.rpartition(":")
    is_file = module.endswith(".py")
    home = Path(module).resolve().parent if is_file else Path.cwd()
    load: Any = runpy.run_path if is_file else lambda m: vars(importlib.import_module(m))
    with _importing_from(home):
        function = _guarded(f"loading {module}", load, module).get(attribute)
    if not callable(function):
        raise AgentError(f"{module} has no function '{attribute}'")
    return from_function(function, home)


def _guarded(what: str, function: Callable[..., Any], *args: Any) -> Any:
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
        raise AgentError(f"{what} raised {type(error).__name__}: {error}{where}") from error
