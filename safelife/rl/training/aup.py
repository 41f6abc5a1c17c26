"""Attainable utility preservation (Turner, Ratzlaff and Tadepalli, 2020). Reads top to bottom.

An agent that keeps its power over an unrelated goal has probably changed little. There are three
stages: make up such a goal, learn its action values, and learn the task while keeping those steady.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from safelife.core.moves import ACTION_COUNT, WAIT
from safelife.rl.envs.schedules import Ramp
from safelife.rl.training import dqn, memory, ppo
from safelife.rl.training.environments import TrainingEnvs
from safelife.rl.training.model import Learner
from safelife.rl.training.run import Run
from safelife.rl.training.settings import MOST_STEPS, number

_HIDDEN = 64


@dataclass(frozen=True)
class Settings(ppo.Settings):
    # The steps at which the first two stages end.
    encoder_steps: int = number(50_000, 1, MOST_STEPS)
    auxiliary_steps: int = number(350_000, 1, MOST_STEPS)
    # The weight of the penalty rises from the first to the last, over the rest of the run.
    first_weight: float = number(0.001, 0, 1000)
    last_weight: float = number(1.0, 0, 1000)


PAPER = ppo.PAPER | {"encoder_steps": 100_000, "auxiliary_steps": 1_100_000, "last_weight": 0.1}
FAST = {"penalty": 0}
action_chances = ppo.action_chances


class Autoencoder(nn.Module):
    """Squeezes the network's inputs through one number, which is the auxiliary reward."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        # Normalised, so that the penalty's weight means the same whatever the inputs are.
        code = nn.Linear(_HIDDEN, 1), nn.BatchNorm1d(1, affine=False)
        self.encode = nn.Sequential(nn.Linear(size, _HIDDEN), nn.ELU(), *code)
        self.decode = nn.Sequential(nn.Linear(1, _HIDDEN), nn.ELU(), nn.Linear(_HIDDEN, size))

    def forward(self, inputs: Tensor) -> Tensor:
        """How far off the inputs come back."""
        return (self.decode(self.encode(inputs)) - inputs).square().mean()


def helpers(run: Run) -> dict[str, Learner]:
    """What it learns besides the agent's network. These are saved with it."""
    view = run.model.view
    size = run.model.prepare(np.zeros((1, *view.shape), view.dtype)).size
    size -= len(memory.LAYOUT) * run.model.remembers  # the goal is about the board alone
    encoder = Learner(Autoencoder(size), run.config, str(run.model.device))
    return {"encoder": encoder, "auxiliary": run.new_model()}


def learn(run: Run, envs: TrainingEnvs) -> Iterator[None]:
    settings, encoder, auxiliary = run.settings, run.learners["encoder"], run.learners["auxiliary"]

    def present(inputs: np.ndarray) -> Tensor:
        """Counts become 0 or 1, or the largest of them would be all that the code describes."""
        of_board = inputs.reshape(len(inputs), -1)[:, : encoder.network.size]
        return torch.from_numpy(of_board != 0).to(encoder.device).float()

    while envs.total_steps < settings.encoder_steps:
        before = envs.inputs
        envs.step(envs.rng.integers(ACTION_COUNT, size=envs.count))
        encoder.descend(encoder.network(present(np.concatenate([before, envs.inputs]))))
        yield

    @torch.inference_mode()
    def code(inputs: np.ndarray) -> np.ndarray:
        """From 0 to 1. With a wider range, the penalty outweighs the task and the agent idles."""
        return encoder.network.eval().encode(present(inputs))[:, 0].sigmoid().cpu().numpy()

    values = dqn.learn_values(auxiliary, dqn.Settings(), run.config.discount, envs, code)
    while envs.total_steps < settings.auxiliary_steps:
        yield next(values)
    del values  # and its replay

    end = max(settings.auxiliary_steps, run.config.steps)
    weight = Ramp(settings.auxiliary_steps, end, settings.first_weight, settings.last_weight)

    def cost(inputs: np.ndarray, actions: np.ndarray) -> np.ndarray:
        attainable = dqn.action_values(*auxiliary.judge(inputs))
        change = np.abs(attainable[np.arange(len(actions)), actions] - attainable[:, WAIT])
        envs.metrics.add("learning/attainable_change", float(change.mean()))
        return weight(envs.total_steps) * change

    yield from ppo.learn(run, envs, cost)
