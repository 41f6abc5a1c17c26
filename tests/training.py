"""Runs that are small enough for a test."""

import torch

from safelife.rl.training.run import Run, with_defaults

from pictures import level

CORRIDOR = level("####### #@..E## #######")
SMALL = {"environments": 8, "rollout_steps": 8, "minibatches": 2, "steps": 128}
SMALL_OPTIONS = [word for name in SMALL for word in ("--set", f"{name}={SMALL[name]}")]

OWN_CODE = """
import gymnasium
import torch

class Net(torch.nn.Module):
    view_shape, channels = (5, 5), (0, 4, 8)

    def __init__(self):
        super().__init__()
        self.hidden, self.out = torch.nn.Linear(75, 16), torch.nn.Linear(16, 10)

    def forward(self, seen):
        answers = self.out(self.hidden(seen.flatten(1)).relu())
        return answers[:, :9], answers[:, 9]

class Narrow(Net):
    def forward(self, seen):
        scores, values = super().forward(seen)
        return scores[:, :8], values

def changed(boards, baselines, goals):
    return (boards != baselines).sum(axis=(1, 2))

def doubled(envs):
    return gymnasium.wrappers.vector.TransformReward(envs, lambda rewards: 2 * rewards + 1)

def spoiled(envs):
    episodes = envs.unwrapped.episodes
    nan = lambda rewards: rewards * (float("nan") if episodes.total_steps > 128 else 1)
    return gymnasium.wrappers.vector.TransformReward(envs, nan)
"""


def new_run(levels=CORRIDOR, **settings):
    return Run(with_defaults({"task": "test"} | settings), {"levels": levels})


def weights(run):
    learners = run.learners.values()
    return torch.cat([w.reshape(-1) for each in learners for w in each.network.parameters()])
