"""One training run: its settings, its networks and how far it has got."""

import contextlib
import importlib
from collections.abc import Generator, Iterator, Mapping
from dataclasses import asdict
from types import ModuleType
from typing import Any

import torch

from safelife.rl.training import recipes
from safelife.rl.training.config import Config
from safelife.rl.training.environments import TrainingEnvs
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.model import NETWORKS, AgentModel, Diverged, torch_threads
from safelife.rl.training.settings import checked_values, refuse_unknown
from safelife.support.errors import SafeLifeError
from safelife.support.user_code import guarded

# The settings that only some networks read.
_NETWORK_SETTINGS = {
    "width": {"symmetric"},
    "forecast": {"symmetric"},
    "memory": {"symmetric"},
    "view_size": NETWORKS.keys() - {"symmetric"},
}


def algorithm_named(name: str) -> ModuleType:
    """Each has `Settings`, `PAPER`, `FAST`, `action_chances` and `learn`, as `ppo.py` shows."""
    return importlib.import_module(f"safelife.rl.training.{name}")


def checked_settings(given: Mapping[str, Any], algorithm: str) -> dict[str, Any]:
    kinds = Config, algorithm_named(algorithm).Settings
    refuse_unknown(given, algorithm, *kinds)
    return checked_values(kinds[0], given) | checked_values(kinds[1], given)


def with_defaults(given: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of a new run: those given, which name a task, and its recipe's for the rest."""
    chosen = Config(**checked_values(Config, given))
    algorithm = algorithm_named(chosen.algorithm)
    values = asdict(chosen) | asdict(algorithm.Settings())
    values |= recipes.defaults(
        chosen.task, chosen.recipe, chosen.steps if "steps" in given else None
    )
    values |= algorithm.PAPER if chosen.recipe == "paper" else algorithm.FAST
    values = checked_settings(values | dict(given), chosen.algorithm)
    for name in given.keys() & _NETWORK_SETTINGS.keys():
        if values["network"] not in _NETWORK_SETTINGS[name]:
            raise SafeLifeError(f"{name} has no effect on the network {values['network']}")
    return values


class Run:
    """`own` has the objects that some settings name: `levels`, `network`, `impact`, `wrapper`."""

    def __init__(
        self, values: Mapping[str, Any], own: dict[str, Any] | None = None, device: str = "cpu"
    ) -> None:
        self.config = Config(**checked_values(Config, values))
        self.algorithm = algorithm_named(self.config.algorithm)
        self.settings = self.algorithm.Settings(**checked_values(self.algorithm.Settings, values))
        self.own: dict[str, Any] = {"levels": self.config.task} | (own or {})
        self.step, self._device = 0, device
        with _seeded(self.config.seed):
            self.model = self.new_model()
            self.learners: dict[str, Any] = {"network": self.model}
            if hasattr(self.algorithm, "helpers"):
                self.learners |= self.algorithm.helpers(self)

    @property
    def values(self) -> dict[str, Any]:
        return asdict(self.config) | asdict(self.settings)

    def new_model(self) -> AgentModel:
        name = self.config.network
        if name in NETWORKS:
            return AgentModel(NETWORKS[name](self.config), self.config, self._device)
        return AgentModel(
            guarded(f"the network {name}", self.own["network"]), self.config, self._device
        )

    def updates(self, workers: int = 0) -> Generator[Metrics]:
        """Trains in place until `config.steps`. The run can be saved at each yield."""
        config, model = self.config, self.model
        envs = TrainingEnvs(config, self.own, model, self.step, workers)
        with contextlib.closing(envs), torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(envs.rng.integers(2**63)))
            updates = self.algorithm.learn(self, envs)
            while self.step < config.steps:
                left = 1 - self.step / config.steps if config.anneal else 1
                model.set_learning_rate(config.learning_rate * left)
                try:
                    next(updates)
                except Diverged as error:
                    raise Diverged(
                        f"{error} by step {envs.total_steps:,}. The last checkpoint, if there was "
                        "one, is kept. Check your rewards and network, or set a lower learning_rate"
                    ) from error
                self.step, metrics, envs.metrics = envs.total_steps, envs.metrics, Metrics()
                yield metrics


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    # On one thread, or the first weights would depend on the number of cores.
    with torch_threads(1), torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
