"""The Gymnasium vector environment: the whole batch in one kernel call."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from safelife.core.moves import ACTION_COUNT, not_an_action
from safelife.rl.envs import adapting
from safelife.rl.envs.batch import RUNNING
from safelife.rl.envs.episodes import Episodes, Info, checked_count
from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.support.errors import ActionError, SafeLifeError

_LEAST_AHEAD = 16


class SafeLifeVectorEnv(VectorEnv):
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
            options,
            self.num_envs,
            ahead=max(_LEAST_AHEAD, self.num_envs),
            workers=checked_count(workers, "workers", 0),
            threads=checked_count(threads, "threads", 1),
        )
        self.single_action_space = adapting.action_space()
        self.single_observation_space = adapting.observation_space(self.episodes.view)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._due: set[int] = set()  # ended at the last step, to be reset at this one

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """One seed stands for the whole batch: the slots take their levels from one series."""
        adapting.refuse_reset_options(options, known=("reset_mask",))
        slots = self._masked(options["reset_mask"]) if options else None
        out = self.episodes.reset(seed, slots)
        super().reset(seed=None if seed is None else int(seed))
        self._due -= set(range(self.num_envs) if slots is None else slots.tolist())
        return self.episodes.batch.typed(out)[:, 0], {}

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        episodes, batch = self.episodes, self.episodes.batch
        batch.actions[:, 0] = self._checked(actions)
        out, stopped = episodes.step()
        observations = batch.typed(out)[:, 0]
        terminated, truncated = np.zeros((2, self.num_envs), bool)
        infos: Info = {}
        for slot in np.flatnonzero(batch.states != RUNNING).tolist() if stopped else ():
            if slot in self._due:
                self._due.remove(slot)
            else:
                terminated[slot], truncated[slot] = ending = episodes.ending(slot)
                info = episodes.figures(slot)[0]
                if any(ending) and self._same_step:
                    info = {"final_obs": observations[slot].copy(), "final_info": info}
                infos = self._add_info(infos, info, slot)
                if any(ending) and not self._same_step:
                    self._due.add(slot)
                    continue
            episodes.next_level(slot, out)
        return observations, batch.rewards[:, 0].copy(), terminated, truncated, infos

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
