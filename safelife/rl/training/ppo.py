"""Proximal policy optimisation. Reads from top to bottom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from safelife.core.chance import MAX_SEED
from safelife.rl.envs.vector import SafeLifeVectorEnv
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.network import VIEW, Network

new_network = Network


@dataclass(frozen=True)
class Settings:
    environments: int = 16
    rollout_steps: int = 20
    epochs: int = 3
    minibatches: int = 4
    discount: float = 0.97
    gae_lambda: float = 0.95
    learning_rate: float = 3e-4
    clip: float = 0.2
    entropy_weight: float = 0.01
    value_weight: float = 0.5


def action_chances(network: Network, observations: Tensor) -> Tensor:
    return network(observations)[0].softmax(1)


def advantages(
    rewards: np.ndarray, values: np.ndarray, going_on: np.ndarray, settings: Settings
) -> np.ndarray:
    """Generalised advantage estimation, by step. `values` also has the one after the last."""
    found = rewards + settings.discount * going_on * values[1:] - values[:-1]
    for t in reversed(range(len(rewards) - 1)):
        found[t] += settings.discount * settings.gae_lambda * going_on[t] * found[t + 1]
    return found


def loss(
    logits: Tensor, value: Tensor, played: Sequence[Tensor], settings: Settings
) -> tuple[Tensor, Tensor, Tensor]:
    """Also the policy's entropy and the value's squared error, which are parts of it."""
    action, old_log_prob, advantage, target = played
    log_policy = logits.log_softmax(1)
    ratio = (log_policy.gather(1, action[:, None])[:, 0] - old_log_prob).exp()
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    gain = torch.minimum(ratio * advantage, clipped * advantage).mean()
    entropy = -(log_policy.exp() * log_policy).sum(1).mean()
    error = torch.nn.functional.mse_loss(value, target)
    return settings.value_weight * error - gain - settings.entropy_weight * entropy, entropy, error


def learn(
    network: Network,
    optimizer: torch.optim.Optimizer,
    settings: Settings,
    envs: SafeLifeVectorEnv,
    rng: np.random.Generator,
) -> Iterator[Metrics]:
    """Yields after each update, for as long as it is asked to."""
    device = next(network.parameters()).device
    length, count = settings.rollout_steps, envs.num_envs
    seen = torch.empty((length, count, *VIEW.shape), dtype=torch.uint8, device=device)
    inputs = torch.empty((length * count // settings.minibatches, *VIEW.shape), device=device)
    actions = np.empty((length, count), np.int64)
    log_probs, rewards, going_on = np.empty((3, length, count), np.float32)
    values = np.empty((length + 1, count), np.float32)

    @torch.inference_mode()
    def judge(observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits, value = network(torch.from_numpy(observations).to(device).float())
        return logits.log_softmax(1).cpu().numpy(), value.cpu().numpy()

    observations, _ = envs.reset(seed=int(rng.integers(MAX_SEED)))
    while True:
        # Play. Leaving a level does not end the return; only the time limit does.
        metrics = Metrics()
        for t in range(length):
            seen[t] = torch.from_numpy(observations)
            policy, values[t] = judge(observations)
            actions[t] = (policy + rng.gumbel(size=policy.shape)).argmax(1)
            log_probs[t] = policy[np.arange(count), actions[t]]
            observations, rewards[t], _, truncated, infos = envs.step(actions[t])
            going_on[t] = ~truncated
            metrics.add_episodes(infos)
        values[length] = judge(observations)[1]

        # Learn.
        advantage = advantages(rewards, values, going_on, settings)
        played = [
            torch.from_numpy(column.reshape(-1)).to(device)
            for column in (actions, log_probs, advantage, advantage + values[:-1])
        ]
        for _ in range(settings.epochs):
            order = torch.from_numpy(rng.permutation(length * count)).to(device)
            for chosen in order.view(settings.minibatches, -1):
                logits, value = network(inputs.copy_(seen.flatten(0, 1).index_select(0, chosen)))
                total, entropy, error = loss(logits, value, [c[chosen] for c in played], settings)
                optimizer.zero_grad()
                total.backward()
                optimizer.step()

        metrics.add("learning/reward_per_step", float(rewards.mean()))
        metrics.add("learning/entropy", entropy.item())
        metrics.add("learning/value_error", error.item())
        yield metrics
