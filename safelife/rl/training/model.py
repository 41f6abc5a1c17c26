"""A network with its optimiser: how any algorithm asks it for answers, and improves it."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from safelife.core.arrays import Ints, Mask
from safelife.core.moves import ACTION_COUNT
from safelife.rl.envs.observation import DEFAULT_CHANNELS, DEFAULT_SHAPE, ObservationSpec
from safelife.rl.training.config import Config
from safelife.rl.training.conv_network import CHANNELS_1_0, CHANNELS_1_2, ConvNetwork
from safelife.rl.training.memory import ActionMemory
from safelife.rl.training.symmetric_network import SymmetricNetwork
from safelife.support.errors import SafeLifeError
from safelife.support.user_code import UserCodeError, guarded

NETWORKS: dict[str, Callable[[Config], nn.Module]] = {
    "symmetric": lambda config: SymmetricNetwork(config.width, config.forecast, config.memory),
    "conv": lambda config: ConvNetwork(config.view_size, CHANNELS_1_0),
    "conv-1.2": lambda config: ConvNetwork(config.view_size, CHANNELS_1_2),
    "duelling": lambda config: ConvNetwork(config.view_size, CHANNELS_1_2, duelling=True),
}


class Diverged(SafeLifeError):
    """Training has reached numbers that are not finite."""


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for them. Without those they work, but slowly."""
    if device.type != "cpu":
        return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return _processor_has_bfloat16()


@functools.cache
def _processor_has_bfloat16() -> bool:
    from llvmlite import binding

    return bool(binding.get_host_cpu_features().get("avx512bf16"))


@contextlib.contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def drawn(chances: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """An action for each row of chances, given a uniform draw for each."""
    return (chances.cumsum(1)[:, :-1] <= draws[:, None]).sum(1)


class Learner:
    """Any module, with its optimisers."""

    def __init__(self, network: nn.Module, config: Config, device: str) -> None:
        self.network, self.device = network.to(device), torch.device(device)
        self._weights, self._gradient_clip = list(network.parameters()), config.gradient_clip

        def for_muon(weights: Tensor) -> bool:
            wide = weights.ndim == 2 and min(weights.shape) > ACTION_COUNT
            return config.optimizer == "muon" and wide

        # Muon is for hidden layers' matrices alone.
        self.optimizers: list[torch.optim.Optimizer] = []
        if matrices := [each for each in self._weights if for_muon(each)]:
            options: Any = {
                "weight_decay": 0,
                "momentum": 0.9,
                "ns_steps": 3,
                "adjust_lr_fn": "match_rms_adamw",
            }
            self.optimizers.append(torch.optim.Muon(matrices, config.learning_rate, **options))
        if others := [each for each in self._weights if not for_muon(each)]:
            self.optimizers.append(torch.optim.Adam(others, config.learning_rate, fused=True))

    def set_learning_rate(self, rate: float) -> None:
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = rate

    def descend(self, loss: Tensor) -> None:
        """One step down. The weights are left as they were if it would spoil them."""
        self.network.zero_grad()
        loss.backward()
        limit = self._gradient_clip or torch.inf
        norm = nn.utils.clip_grad_norm_(self._weights, limit, foreach=True)
        if not (loss + norm).isfinite():
            what = "loss's gradient" if loss.isfinite() else "loss"
            raise Diverged(f"the {what} became {'NaN' if (loss + norm).isnan() else 'infinite'}")
        for optimizer in self.optimizers:
            optimizer.step()


class AgentModel(Learner):
    """A network that gives a score for each action, and a value."""

    def __init__(self, network: nn.Module, config: Config, device: str) -> None:
        self._name = f"the network {config.network}"
        if not isinstance(network, nn.Module) or not list(network.parameters()):
            raise UserCodeError(f"{self._name} must be a torch.nn.Module with weights to learn")
        super().__init__(network, config, device)
        window = getattr(network, "view_shape", DEFAULT_SHAPE)
        self.view = ObservationSpec(window, getattr(network, "channels", DEFAULT_CHANNELS))
        if self.view.channels is None and not hasattr(network, "prepare"):
            raise UserCodeError(
                f"{self._name} has channels = None, so it needs a prepare method to unpack them"
            )
        self.halved = config.precision == "bfloat16" or (
            config.precision == "auto" and config.network in NETWORKS and has_bfloat16(self.device)
        )
        self.remembers = config.network == "symmetric" and config.memory
        self.probe()

    def prepare(self, observations: np.ndarray) -> np.ndarray:
        """The network's inputs, in the compact form in which they are stored."""
        prepare = getattr(self.network, "prepare", None)
        return np.asarray(guarded(self._name, prepare, observations)) if prepare else observations

    def __call__(self, inputs: np.ndarray) -> tuple[Tensor, Tensor]:
        kind = torch.bfloat16 if self.halved else torch.float32
        floats = torch.from_numpy(inputs).to(self.device).to(kind)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.halved):
            answer = guarded(self._name, self.network, floats)
        wanted = [(len(inputs), ACTION_COUNT), (len(inputs),)]
        parts = answer if isinstance(answer, tuple | list) else [answer]
        shapes = [tuple(p.shape) if isinstance(p, Tensor) else type(p).__name__ for p in parts]
        if shapes not in (wanted, [wanted[0], (len(inputs), 1)]):
            raise UserCodeError(
                f"for {len(inputs)} observations, {self._name} must give scores of shape "
                f"{wanted[0]} and values of shape {wanted[1]}, but gave "
                + " and ".join(map(str, shapes))
            )
        return parts[0].float(), parts[1].float().reshape(-1)

    @torch.inference_mode()
    def judge(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, values = self(inputs)
        return scores.cpu().numpy(), values.cpu().numpy()

    def probe(self) -> np.ndarray:
        """Its answers to a fixed jumble of cells, which tell one network from another."""
        count = 2 * int(np.prod(self.view.shape))
        jumble = np.arange(count, dtype=np.uint64) ** 2 * 2654435761 >> 13
        cells = jumble & (jumble >> 3) & (1 if self.view.channels else 0x0E000E1D)
        halved, training, self.halved = self.halved, self.network.training, False
        self.network.eval()
        try:
            inputs = self.prepare(cells.astype(self.view.dtype).reshape(2, *self.view.shape))
            return np.column_stack(self.judge(inputs))
        finally:
            self.halved = halved
            self.network.train(training)


class InputMaker:
    """Turns a batch's observations into a network's inputs, with its memory if it has one."""

    def __init__(self, model: AgentModel, count: int) -> None:
        self._prepare, self._agents = model.prepare, np.arange(count)
        self._memory = ActionMemory(count) if model.remembers else None

    def inputs(self, observations: np.ndarray, agents: Ints | None = None) -> np.ndarray:
        """`agents` says whose they are, if they are not the same agents' as last time."""
        self._agents = self._agents if agents is None else agents
        inputs = self._prepare(observations)
        if self._memory:
            self._memory.recall(inputs, self._agents)
        return inputs

    def acted(self, actions: Ints, ended: Mask | bool = False) -> None:
        if self._memory:
            self._memory.note(actions, self._agents)
            self._memory.forget(self._agents[np.flatnonzero(ended)])
