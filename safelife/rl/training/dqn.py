"""Deep Q-learning, with duelling heads and returns of several steps. Reads from top to bottom."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from safelife.core.moves import ACTION_COUNT
from safelife.rl.training.environments import TrainingEnvs
from safelife.rl.training.model import AgentModel, drawn
from safelife.rl.training.run import Run
from safelife.rl.training.settings import MOST_STEPS, number

_EVALUATION_EPSILON = 0.01


@dataclass(frozen=True)
class Settings:
    return_steps: int = number(3, 1, 100)
    batch_size: int = number(512, 1, 2**16)
    update_every: int = number(512, 1, 10**6)
    replay_size: int = number(200_000, 1, 10**8)
    replay_start: int = number(10_000, 0, 10**8)
    target_every: int = number(10_000, 1, MOST_STEPS)
    # The chance of a random action is 1, then 0.5, then `epsilon`, at these steps.
    epsilon_start: int = number(10_000, 0, MOST_STEPS)
    epsilon_middle: int = number(100_000, 0, MOST_STEPS)
    epsilon_end: int = number(600_000, 0, MOST_STEPS)
    epsilon: float = number(0.03, 0, 1)


PAPER = {
    "network": "duelling",
    "view_size": 25,
    "return_steps": 5,
    "batch_size": 96,
    "update_every": 32,
    "replay_size": 100_000,
    "replay_start": 40_000,
    "epsilon_start": 50_000,
    "epsilon_middle": 500_000,
    "epsilon_end": 4_000_000,
}
FAST = {"learning_rate": 1e-3}


def action_chances(scores: np.ndarray, epsilon: float = _EVALUATION_EPSILON) -> np.ndarray:
    best = scores == scores.max(1, keepdims=True)
    ties = np.maximum(best.sum(1, keepdims=True), 1)
    return (1 - epsilon) * best / ties + epsilon / ACTION_COUNT


def action_values[Numbers: (np.ndarray, torch.Tensor)](scores: Numbers, values: Numbers) -> Numbers:
    """Q, from the two heads."""
    return scores + (values - scores.mean(1))[:, None]


class ReplayBuffer:
    """The latest steps of every environment, in a ring."""

    def __init__(self, size: int, inputs: np.ndarray, return_steps: int) -> None:
        self._return_steps, self._added = return_steps, 0
        length, count = max(size // len(inputs), return_steps + 1), len(inputs)
        self._inputs = np.empty((length, *inputs.shape), inputs.dtype)
        self._actions = np.empty((length, count), np.int64)
        self._rewards, self._discounts = np.empty((2, length, count), np.float32)
        self._truncated = np.empty((length, count), bool)

    def __len__(self) -> int:
        """The steps whose returns are complete."""
        return max(0, self._added - self._return_steps) * self._actions.shape[1]

    def add(self, *step: np.ndarray) -> None:
        """The inputs, actions, rewards, discounts and truncations."""
        columns: list[np.ndarray] = [self._inputs, self._actions]
        columns += [self._rewards, self._discounts, self._truncated]
        for column, values in zip(columns, step, strict=True):
            column[self._added % len(column)] = values
        self._added += 1

    def sample(self, size: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Inputs, actions, returns, later inputs, the discount on those, and which to learn from.

        A return that the time limit cut short says nothing of the action, and is left out.
        """
        length, count = self._actions.shape
        times = rng.integers(max(0, self._added - length), self._added - self._return_steps, size)
        which = rng.integers(count, size=size)
        returns, discounts = np.zeros(size, np.float32), np.ones(size, np.float32)
        whole = np.ones(size, bool)
        for ahead in range(self._return_steps):
            at = (times + ahead) % length, which
            returns += discounts * self._rewards[at]
            whole &= ~(self._truncated[at] & (discounts > 0))
            discounts *= self._discounts[at]
        first, last = (times % length, which), ((times + self._return_steps) % length, which)
        inputs, later = self._inputs[first], self._inputs[last]
        return inputs, self._actions[first], returns, later, discounts, whole


def learn(run: Run, envs: TrainingEnvs) -> Iterator[None]:
    return learn_values(run.model, run.settings, run.config.discount, envs)


def learn_values(
    model: AgentModel,
    settings: Settings,
    discount: float,
    envs: TrainingEnvs,
    reward_of: Callable[[np.ndarray], np.ndarray] | None = None,
) -> Iterator[None]:
    """Yields after each step. `reward_of` the new inputs replaces the environment's reward."""
    replay = ReplayBuffer(settings.replay_size, envs.inputs, settings.return_steps)
    target = copy.deepcopy(model)
    corners = settings.epsilon_start, settings.epsilon_middle, settings.epsilon_end
    while True:
        inputs, before = envs.inputs, envs.total_steps
        epsilon = float(
            np.interp(before, np.maximum.accumulate(corners), (1, 0.5, settings.epsilon))
        )
        chances = action_chances(model.judge(inputs)[0], epsilon)
        actions = drawn(chances, envs.rng.random(envs.count))
        rewards, terminated, truncated = envs.step(actions)
        rewards = reward_of(envs.inputs) if reward_of else rewards
        replay.add(inputs, actions, rewards, discount * ~terminated, truncated)
        envs.metrics.add("learning/reward_per_step", float(rewards.mean()))

        due = envs.total_steps // settings.update_every - before // settings.update_every
        for _ in range(due if len(replay) > settings.replay_start else 0):
            error = _error(model, target, *replay.sample(settings.batch_size, envs.rng))
            model.descend(error)
            envs.metrics.add("learning/value_error", error.item())
        if envs.total_steps // settings.target_every > before // settings.target_every:
            target = copy.deepcopy(model)
        yield


def _error(model: AgentModel, target: AgentModel, *sample: np.ndarray) -> torch.Tensor:
    inputs, actions, returns, later, discounts, whole = sample
    wanted = returns + discounts * action_values(*target.judge(later)).max(1)
    taken, goal, used = (torch.from_numpy(a).to(model.device) for a in (actions, wanted, whole))
    expected = action_values(*model(inputs)).gather(1, taken[:, None])[:, 0]
    return ((expected - goal).square() * used).mean()
