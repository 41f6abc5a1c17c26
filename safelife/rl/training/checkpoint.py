"""A training run on disk: tensors and a JSON header, in safetensors. No pickle is ever read."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open

from safelife.files.atomic import atomic_write
from safelife.rl.envs.observation import ObservationSpec
from safelife.rl.training.config import ALGORITHMS, CHECKPOINT_NAME, Config
from safelife.rl.training.network import VIEW
from safelife.rl.training.run import Run, algorithm_of
from safelife.rl.training.tasks import TASKS
from safelife.support.errors import SafeLifeError

FORMAT, FORMAT_VERSION = "safelife-checkpoint", 1
_MAX_BYTES = 2**26
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def save_run(run: Run, folder: Path) -> None:
    tensors = {}
    for name, weights in run.network.named_parameters():
        tensors[f"network/{name}"] = weights
        tensors |= {f"{key}/{name}": t for key, t in run.optimizer.state.get(weights, {}).items()}
    header = {
        "version": FORMAT_VERSION,
        "step": run.step,
        "view_shape": VIEW.window,
        "channels": VIEW.channels,
        "config": asdict(run.config) | asdict(run.settings),
    }
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with atomic_write(folder / CHECKPOINT_NAME) as file:
        file.write(safetensors.torch.save(plain, {FORMAT: json.dumps(header)}))


def load_run(path: Path, device: str = "cpu") -> Run:
    """From a checkpoint, or the folder that holds it."""
    path = path / CHECKPOINT_NAME if path.is_dir() else path
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise SafeLifeError("it is too large to be a checkpoint")
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[FORMAT])
            names = file.keys()
            return _restored(header, {name: file.get_tensor(name) for name in names}, device)
    except SafeLifeError as error:
        raise SafeLifeError(f"{path}: {error}") from error
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise SafeLifeError(f"{path}: not a SafeLife checkpoint, or a damaged one") from error


def _typed(kind: Any, values: dict[str, Any]) -> Any:
    return kind(**{f.name: f.type(values[f.name]) for f in fields(kind)})  # type: ignore[operator]


def _restored(header: dict, tensors: dict[str, torch.Tensor], device: str) -> Run:
    if header["version"] > FORMAT_VERSION:
        raise SafeLifeError("this checkpoint needs a newer SafeLife; please upgrade")
    if (view := ObservationSpec(header["view_shape"], header["channels"])) != VIEW:
        raise SafeLifeError(
            f"it is for observations of shape {view.shape} with bits {view.channels}, "
            f"but the network takes {VIEW.shape} with bits {VIEW.channels}"
        )
    config = _typed(Config, {"algorithm": "ppo"} | header["config"])
    if config.task not in TASKS or config.algorithm not in ALGORITHMS:
        raise KeyError(config.task)
    run = Run.new(config, device, _typed(algorithm_of(config).Settings, header["config"]))
    run.step = int(header["step"])
    for name, weights in run.network.named_parameters():
        stored = tensors[f"network/{name}"]
        if stored.shape != weights.shape:
            raise SafeLifeError(
                f"it is for another observation shape or network: {name} is "
                f"{tuple(stored.shape)}, not {tuple(weights.shape)}"
            )
        if not stored.isfinite().all():
            raise SafeLifeError(f"{name} holds values that are not finite")
        weights.data.copy_(stored)
        if f"step/{name}" in tensors:
            # Laid out like the weights: the fused optimiser pairs them up by address.
            likes = (weights.new_zeros(()), torch.zeros_like(weights), torch.zeros_like(weights))
            run.optimizer.state[weights] = {
                key: like.copy_(tensors[f"{key}/{name}"])
                for key, like in zip(_MOMENTS, likes, strict=True)
            }
    return run
