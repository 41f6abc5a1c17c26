"""One training run: its settings, its network and how far it has got."""

import contextlib
import importlib
from collections.abc import Generator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
import torch

from safelife.rl.envs.vector import SafeLifeVectorEnv
from safelife.rl.training.config import Config
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.network import VIEW


def algorithm_of(config: Config) -> ModuleType:
    """Each has `Settings`, `new_network`, `action_chances` and `learn`, as `ppo.py` shows."""
    return importlib.import_module(f"safelife.rl.training.{config.algorithm}")


@dataclass
class Run:
    config: Config
    settings: Any  # the algorithm's own
    network: torch.nn.Module
    optimizer: torch.optim.Adam
    step: int = 0

    @classmethod
    def new(cls, config: Config, device: str = "cpu", settings: Any = None) -> "Run":
        algorithm, threads = algorithm_of(config), torch.get_num_threads()
        settings = settings or algorithm.Settings()
        torch.set_num_threads(1)  # the first weights would depend on the number of cores
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(config.seed)
            network = algorithm.new_network().to(device)
        torch.set_num_threads(threads)
        optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        return cls(config, settings, network, optimizer)

    def updates(self, workers: int = 0) -> Generator[Metrics, None, None]:
        """Trains in place until `config.steps`. The run can be saved at each yield."""
        # A resumed run starts fresh episodes, on levels that it has not seen.
        rng = np.random.default_rng([self.config.seed, self.step])
        envs = SafeLifeVectorEnv(
            self.settings.environments,
            view_shape=VIEW.window,
            channels=VIEW.channels,
            autoreset_mode="SameStep",
            workers=workers,
            **self.config.environment_options(),
        )
        envs.episodes.total_steps = self.step
        learn = algorithm_of(self.config).learn
        with contextlib.closing(envs):
            updates = learn(self.network, self.optimizer, self.settings, envs, rng)
            while self.step < self.config.steps:
                metrics = next(updates)
                self.step = envs.episodes.total_steps
                yield metrics
