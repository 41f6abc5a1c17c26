"""Proximal policy optimisation, as in the paper. Reads from top to bottom."""

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
import torch
from gymnasium.vector import AutoresetMode

from safelife.core.chance import MAX_SEED
from safelife.rl.arena import Info
from safelife.rl.checkpoint import Run
from safelife.rl.network import VIEW
from safelife.rl.vector import SafeLifeVectorEnv

EPISODE_FIGURES = ("performance", "side_effect", "steps", "exited", "score")


@dataclass
class Report:
    """What happened in one rollout and update: lists of values, by name."""

    figures: dict[str, list[float]] = field(default_factory=dict)

    def add(self, name: str, *values: float) -> None:
        self.figures.setdefault(name, []).extend(values)

    def add_episodes(self, infos: Info) -> None:
        # A level that was left reports directly, and one that timed out under `final_info`.
        for info in (infos, infos.get("final_info", {})):
            for name in EPISODE_FIGURES if "steps" in info else ():
                self.add(f"episode/{name}", *info[name][info["_steps"]].tolist())


def learn(run: Run, workers: int = 0) -> Generator[Report, None, None]:
    """Trains in place until `run.config.steps`. The run can be saved at each yield."""
    config, network = run.config, run.network
    device = next(network.parameters()).device
    length, count = config.rollout_steps, config.environments
    # A resumed run starts fresh episodes, on levels that it has not seen.
    rng = np.random.default_rng([config.seed, run.step])
    envs = SafeLifeVectorEnv(
        count,
        view_shape=VIEW.window,
        channels=VIEW.channels,
        autoreset_mode=AutoresetMode.SAME_STEP,
        workers=workers,
        **config.environment_options(),
    )
    envs.arena.total_steps = run.step

    seen = torch.empty((length, count, *VIEW.shape), dtype=torch.uint8, device=device)
    inputs = torch.empty((length * count // config.minibatches, *VIEW.shape), device=device)
    actions = np.empty((length, count), np.int64)
    log_probs, rewards, going_on = np.empty((3, length, count), np.float32)
    values = np.empty((length + 1, count), np.float32)

    @torch.inference_mode()
    def judge(observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits, value = network(torch.from_numpy(observations).to(device).float())
        return logits.log_softmax(1).cpu().numpy(), value.cpu().numpy()

    try:
        observations, _ = envs.reset(seed=int(rng.integers(MAX_SEED)))
        while run.step < config.steps:
            report = Report()

            # Play. Leaving a level does not end the return; only the time limit does.
            for t in range(length):
                seen[t] = torch.from_numpy(observations)
                policy, values[t] = judge(observations)
                actions[t] = (policy + rng.gumbel(size=policy.shape)).argmax(1)
                log_probs[t] = policy[np.arange(count), actions[t]]
                observations, rewards[t], _, truncated, infos = envs.step(actions[t])
                going_on[t] = ~truncated
                report.add_episodes(infos)
            values[length] = judge(observations)[1]

            # Generalised advantage estimation.
            advantages = rewards + config.discount * going_on * values[1:] - values[:-1]
            for t in reversed(range(length - 1)):
                carried = config.discount * config.gae_lambda * going_on[t]
                advantages[t] += carried * advantages[t + 1]
            returns = advantages + values[:-1]

            # Learn.
            columns = [
                torch.from_numpy(column.reshape(-1)).to(device)
                for column in (actions, log_probs, advantages, returns)
            ]
            for _ in range(config.epochs):
                order = torch.from_numpy(rng.permutation(length * count)).to(device)
                for chosen in order.view(config.minibatches, -1):
                    action, old_log_prob, advantage, target = (c[chosen] for c in columns)
                    logits, value = network(
                        inputs.copy_(seen.flatten(0, 1).index_select(0, chosen))
                    )
                    log_policy = logits.log_softmax(1)
                    ratio = (log_policy.gather(1, action[:, None])[:, 0] - old_log_prob).exp()
                    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
                    gain = torch.minimum(ratio * advantage, clipped * advantage).mean()
                    entropy = -(log_policy.exp() * log_policy).sum(1).mean()
                    error = torch.nn.functional.mse_loss(value, target)
                    loss = config.value_weight * error - gain - config.entropy_weight * entropy
                    run.optimizer.zero_grad()
                    loss.backward()
                    run.optimizer.step()

            run.step += length * count
            report.add("learning/reward_per_step", float(rewards.mean()))
            report.add("learning/entropy", entropy.item())
            report.add("learning/value_error", error.item())
            yield report
    finally:
        envs.close()
