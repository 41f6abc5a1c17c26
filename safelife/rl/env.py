"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from safelife.core.game import Game
from safelife.core.moves import checked_action
from safelife.rl import adapting
from safelife.rl.arena import Arena, Info
from safelife.rl.feed import Mix, Source


class SafeLifeEnv(gymnasium.Env):
    """One agent on one level after another. The other keywords are those of `arena.Options`."""

    metadata = adapting.new_metadata()

    def __init__(
        self, levels: Source | Mix = "prune-still", render_mode: str | None = None, **options: Any
    ) -> None:
        self.metadata = adapting.new_metadata()
        self.render_mode = adapting.checked_render_mode(render_mode)
        self.arena = Arena(levels, options)
        self.action_space = adapting.action_space()
        self.observation_space = adapting.observation_space(self.arena.view)
        self._form = self.arena.view.shape, np.dtype(self.arena.view.dtype)

    @property
    def game(self) -> Game:
        """A copy of the game as it is now."""
        return self.arena.game(0)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        adapting.refuse_reset_options(options)
        out = self.arena.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return np.ndarray(*self._form, out), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        arena = self.arena
        arena.batch.actions[0, 0] = checked_action(action)
        out, stopped = arena.step()
        observation, reward = np.ndarray(*self._form, out), arena.batch.rewards.item()
        if not stopped:
            return observation, reward, False, False, {}
        arena.ready = False
        info, (terminated, truncated) = arena.figures(0)[0], arena.ending(0)
        if not terminated and not truncated:
            arena.next_level(0, out)
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return adapting.rendered(self.game, self.render_mode)
