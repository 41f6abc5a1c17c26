"""Our side of the benchmark: the environments and training, through their public interfaces."""

import itertools
import resource
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import workloads as w

import safelife

NAME = "safelife.rl:SafeLife-v0"
BATCH = 256
_TRAINING_UPDATES, _ROUNDS = 60, 5


def single_step(steps: int = w.ENV_STEPS, repeats: int = w.REPEATS, **options: Any) -> float:
    env = gymnasium.make(NAME, **options)
    env.reset(seed=0)

    def step(action: int) -> None:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()

    return w.seconds_each(step, w.env_actions(steps), repeats)


def batch_step(steps: int = 1001, repeats: int = w.REPEATS, **options: Any) -> float:
    """Each pass is long enough for every slot to end an episode and load the next level."""
    envs = gymnasium.make_vec(NAME, num_envs=BATCH, **options)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(0, 9, (steps, BATCH))
    each = w.seconds_each(envs.step, list(actions), repeats) / BATCH
    envs.close()
    return each


def state_costs(**options: Any) -> dict[str, float]:
    """For each environment of a batch."""
    envs: Any = gymnasium.make_vec(NAME, num_envs=BATCH, **options)
    envs.reset(seed=0)
    actions = list(np.random.default_rng(0).integers(0, 9, (300, BATCH)))
    works = {
        "Peek, packed": envs.peek,
        "Get and set the state": lambda _: envs.set_state(envs.get_state()),
    }
    return {what: w.seconds_each(work, actions) / BATCH for what, work in works.items()}


def env(folder: Path) -> w.Figures:
    figures: w.Figures = {}
    for suite in w.ENV_SUITES:
        levels = safelife.load_levels(folder / suite)
        fixed: dict[str, Any] = {"levels": levels, "side_effects": False}
        cases = {
            "": single_step(**fixed),
            ", packed": single_step(**fixed, channels=None),
            ", batch": batch_step(**fixed),
            ", batch, packed": batch_step(**fixed, channels=None),
            ", batch, episodes of 50": batch_step(**fixed, time_limit=50),
            ", batch, packed, episodes of 50": batch_step(**fixed, channels=None, time_limit=50),
            ", batch, two cores": batch_step(**fixed, threads=2),
        }
        figures |= {
            f"{what}: {suite}": (s, "s") for what, s in state_costs(**fixed, channels=None).items()
        }
        figures |= {f"Environment step: {suite}{case}": (s, "s") for case, s in cases.items()}
    return figures


def end_to_end(folder: Path) -> w.Figures:
    """Fresh levels, and every episode's side effects scored."""
    figures: w.Figures = {}
    for preset in w.ENV_SUITES:
        single_step(1001, 1, levels=preset)  # loads the generator and the solver
        cases = {
            "": single_step(50_000, 1, levels=preset),
            ", batch": batch_step(3003, 1, levels=preset),
            ", batch, two workers": batch_step(3003, 1, levels=preset, workers=2),
        }
        figures |= {f"End to end: {preset}{case}": (s, "s") for case, s in cases.items()}
    return figures


def train(folder: Path) -> w.Figures:
    """Training and the network alone take turns, so that both meet the same machine."""
    from safelife.rl.training import loop
    from safelife.rl.training.config import Config
    from safelife.rl.training.run import Run

    figures: w.Figures = {}
    for task, threads in (("prune-still", 1), ("append-spawn", 1), ("navigation", 1)):
        # With no schedule to wait for, the penalty and the task's own preset apply from the start.
        run = Run.new(Config(task, 10**9, schedule_scale=0, penalty=1))
        steps = _TRAINING_UPDATES * run.settings.environments * run.settings.rollout_steps
        alone, ours = 0.0, 0.0
        with tempfile.TemporaryDirectory() as logs:
            updates = loop.train(run, Path(logs), threads)
            for lap in range(_ROUNDS + 1):
                start = time.process_time()
                for _ in itertools.islice(updates, _TRAINING_UPDATES):
                    pass
                middle = time.process_time()
                _network_alone(Run.new(run.config))
                if lap:  # the first loads the kernels
                    ours, alone = ours + middle - start, alone + time.process_time() - middle
                else:
                    early = _peak_megabytes()
            updates.close()
        name = f"Training: {task}"
        figures[name] = (_ROUNDS * steps / ours, "steps/s")
        figures[f"{name}, the network alone"] = (_ROUNDS * steps / alone, "steps/s")
        figures[f"{name}, share of that speed"] = (100 * alone / ours, "%")
        figures[f"{name}, growth in memory"] = (_peak_megabytes() - early, "MB")
    return figures


def _network_alone(run: Any) -> None:
    """The forward and backward passes and optimiser steps of as many updates, on fixed input."""
    import torch

    from safelife.rl.training.network import VIEW

    config = run.settings
    size = config.environments * config.rollout_steps // config.minibatches
    inputs = (torch.rand(size, *VIEW.shape) < 0.1).float()
    for _ in range(_TRAINING_UPDATES):
        with torch.inference_mode():
            for _ in range(config.rollout_steps + 1):
                run.network(inputs[: config.environments])
        for _ in range(config.epochs * config.minibatches):
            logits, values = run.network(inputs)
            run.optimizer.zero_grad()
            (logits.square().mean() + values.square().mean()).backward()
            run.optimizer.step()


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / w.RSS_PER_MB
