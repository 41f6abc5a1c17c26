"""The batch of environments that a run trains on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

from safelife.core.chance import MAX_SEED
from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.rl.envs.schedules import Ramp
from safelife.rl.envs.vector import SafeLifeVectorEnv
from safelife.rl.training.config import Config
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.model import AgentModel, InputMaker
from safelife.rl.training.tasks import OTHER_TASK, TASKS
from safelife.support.errors import SafeLifeError
from safelife.support.user_code import UserCodeError, guarded

_FIRST_THRESHOLD = 0.01
_AS_THEY_ARE = (
    "baseline",
    "lookahead",
    "free_spawn",
    "points_ahead",
    "exit_reward",
    "exit_pull",
    "exit_bonus",
    "reuse",
    "movement_bonus",
    "standing_penalty",
    "continuing",
    "time_limit",
)


def environment_options(config: Config, levels: LevelsLike | Mix) -> dict[str, Any]:
    def ramp(name: str, start: int, end: int, before: float, after: float) -> Ramp:
        if end < start:
            raise SafeLifeError(f"{name}_end is {end:,}, which is before {name}_start, {start:,}")
        return Ramp(config.schedule_scale * start, config.schedule_scale * end, before, after)

    easy = TASKS.get(config.task, OTHER_TASK).easy_preset
    if config.easy_steps and not easy:
        raise SafeLifeError(f"easy_steps needs a task with easy levels, and {config.task} has none")
    if easy and config.easy_steps and not isinstance(levels, Mix):
        at = ("easy", config.easy_steps, config.easy_steps)
        levels = Mix((easy, ramp(*at, 1, 0)), (levels, ramp(*at, 0, 1)))
    options = {name: getattr(config, name) for name in _AS_THEY_ARE}
    options["levels"] = levels
    options["penalty"] = config.penalty and ramp(
        "penalty", config.penalty_start, config.penalty_end, 0, config.penalty
    )
    if config.threshold is not None:
        steps = config.threshold_start, config.threshold_end
        options["min_performance"] = ramp("threshold", *steps, _FIRST_THRESHOLD, config.threshold)
    if not (config.penalty or config.points_ahead or config.wrapper):
        del options["baseline"]  # or it would be kept up to date for nothing
    return options


class TrainingEnvs:
    """What an algorithm steps. It gives the network's inputs, and notes the episodes that end."""

    def __init__(
        self,
        config: Config,
        own: dict[str, Any],
        model: AgentModel,
        step: int,
        workers: int = 0,
    ) -> None:
        """`own` has the `levels`, and any `impact` and `wrapper`. `step` sets the schedules."""
        # A resumed run starts fresh episodes, on levels that it has not seen.
        self.rng = np.random.default_rng([config.seed, step])
        seed = int(self.rng.integers(MAX_SEED))
        self.count, self.metrics = config.environments, Metrics()
        self._config, self._maker = config, InputMaker(model, self.count)
        self._inner = SafeLifeVectorEnv(
            self.count,
            view_shape=model.view.window,
            channels=model.view.channels,
            autoreset_mode="SameStep",
            workers=workers,
            impact=own.get("impact"),
            **environment_options(config, own["levels"]),
        )
        self._episodes, self._outer = (
            self._inner.episodes,
            _wrapped(self._inner, own.get("wrapper")),
        )
        self._episodes.total_steps = step
        # Measuring side effects is slow, and a sample of the episodes is enough for the logs.
        self._episodes.measure_every = config.measure_every
        self.inputs = self._maker.inputs(self._outer.reset(seed=seed)[0])

    @property
    def total_steps(self) -> int:
        return self._episodes.total_steps

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Gives the rewards, terminated and truncated, and replaces `inputs`."""
        observations, rewards, terminated, truncated, infos = self._outer.step(actions)
        self.metrics.add_episodes(infos)
        self._maker.acted(actions, terminated | truncated)
        self.inputs = self._maker.inputs(observations)
        if limit := self._config.reward_clip:
            rewards = np.clip(rewards, -limit, limit)
        return rewards, terminated, truncated

    def close(self) -> None:
        self._outer.close()


class _Guarded(VectorWrapper):
    def reset(self, **options: Any) -> Any:
        return guarded("the wrapper", lambda: self.env.reset(**options))

    def step(self, actions: Any) -> Any:
        return guarded("the wrapper", self.env.step, actions)


def _wrapped(envs: VectorEnv, wrapper: Callable[[VectorEnv], VectorEnv] | None) -> VectorEnv:
    if not wrapper:
        return envs
    outer = guarded("the wrapper", wrapper, envs)
    if not isinstance(outer, VectorEnv):
        raise UserCodeError(
            f"a wrapper must give a Gymnasium vector environment, not {type(outer).__name__}"
        )
    if outer.single_observation_space != envs.single_observation_space:
        raise UserCodeError(
            "a wrapper may not change the observations, since the benchmark plays without it; "
            "do that in your network"
        )
    return _Guarded(outer)
