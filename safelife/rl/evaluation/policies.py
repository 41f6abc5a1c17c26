"""Agents that choose from what they see: idle, random, a checkpoint or a user's own."""

import contextlib
import functools
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from safelife.core.arrays import Floats, Mask
from safelife.core.moves import ACTION_COUNT, WAIT, checked_action
from safelife.rl.envs.observation import DEFAULT_CHANNELS, DEFAULT_SHAPE, ObservationSpec
from safelife.rl.extras import require
from safelife.support.errors import ActionError
from safelife.support.user_code import UserCodeError, guarded, importing_from

if TYPE_CHECKING:
    from safelife.rl.training.run import Run

_BLIND = ObservationSpec((1, 1), None)
_AT_ONCE = 128

# An observation and a uniform draw for every agent, and which are playing -> the actions of those.
Choose = Callable[[np.ndarray, Floats, Mask], Any]


@dataclass(frozen=True)
class Policy:
    """`begin` is entered with a seed for each group of episodes that are played side by side."""

    begin: Callable[[int], contextlib.AbstractContextManager[Choose]]
    view: ObservationSpec = _BLIND
    at_once: int = _AT_ONCE  # episodes


def _forgetful(choose: Choose) -> Policy:
    return Policy(lambda _: contextlib.nullcontext(choose))


IDLE = _forgetful(lambda *_: WAIT)
RANDOM = _forgetful(lambda _, draws, playing: (draws[playing] * ACTION_COUNT).astype(np.int64))


def trained(path: Path) -> Policy:
    require("train", "torch", "safetensors")
    from safelife.rl.training.checkpoint import load_run

    # At full precision, so that an agent's score does not depend on the processor.
    return of_run(load_run(path, precision="float32"))


def of_run(run: Run) -> Policy:
    from safelife.rl.training.model import InputMaker, drawn, torch_threads

    model, action_chances = run.model, run.algorithm.action_chances
    model.network.eval()

    @contextlib.contextmanager
    def begin(seed: int) -> Iterator[Choose]:
        maker_for = functools.cache(lambda count: InputMaker(model, count))

        def choose(observations: np.ndarray, draws: Floats, playing: Mask) -> np.ndarray:
            maker = maker_for(len(playing))
            inputs = maker.inputs(observations[playing], np.flatnonzero(playing))
            with torch_threads(1):  # more are no quicker, and on a busy machine far slower
                actions = drawn(action_chances(model.judge(inputs)[0]), draws[playing])
            maker.acted(actions)
            return actions

        yield choose

    return Policy(begin, model.view)


def from_function(function: Callable[..., Any], home: Path | None = None) -> Policy:
    """It may have the attributes `view_shape`, `channels`, `batched`, `recurrent` and `reset`."""
    batched, recurrent = (getattr(function, name, False) for name in ("batched", "recurrent"))

    @contextlib.contextmanager
    def begin(seed: int) -> Iterator[Choose]:
        memories: dict[int, Any] = {}

        def ask(seen: np.ndarray, whose: int = 0) -> Any:
            if not recurrent:
                return guarded("the agent", function, seen)
            answer = guarded("the agent", function, seen, memories.get(whose))
            if not isinstance(answer, tuple) or len(answer) != 2:
                raise UserCodeError("a recurrent agent must give a pair: its action and its memory")
            action, memories[whose] = answer
            return action

        def choose(observations: np.ndarray, _: Floats, playing: Mask) -> list[int]:
            if not batched:
                rows = np.flatnonzero(playing).tolist()
                return _checked([ask(observations[row].copy(), row) for row in rows])
            # A memory may have any form, so its rows must stay in place: those that have finished
            # are still shown.
            shown = playing | bool(recurrent)
            answers = guarded("reading the agent's answer", np.asarray, ask(observations[shown]))
            if answers.shape != (wanted := (int(shown.sum()),)):
                raise UserCodeError(
                    f"a batched agent must give actions of shape {wanted}, not {answers.shape}"
                )
            return _checked(answers[playing[shown]].tolist())

        with _seeded(seed), importing_from(home):
            if hasattr(function, "reset"):
                guarded("the agent", function.reset)
            yield choose

    window = getattr(function, "view_shape", DEFAULT_SHAPE)
    view = ObservationSpec(window, getattr(function, "channels", DEFAULT_CHANNELS))
    return Policy(begin, view, _AT_ONCE if batched else 1)


class Predictor:
    """A model of Stable-Baselines3, or any with the same `predict`, as an agent's function."""

    batched = recurrent = True

    def __init__(self, model: Any) -> None:
        self._model, space = model, model.observation_space
        shape = space.shape or ()
        self.view_shape = shape[:2]
        self.channels = getattr(space, "channels", DEFAULT_CHANNELS if shape[2:] else None)
        if len(shape) < 2 or ObservationSpec(self.view_shape, self.channels).shape != shape:
            raise UserCodeError(
                f"the model takes observations of shape {shape}, which are not the environment's "
                "own; give a function that applies your wrappers and calls it"
            )

    def __call__(self, observations: np.ndarray, memory: Any) -> Any:
        starting = np.full(len(observations), memory is None)
        return self._model.predict(observations, memory, starting, deterministic=False)


def _checked(answers: list[Any]) -> list[int]:
    try:
        return [checked_action(answer) for answer in answers]
    except ActionError as error:
        raise UserCodeError(f"the agent gave no proper action: {error}") from None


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
