"""Our side of the benchmark: the environments and training, through their public interfaces."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import workloads as w

import safelife

NAME = "safelife.rl:SafeLife-v0"
BATCH = 256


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
