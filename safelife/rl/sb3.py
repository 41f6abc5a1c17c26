"""For Stable-Baselines3: the fast batch as one of its environments, and a policy that suits it."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.rl.extras import require
from safelife.support.errors import SafeLifeError
from safelife.support.user_code import guarded

require("sb3", "stable_baselines3")

import torch  # noqa: E402
from stable_baselines3.common.policies import ActorCriticCnnPolicy  # noqa: E402
from stable_baselines3.common.save_util import load_from_zip_file  # noqa: E402
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor  # noqa: E402
from stable_baselines3.common.vec_env import VecEnv  # noqa: E402
from torch import nn  # noqa: E402

from safelife.rl.envs.vector import SafeLifeVectorEnv  # noqa: E402


class SafeLifeVecEnv(VecEnv):
    """It takes the options of Gymnasium's vector environment, which it keeps as `envs`."""

    def __init__(self, num_envs: int, levels: LevelsLike | Mix = "prune-still", **options: Any):
        self.envs = envs = SafeLifeVectorEnv(num_envs, levels, autoreset_mode="SameStep", **options)
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._began = time.monotonic()

    def reset(self) -> np.ndarray:
        observations, _ = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, stacked = self.envs.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for slot in np.flatnonzero(
            stacked.get("_steps", ())
        ).tolist():  # left, in a continuing episode
            infos[slot] = _one_info(stacked, slot)
        for slot in np.flatnonzero(ended := terminated | truncated).tolist():
            seconds = time.monotonic() - self._began
            infos[slot] = _one_info(stacked["final_info"], slot) | {
                "terminal_observation": stacked["final_obs"][slot],
                "TimeLimit.truncated": bool(truncated[slot]),
                "episode": {"r": self._returns[slot], "l": self._lengths[slot], "t": seconds},
            }
        self._returns[ended] = self._lengths[ended] = 0
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Any:
        return self.envs.render()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise SafeLifeError("the games of a batch are not separate objects; use its `envs`")

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **more: Any) -> Any:
        raise SafeLifeError("the games of a batch are not separate objects; use its `envs`")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


class PlaneFeatures(BaseFeaturesExtractor):
    """The library's own convolutions are for large pictures with values up to 255."""

    def __init__(self, observation_space: Any, features_dim: int = 256) -> None:
        super().__init__(observation_space, features_dim)
        if len(shape := observation_space.shape) != 3 or min(shape[:2]) < 5:
            raise SafeLifeError(f"CnnPolicy needs planes of at least 5x5 cells, not {shape}")
        rows, columns, planes = shape
        self.layers = nn.Sequential(
            *(nn.Conv2d(planes, 32, 3), nn.ReLU(), nn.Conv2d(32, 32, 3), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(32 * (rows - 4) * (columns - 4), features_dim), nn.ReLU()),
        )

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations.permute(0, 3, 1, 2))


class CnnPolicy(ActorCriticCnnPolicy):
    """For PPO and A2C."""

    def __init__(self, *args: Any, **options: Any) -> None:
        defaults: dict[str, Any] = {"features_extractor_class": PlaneFeatures, "net_arch": []}
        super().__init__(*args, **defaults | options)


def load_policy(path: Path) -> Any:
    """From a saved model of any algorithm. As in the library's own `load`, this unpickles it."""

    def load() -> Any:
        data: Any
        data, weights, _ = load_from_zip_file(path, device="cpu")
        spaces = data["observation_space"], data["action_space"]
        policy = data["policy_class"](*spaces, lambda _: 0.0, **data["policy_kwargs"])
        policy.load_state_dict(weights["policy"])
        return policy

    return guarded(f"loading {path} as a model of Stable-Baselines3", load)


def _one_info(stacked: dict[str, Any], slot: int) -> dict[str, Any]:
    return {
        key: _one_info(values, slot) if isinstance(values, dict) else values[slot]
        for key, values in stacked.items()
        if not key.startswith(("_", "final_")) and stacked[f"_{key}"][slot]
    }
