"""Episodes, one after another in each slot of a batch. The environments are thin layers on this."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import gymnasium
import numpy as np

from safelife.core.claims import checked_choice
from safelife.core.grids import checked_number
from safelife.game.game import Game
from safelife.measure.effects import SideEffects
from safelife.measure.figures import BENCHMARK_STEPS
from safelife.measure.penalties import BASELINES
from safelife.rl.envs import batch as batches
from safelife.rl.envs.feed import Feed, LevelsLike, Mix
from safelife.rl.envs.observation import DEFAULT_CHANNELS, DEFAULT_SHAPE, ObservationSpec
from safelife.rl.envs.schedules import Schedule, value_at
from safelife.support.errors import SafeLifeError
from safelife.support.text import suggestion

Info = dict[str, Any]


class ResetNeeded(SafeLifeError, gymnasium.error.ResetNeeded):
    pass


@dataclass(frozen=True)
class Options:
    """What every environment takes, as keywords. See docs/agents.md."""

    view_shape: Sequence[int] = DEFAULT_SHAPE
    channels: Sequence[int] | None = DEFAULT_CHANNELS
    time_limit: int = BENCHMARK_STEPS
    side_effects: bool = True
    shuffle: bool | None = None
    penalty: Schedule = 0.0
    baseline: str = "start"
    movement_bonus: float = 0.0
    continuing: bool = False
    min_performance: Schedule | None = None

    @classmethod
    def checked(cls, given: dict[str, Any]) -> "Options":
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise SafeLifeError(f"there is no option '{name}'.{suggestion(name, names)}")
        options = cls(**given)
        checked_count(options.time_limit, "time_limit", 1)
        checked_number(options.movement_bonus, "movement_bonus", -1e6, 1e6)
        for name in given.keys() & {"side_effects", "shuffle", "continuing"}:
            if given[name] not in (True, False, None):
                raise SafeLifeError(f"{name} is True or False, not {given[name]!r}")
        checked_choice(options.baseline, tuple(BASELINES), "baseline")
        return options


def checked_count(value: int, what: str, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise SafeLifeError(f"{what} must be a whole number from {least} up, not {value!r}")
    return int(value)


class Episodes:
    """`agents` is the most that a level may have; with None, the levels are asked."""

    def __init__(
        self,
        levels: LevelsLike | Mix,
        options: dict[str, Any],
        count: int = 1,
        agents: int | None = 1,
        *,
        ahead: int = 0,
        workers: int = 0,
        threads: int = 1,
    ) -> None:
        self.options = chosen = Options.checked(options)
        self.view = ObservationSpec(chosen.view_shape, chosen.channels)
        self.feed = Feed(levels, chosen.shuffle, ahead, workers)
        agents = agents or max(1, self.feed.most_agents())
        self.batch = batches.Batch(count, self.view, chosen.time_limit, agents, threads)
        self.total_steps = 0  # the schedules' clock
        self.ready = self._seeded = False
        self._count, self._scheduled = count, callable(chosen.penalty)
        settings = self.batch.settings
        settings[batches.BONUS] = chosen.movement_bonus
        settings[batches.PENALTY] = value_at(chosen.penalty, 0, "penalty")
        if self._scheduled or chosen.penalty:
            settings[batches.BASELINE_KIND] = BASELINES[chosen.baseline]

    def reset(self, seed: int | None, slots: np.ndarray | None = None) -> np.ndarray:
        """With a seed the series of levels starts again; without, it goes on.

        `slots` picks those to reset, if not all.
        """
        if slots is not None and not self.ready:
            raise ResetNeeded("reset all the environments before resetting some")
        if seed is not None or not self._seeded:
            self.feed.restart(seed)
            self._seeded = True
        out = self.batch.new_observations()
        if slots is not None:
            self.batch.observe(out, 0, self._count)
        for slot in range(self._count) if slots is None else slots.tolist():
            self.next_level(slot, out)
        return out

    def close(self) -> None:
        self.feed.close()
        self.batch.close()

    def step(self) -> tuple[np.ndarray, int]:
        """Play the batch's actions. Gives the observations as bytes, and how many slots stopped."""
        if not self.ready:
            raise ResetNeeded("call reset() before step(), and again when an episode has ended")
        if self._scheduled:
            penalty = value_at(self.options.penalty, self.total_steps, "penalty")
            self.batch.settings[batches.PENALTY] = penalty
        self.total_steps += self._count
        out = self.batch.new_observations()
        return out, self.batch.step(out)

    def next_level(self, slot: int, out: np.ndarray) -> None:
        self.ready = False  # stays so if the level is refused
        level, seed = self.feed.take(self.total_steps)
        if self.options.min_performance is not None:
            share = value_at(self.options.min_performance, self.total_steps, "min_performance")
            level = replace(level, min_performance=share)
        self.batch.load(slot, Game(level, seed))
        self.batch.observe(out, slot, slot + 1)
        self.ready = True

    def ending(self, slot: int) -> tuple[bool, bool]:
        """For a slot that has stopped: terminated and truncated. A continuing one is neither."""
        truncated = bool(self.batch.states[slot] == batches.TIMED_OUT)
        return not truncated and not self.options.continuing, truncated

    def figures(self, slot: int) -> list[Info]:
        """Each agent's result so far."""
        game, measured = self.batch.game(slot), self.options.side_effects
        return [
            result.as_json(measured) for result in game.results(None if measured else SideEffects())
        ]

    def game(self, slot: int) -> Game:
        if not self._seeded:
            raise ResetNeeded("call reset() first")
        return self.batch.game(slot)
