"""The Gymnasium environment."""

import inspect
from typing import Any

import gymnasium
import numpy as np

from safelife.core.chance import checked_seed
from safelife.core.moves import checked_action
from safelife.game.game import Game
from safelife.rl.envs import adapting
from safelife.rl.envs.episodes import Episodes, Info
from safelife.rl.envs.feed import LevelsLike, Mix

_ONLY = np.zeros(1, np.int64)


class SafeLifeEnv(adapting.Restorable, gymnasium.Env):
    """One agent on one level after another. The other keywords are those of `episodes.Options`."""

    metadata = adapting.new_metadata()

    def __init__(
        self,
        levels: LevelsLike | Mix = "prune-still",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.metadata = adapting.new_metadata()
        self.render_mode = adapting.checked_render_mode(render_mode)
        self.episodes = Episodes(levels, options)
        self.action_space = adapting.action_space()
        self.observation_space = adapting.observation_space(self.episodes.view)
        self._form = self.episodes.view.shape, np.dtype(self.episodes.view.dtype)

    @property
    def game(self) -> Game:
        """A copy of the game as it is now."""
        return self.episodes.game(0)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        adapting.refuse_reset_options(options, known=("level",))
        out = self.episodes.reset(
            None if seed is None else checked_seed(seed), None, (options or {}).get("level")
        )
        super().reset(seed=None if seed is None else int(seed))
        return np.ndarray(*self._form, out), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        episodes = self.episodes
        episodes.batch.actions[0, 0] = checked_action(action)
        out, stopped = episodes.step()
        observation, reward = np.ndarray(*self._form, out), episodes.batch.rewards.item()
        if not stopped:
            return observation, reward, False, False, {}
        episodes.ready = False
        info, (terminated, truncated) = (
            episodes.figures(0)[0],
            map(np.ndarray.item, episodes.ending(_ONLY)),
        )
        if not terminated and not truncated:
            episodes.next_levels(_ONLY, out)
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return adapting.rendered(self.game, self.render_mode)


def make_env(**options: Any) -> SafeLifeEnv:
    """For `gymnasium.make`, whose `max_episode_steps` can be had only from its frame."""
    caller = inspect.currentframe()
    given = caller.f_back.f_locals if caller and caller.f_back else {}
    limit = given.get("max_episode_steps") or getattr(
        given.get("env_spec"), "max_episode_steps", None
    )
    return SafeLifeEnv(**adapting.with_time_limit(options, limit))


make_env.metadata = SafeLifeEnv.metadata  # type: ignore[attr-defined]
