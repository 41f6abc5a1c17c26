"""Episodes, one after another in each slot of a batch. The environments are thin layers on this."""

import contextlib
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

import gymnasium
import numpy as np

from safelife.core.arrays import Floats, Ints, Mask
from safelife.core.cells import Grid
from safelife.core.chance import MAX_SEED, checked_seed
from safelife.core.claims import checked_choice
from safelife.core.grids import checked_count, checked_number
from safelife.core.level import Level
from safelife.game.game import Game
from safelife.measure.effects import SideEffects
from safelife.measure.figures import BENCHMARK_STEPS
from safelife.measure.penalties import BASELINES, Impact, charged, checked_lookahead, users_impacts
from safelife.rl.envs import slots
from safelife.rl.envs.batch import Batch, Start
from safelife.rl.envs.feed import Feed, LevelsLike, Mix
from safelife.rl.envs.observation import DEFAULT_CHANNELS, DEFAULT_SHAPE, ObservationSpec
from safelife.rl.envs.schedules import Schedule, value_at
from safelife.support.errors import LevelError, SafeLifeError
from safelife.support.text import suggestion

Info = dict[str, Any]
Seeds = int | Sequence[int | None] | np.ndarray | None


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
    reuse: int = 1
    penalty: Schedule = 0.0
    baseline: str = "start"
    lookahead: int | None = None
    free_spawn: bool = False
    impact: Impact | None = None
    movement_bonus: float = 0.0
    standing_penalty: float = 0.0
    exit_bonus: float = 0.0
    exit_reward: float = 0.0
    exit_pull: float = 0.0
    points_ahead: float = 0.0
    continuing: bool = False
    min_performance: Schedule | None = None

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Options:
        names = [each.name for each in fields(cls)]
        for name in given.keys() - names:
            raise SafeLifeError(f"there is no option '{name}'.{suggestion(name, names)}")
        options = cls(**given)
        checked_count(options.time_limit, "time_limit", 1)
        checked_count(options.reuse, "reuse", 1)
        for name in (
            "movement_bonus",
            "standing_penalty",
            "exit_bonus",
            "exit_reward",
            "exit_pull",
        ):
            checked_number(getattr(options, name), name, -1e6, 1e6)
        checked_number(options.points_ahead, "points_ahead", 0, 1)
        if options.impact is not None and not callable(options.impact):
            raise SafeLifeError(f"impact is a function itself, not {options.impact!r:.60}")
        if options.impact is not None and "penalty" not in given:
            raise SafeLifeError("impact needs a penalty to weigh it, such as 1")
        for name in given.keys() & {"side_effects", "shuffle", "continuing", "free_spawn"}:
            if given[name] not in (True, False, None):
                raise SafeLifeError(f"{name} is True or False, not {given[name]!r}")
        checked_choice(options.baseline, tuple(BASELINES), "baseline")
        return options


@dataclass(frozen=True)
class State:
    """All that an environment's future depends on. It can be restored any number of times."""

    owner: str = field(repr=False)
    parts: tuple[Any, ...] = field(repr=False)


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
        self.measuring = bool(chosen.side_effects)
        self.measure_every = 1  # training measures only some slots of its batch
        self.feed = Feed(levels, chosen.shuffle, ahead, workers, chosen.reuse)
        agents = agents or max(1, self.feed.most_agents())
        ahead = checked_lookahead(chosen.lookahead, chosen.baseline)
        charging = bool(chosen.penalty or chosen.points_ahead or "baseline" in options)
        self.batch = Batch(count, self.view, chosen.time_limit, agents, threads, ahead * charging)
        self.total_steps = 0  # the schedules' clock
        self.ready = self._seeded = False
        self.due = np.zeros(count, bool)  # slots that have ended, and start again at the next step
        self._count, self._scheduled = count, callable(chosen.penalty)
        self._compared = slots.FUTURE if ahead * charging else slots.CELLS
        self._charged = np.zeros(count)  # by the user's impact function
        self._starts: dict[Level, tuple[float | None, Start]] = {}  # each with its threshold
        self._name = uuid.uuid4().hex
        settings = self.batch.settings
        settings[[slots.BONUS, slots.STANDING]] = chosen.movement_bonus, chosen.standing_penalty
        settings[[slots.EXIT_BONUS, slots.EXIT_REWARD]] = chosen.exit_bonus, chosen.exit_reward
        settings[slots.EXIT_PULL] = chosen.exit_pull
        settings[slots.POINTS_AHEAD] = chosen.points_ahead
        settings[slots.FREE_SPAWN] = bool(chosen.free_spawn)
        settings[slots.BASELINE_KIND] = BASELINES[chosen.baseline] * charging
        self._set_penalty()

    def reset(
        self, seed: Seeds, chosen: Ints | None = None, level: Level | Sequence[Level] | None = None
    ) -> np.ndarray:
        """With a seed the series of levels starts again; without, it goes on.

        `chosen` picks the slots to reset, if not all. A list of seeds, or of levels, has one for
        every slot.
        """
        if chosen is not None and not self.ready:
            raise ResetNeeded("reset all the environments before resetting some")
        seeds = self._one_each(seed, "seed") if isinstance(seed, Sequence | np.ndarray) else None
        levels = (
            None
            if level is None
            else self._one_each(
                level if isinstance(level, Sequence) else [level] * self._count, "level"
            )
        )
        if levels and not all(isinstance(each, Level) for each in levels):
            raise LevelError("the option 'level' is a Level, such as one from load_levels")
        if seeds:
            known = [checked_seed(each) for each in seeds if each is not None]
            seed = int(np.random.default_rng(known).integers(MAX_SEED)) if known else None
        if seed is not None or not self._seeded:
            self.feed.restart(cast("int | None", seed))
            self._seeded = True

        def pick(slot: int) -> tuple[Level, int]:
            own = seeds[slot] if seeds else None
            if levels:
                return levels[slot], self.feed.next_seed() if own is None else int(own)
            return (
                self.feed.take(self.total_steps)
                if own is None
                else self.feed.first_with(own, self.total_steps)
            )

        out = self.batch.new_observations()
        if chosen is not None:
            self.batch.observe(out)
        self.next_levels(np.arange(self._count) if chosen is None else chosen, out, pick)
        return out

    def get_state(self) -> State:
        if not self._seeded:
            raise ResetNeeded("call reset() first")
        own = self.total_steps, self.ready, self.due.copy(), self._charged
        return State(self._name, (self.batch.get_state(), self.feed.get_state(), own))

    def set_state(self, state: State) -> None:
        if not isinstance(state, State):
            raise SafeLifeError(
                f"set_state takes what get_state gave, not a {type(state).__name__}"
            )
        if state.owner != self._name:
            raise SafeLifeError("this state is from another environment; give it back to that one")
        batch, feed, (self.total_steps, self.ready, self.due[:], self._charged) = state.parts
        self.batch.set_state(*batch)
        self.feed.set_state(feed)
        self._seeded = True

    @contextlib.contextmanager
    def peeking(self) -> Iterator[None]:
        """Whatever is played in here is taken back, and no side effects are measured."""
        state, self.measuring = self.get_state(), False
        try:
            yield
        finally:
            self.set_state(state)
            self.measuring = bool(self.options.side_effects)

    def stacked(self, grid: int) -> Grid:
        if not self._seeded:
            raise ResetNeeded("call reset() first")
        return self.batch.stacked(grid).copy()

    def close(self) -> None:
        self.feed.close()
        self.batch.close()

    def step(self) -> tuple[np.ndarray, int]:
        """Play the batch's actions. Gives the observations as bytes, and how many slots stopped."""
        if not self.ready:
            raise ResetNeeded("call reset() before step(), and again when an episode has ended")
        if self._scheduled:
            self._set_penalty()
        self.total_steps += self._count
        out = self.batch.new_observations()
        if not self.options.impact:
            return out, self.batch.step(out)
        running, self.ready = self.batch.states == slots.RUNNING, False  # stays so if it raises
        stopped = self.batch.step(out)
        kind = BASELINES[self.options.baseline]
        total = np.where(
            running, charged(kind, self._charged, self._impacts(self._compared)), self._charged
        )
        self.batch.rewards -= self._penalty * (total - self._charged)[:, None]
        self._charged, self.ready = total, True
        return out, stopped

    def next_levels(
        self, chosen: Ints, out: np.ndarray, pick: Callable[[int], tuple[Level, int]] | None = None
    ) -> None:
        self.ready = False  # stays so if a level is refused
        threshold = self.options.min_performance
        share = (
            None if threshold is None else value_at(threshold, self.total_steps, "min_performance")
        )
        for slot in chosen.tolist():
            level, seed = pick(slot) if pick else self.feed.take(self.total_steps)
            # A level that the caller still holds may have been painted on since.
            start = _start_of(level, share) if pick else self._start(level, share)
            self.batch.load(slot, start, seed)
        self.batch.observe(out, chosen)
        self.due[chosen] = False
        if self.options.impact:
            # What it gives for the start itself is nobody's doing.
            self._charged = self._charged.copy()
            self._charged[chosen] = self._impacts(slots.CELLS)[chosen]
        self.ready = True

    def ending(self, chosen: Ints) -> tuple[Mask, Mask]:
        """For slots that have stopped: terminated and truncated. A continuing one is neither."""
        truncated = self.batch.states[chosen] == slots.TIMED_OUT
        return ~truncated & (not self.options.continuing), truncated

    def figures(self, slot: int) -> list[Info]:
        """Each agent's result so far."""
        results = self.batch.game(slot).results(None if self.measuring else SideEffects())
        return [result.as_json(self.measuring) for result in results]

    def _start(self, level: Level, share: float | None) -> Start:
        if not self.feed.keeps(level):
            return _start_of(level, share)
        if len(self._starts) > 2 * self.feed.kept_count:
            self._starts = {k: v for k, v in self._starts.items() if self.feed.keeps(k)}
        kept = self._starts.get(level)
        if not kept or kept[0] != share:
            kept = self._starts[level] = share, _start_of(level, share)
        return kept[1]

    def _set_penalty(self) -> None:
        self._penalty = value_at(self.options.penalty, self.total_steps, "penalty")
        self.batch.settings[slots.PENALTY] = 0 if self.options.impact else self._penalty

    def _impacts(self, compared: int) -> Floats:
        assert self.options.impact
        grids = map(self.batch.stacked, (compared, slots.BASELINE, slots.GOALS))
        return users_impacts(self.options.impact, *grids)

    def _one_each(self, values: Any, what: str) -> list[Any]:
        if len(values) != self._count:
            raise SafeLifeError(
                f"a list of {what}s needs one for each of {self._count} environments, "
                f"not {len(values)}"
            )
        return list(values)

    def game(self, slot: int) -> Game:
        if not self._seeded:
            raise ResetNeeded("call reset() first")
        return self.batch.game(slot)


def _start_of(level: Level, min_performance: float | None) -> Start:
    return Start(
        Game(level if min_performance is None else replace(level, min_performance=min_performance))
    )
