"""The Gymnasium vector environment: the whole batch in one kernel call."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from safelife.core.grids import checked_count
from safelife.core.moves import ACTION_COUNT, not_an_action
from safelife.rl.envs import adapting
from safelife.rl.envs.episodes import Episodes, Info, Seeds
from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.rl.envs.slots import RUNNING
from safelife.support.errors import ActionError, SafeLifeError

_LEAST_AHEAD = 16


class SafeLifeVectorEnv(adapting.Restorable, VectorEnv):
    """`threads` share each step. `workers` processes generate levels; with 0, a thread does."""

    metadata = adapting.new_metadata(autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        num_envs: int,
        levels: LevelsLike | Mix = "prune-still",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        workers: int = 0,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED:
            raise SafeLifeError("autoreset_mode is NextStep or SameStep")
        self.metadata = adapting.new_metadata(autoreset_mode=mode)
        self._same_step = mode == AutoresetMode.SAME_STEP
        self.num_envs = checked_count(num_envs, "num_envs", 1)
        self.render_mode = adapting.checked_render_mode(render_mode)
        self.episodes = Episodes(
            levels,
            adapting.with_time_limit(options, max_episode_steps),
            self.num_envs,
            ahead=max(_LEAST_AHEAD, self.num_envs),
            workers=checked_count(workers, "workers", 0),
            threads=checked_count(threads, "threads", 1),
        )
        self.single_action_space = adapting.action_space()
        self.single_observation_space = adapting.observation_space(self.episodes.view)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        """With one seed, the slots take their levels from one series. With a list, each starts as
        a single environment would with its seed.
        """
        adapting.refuse_reset_options(options := options or {}, known=("reset_mask", "level"))
        chosen = self._masked(options["reset_mask"]) if "reset_mask" in options else None
        out = self.episodes.reset(seed, chosen, options.get("level"))
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        return self.episodes.batch.typed(out)[:, 0], {}

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        episodes, batch = self.episodes, self.episodes.batch
        batch.actions[:, 0] = self._checked(actions)
        out, stopped = episodes.step()
        observations = batch.typed(out)[:, 0]
        terminated, truncated = np.zeros((2, self.num_envs), bool)
        rewards, infos = batch.rewards[:, 0].copy(), {}
        if stopped:
            halted = batch.states != RUNNING
            ended = np.flatnonzero(halted & ~episodes.due)
            terminated[ended], truncated[ended] = episodes.ending(ended)
            final = terminated | truncated
            infos = self._infos(ended[~final[ended]] if self._same_step else ended)
            if not self._same_step:
                halted &= ~final
                episodes.due |= final
            elif (last := np.flatnonzero(final)).size:
                kept = np.full(self.num_envs, None, object)
                for slot, observation in zip(last.tolist(), observations[last], strict=True):
                    kept[slot] = observation
                infos |= {
                    "final_obs": kept,
                    "_final_obs": final,
                    "final_info": self._infos(last),
                    "_final_info": final.copy(),
                }
            if (starting := np.flatnonzero(halted)).size:
                episodes.next_levels(starting, out)
        return observations, rewards, terminated, truncated, infos

    def _infos(self, chosen: np.ndarray) -> Info:
        """As Gymnasium lays them out: an array for each key, and a mask for each array."""
        infos: Info = {}
        episodes = self.episodes
        measured = (chosen % episodes.measure_every == 0) & episodes.measuring
        if (plain := chosen[~measured]).size:
            (mask := np.zeros(self.num_envs, bool))[plain] = True
            for name, values in episodes.batch.results(plain).as_json(measured=False).items():
                infos[name] = np.full(self.num_envs, None if name == "level" else 0, values.dtype)
                infos[name][plain], infos[f"_{name}"] = values, mask.copy()
        for slot in chosen[measured].tolist():
            infos = self._add_info(infos, episodes.figures(slot)[0], slot)
        return infos

    def render(self) -> Any:
        games = map(self.episodes.game, range(self.num_envs))
        return self.render_mode and tuple(adapting.rendered(g, self.render_mode) for g in games)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "episodes"):  # Gymnasium also closes what failed to be made
            self.episodes.close()

    def _masked(self, given: Any) -> np.ndarray:
        mask = np.asarray(given)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise SafeLifeError(f"reset_mask must be {self.num_envs} booleans, one an environment")
        return np.flatnonzero(mask)

    def _checked(self, given: Any) -> np.ndarray:
        actions = np.asarray(given)
        if actions.shape != (self.num_envs,):
            raise ActionError(f"actions must have shape ({self.num_envs},), not {actions.shape}")
        if actions.dtype.kind not in "iu":
            raise ActionError(f"actions must be whole numbers, not {actions.dtype.name}")
        for extreme in actions.min(), actions.max():
            if not 0 <= extreme < ACTION_COUNT:
                raise not_an_action(int(extreme))
        return actions
