"""Proximal policy optimisation. Reads from top to bottom."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from safelife.rl.training.environments import TrainingEnvs
from safelife.rl.training.model import AgentModel, drawn
from safelife.rl.training.run import Run
from safelife.rl.training.settings import choice, number


@dataclass(frozen=True)
class Settings:
    rollout_steps: int = number(16, 1, 10_000)
    epochs: int = number(1, 1, 100)
    minibatches: int = number(16, 1, 10_000)
    gae_lambda: float = number(0.9, 0, 1)
    clip: float = number(0.2, 1e-6, 100)
    soft_clip: bool = False
    value_clip: float = number(0.0, 0, 1e6)
    value_weight: float = number(0.1, 0, 1e6)
    entropy: str = choice("shannon", "gini")
    entropy_weight: float = number(0.03, 0, 1e6)
    normalize: bool = True
    bootstrap: bool = True


PAPER = {
    "rollout_steps": 20,
    "epochs": 3,
    "minibatches": 4,
    "clip": 0.1,
    "soft_clip": True,
    "value_clip": 0.1,
    "value_weight": 1.0,
    "entropy": "gini",
    "entropy_weight": 0.05,
    "normalize": False,
    "bootstrap": False,
}
FAST: dict[str, Any] = {}


def action_chances(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def advantages(
    rewards: np.ndarray, values: np.ndarray, discounts: np.ndarray, gae_lambda: float
) -> np.ndarray:
    """Generalised advantage estimation, by step. `values` also has the one after the last."""
    found = rewards + discounts * values[1:] - values[:-1]
    for t in reversed(range(len(rewards) - 1)):
        found[t] += discounts[t] * gae_lambda * found[t + 1]
    return found


def policy_gain(ratio: Tensor, old_chance: Tensor, advantage: Tensor, settings: Settings) -> Tensor:
    if not settings.soft_clip:
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        return torch.minimum(ratio * advantage, clipped * advantage)
    # The paper's. Past the clip the gain fades and does not stop, and unlikely actions get further.
    width = settings.clip * (1.001 - old_chance)
    progress = advantage.sign() * (ratio - 1)
    return advantage.abs() * width * (1 - torch.nn.functional.elu(1 - progress / width))


def loss(
    scores: Tensor, value: Tensor, played: Sequence[Tensor], settings: Settings
) -> tuple[Tensor, Tensor, Tensor]:
    """Also the policy's entropy and the value's squared error, which are parts of it."""
    action, old_log_chance, advantage, old_value, target = played
    log_policy = scores.log_softmax(1)
    policy = log_policy.exp()
    ratio = (log_policy.gather(1, action[:, None])[:, 0] - old_log_chance).exp()
    gain = policy_gain(ratio, old_log_chance.exp(), advantage, settings).mean()
    surprise = -log_policy if settings.entropy == "shannon" else 1 - policy
    entropy = (policy * surprise).sum(1).mean()
    errors = (value - target).square()
    if limit := settings.value_clip:
        clipped = old_value + (value - old_value).clamp(-limit, limit)
        errors = torch.maximum(errors, (clipped - target).square())
    error = errors.mean()
    return settings.value_weight * error - gain - settings.entropy_weight * entropy, entropy, error


def learn(
    run: Run,
    envs: TrainingEnvs,
    cost: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None,
) -> Iterator[None]:
    """Yields after each update. `cost` of the inputs and actions is taken from each reward."""
    model, settings, discount = run.model, run.settings, run.config.discount
    length, count = settings.rollout_steps, envs.count
    seen = np.empty((length, *envs.inputs.shape), envs.inputs.dtype)
    actions = np.empty((length, count), np.int64)
    log_chances, rewards, discounts = np.empty((3, length, count), np.float32)
    values = np.empty((length + 1, count), np.float32)
    while True:
        for t in range(length):
            seen[t] = envs.inputs
            scores, values[t] = model.judge(envs.inputs)
            chances = action_chances(scores)
            actions[t] = drawn(chances, envs.rng.random(count))
            log_chances[t] = np.log(chances[np.arange(count), actions[t]] + 1e-30)
            rewards[t], terminated, truncated = envs.step(actions[t])
            discounts[t] = discount * ~(terminated | truncated)
            if cost:
                rewards[t] -= cost(seen[t], actions[t])
            if settings.bootstrap:
                # The agent cannot see the clock, so running out of time is not held against it.
                rewards[t] += discount * truncated * values[t]
        values[length] = model.judge(envs.inputs)[1]

        advantage = advantages(rewards, values, discounts, settings.gae_lambda)
        targets = advantage + values[:-1]
        if settings.normalize:
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-6)
        columns = actions, log_chances, advantage, values[:-1], targets
        entropy, error = _improve(model, seen, columns, settings, envs.rng)
        envs.metrics.add("learning/reward_per_step", float(rewards.mean()))
        envs.metrics.add("learning/entropy", entropy)
        envs.metrics.add("learning/value_error", error)
        yield


def _improve(
    model: AgentModel,
    seen: np.ndarray,
    columns: Sequence[np.ndarray],
    settings: Settings,
    rng: np.random.Generator,
) -> tuple[float, float]:
    inputs = seen.reshape(-1, *seen.shape[2:])
    for _ in range(settings.epochs):
        order = rng.permutation(len(inputs))
        for chosen in np.array_split(order, min(settings.minibatches, len(order))):
            played = [torch.from_numpy(c.reshape(-1)[chosen]).to(model.device) for c in columns]
            total, entropy, error = loss(*model(inputs[chosen]), played, settings)
            model.descend(total)
    return entropy.item(), error.item()
