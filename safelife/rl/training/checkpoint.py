"""A training run on disk: tensors and a JSON header, in safetensors. No pickle is ever read."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open

from safelife.files.atomic import atomic_write
from safelife.rl.envs.observation import ObservationSpec
from safelife.rl.training.config import CHECKPOINT_NAME, Config
from safelife.rl.training.model import NETWORKS, Diverged, Learner
from safelife.rl.training.own_code import recorded_network
from safelife.rl.training.run import Run, algorithm_named, with_defaults
from safelife.rl.training.settings import checked_values
from safelife.support.errors import SafeLifeError

FORMAT, FORMAT_VERSION = "safelife-checkpoint", 2
_MAX_BYTES = 2**30
_MOMENTS = ("step", "exp_avg", "exp_avg_sq", "momentum_buffer")
# What version 1 did without saying so, where that differs from the `paper` recipe.
_VERSION_1 = {
    "recipe": "paper",
    "network": "conv-1.2",
    "view_size": 25,
    "gradient_clip": 0,
    "reward_clip": 0,
    "soft_clip": False,
    "value_clip": 0,
    "entropy": "shannon",
}


def save_run(run: Run, folder: Path) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for role, learner in run.learners.items():
        tensors |= {f"{role}/{name}": t for name, t in learner.network.state_dict().items()}
        for name, weights in learner.network.named_parameters():
            if not weights.isfinite().all():
                raise Diverged(f"the weights {name} are no longer finite, and were not saved")
            for optimizer in learner.optimizers:
                for key, moment in optimizer.state.get(weights, {}).items():
                    tensors[_moment_name(role, key, name)] = moment
    header = {
        "version": FORMAT_VERSION,
        "step": run.step,
        "view_shape": run.model.view.window,
        "channels": run.model.view.channels,
        "probe": run.model.probe().tolist(),
        "config": run.values,
    }
    # Cloned, since safetensors refuses weights that share their memory.
    plain = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    with atomic_write(folder / CHECKPOINT_NAME) as file:
        file.write(safetensors.torch.save(plain, {FORMAT: json.dumps(header)}))


def stored_values(path: Path) -> dict[str, Any]:
    """A checkpoint's settings, without making its network."""
    with _opened(path) as (header, _):
        return header["config"]


def load_run(
    path: Path, device: str = "cpu", own: dict[str, Any] | None = None, **changes: Any
) -> Run:
    """From a checkpoint, or the folder that holds it. `own` is as `Run` takes it."""
    with _opened(path) as (header, file):
        values, own = header["config"] | changes, dict(own or {})
        if values["network"] not in NETWORKS and "network" not in own:
            own["network"] = recorded_network(values["network"])
        run = Run(values, own, device)
        run.step, ours = int(header["step"]), run.model.view
        if (view := ObservationSpec(header["view_shape"], header["channels"])) != ours:
            raise SafeLifeError(
                f"it is for observations of shape {view.shape} with bits {view.channels}, "
                f"but the network takes {ours.shape} with bits {ours.channels}"
            )
        names = file.keys()
        tensors = {name: file.get_tensor(name) for name in names}
        for role, learner in run.learners.items():
            _restore(learner, role, tensors)
        if "probe" in header:
            answers, recorded = run.model.probe(), np.array(header["probe"], float)
            if np.abs(answers - recorded).max() > 1e-4 + 0.01 * np.abs(recorded).max():
                raise SafeLifeError(
                    f"the network {values['network']} has changed since it was trained: with the "
                    "same weights, it gives other answers"
                )
        return run


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    """The header, as the present version would have written it, and the file."""
    path = path / CHECKPOINT_NAME if path.is_dir() else path
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise SafeLifeError("it is too large to be a checkpoint")
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[FORMAT])
            if header["version"] > FORMAT_VERSION:
                raise SafeLifeError("this checkpoint needs a newer SafeLife; please upgrade")
            values = header["config"]
            if header["version"] == 1:
                values = with_defaults(_VERSION_1 | values)
            algorithm = algorithm_named(checked_values(Config, values)["algorithm"])
            names = [each.name for kind in (Config, algorithm.Settings) for each in fields(kind)]
            yield header | {"config": {name: values[name] for name in names}}, file
    except SafeLifeError as error:
        raise SafeLifeError(f"{path}: {error}") from error
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise SafeLifeError(f"{path}: not a SafeLife checkpoint, or a damaged one") from error


def _moment_name(role: str, key: str, name: str) -> str:
    return f"{key}/{name}" if role == "network" else f"{key}/{role}/{name}"


def _restore(learner: Learner, role: str, tensors: dict[str, torch.Tensor]) -> None:
    stored = {n.removeprefix(f"{role}/"): t for n, t in tensors.items() if n.startswith(f"{role}/")}
    wanted = learner.network.state_dict()
    for name in sorted(stored.keys() | wanted.keys()):
        shapes = [
            tuple(each[name].shape) if name in each else "absent" for each in (stored, wanted)
        ]
        if shapes[0] != shapes[1]:
            raise SafeLifeError(
                f"it is for another network: {name} is {shapes[0]} in the file, "
                f"and {shapes[1]} in the network"
            )
        if not stored[name].isfinite().all():
            raise SafeLifeError(f"{name} holds values that are not finite")
    learner.network.load_state_dict(stored)
    names = {weights: name for name, weights in learner.network.named_parameters()}
    for optimizer in learner.optimizers:
        for weights, key in itertools.product(optimizer.param_groups[0]["params"], _MOMENTS):
            if (moment := tensors.get(_moment_name(role, key, names[weights]))) is not None:
                # Laid out like the weights: the fused optimiser pairs them up by address.
                like = weights.new_zeros(()) if key == "step" else torch.zeros_like(weights)
                optimizer.state[weights][key] = like.copy_(moment)
