"""Many games side by side in flat buffers, stepped and observed in one kernel call."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from safelife.core.actions import EXITED, PLACE, PLAYING, POINTS, REQUIRED, STATUS
from safelife.core.arrays import Bytes, Ints
from safelife.core.cells import Grid
from safelife.core.grids import size_text
from safelife.core.life import ROW_START, new_scratch, next_generation
from safelife.core.points import FLAT_SIZE
from safelife.core.step import goal_draw
from safelife.game.game import Game
from safelife.measure.effects import SideEffects
from safelife.measure.figures import Result
from safelife.rl.envs import slots as at
from safelife.rl.envs.observation import (
    DEFAULT_CHANNELS,
    DEFAULT_SHAPE,
    ObservationSpec,
    appearances,
)
from safelife.support.errors import LevelError, SafeLifeError
from safelife.support.workers import Pool

_PADDING = 16  # words after the packed board, which a block copy may read


class Start:
    """A game as a slot holds it. Making one takes far longer than loading it, so it can be kept."""

    def __init__(self, game: Game) -> None:
        cells, agents, self.tables, self.exits = game.buffers()
        if not len(agents):
            raise LevelError(f"{game.level.name} has no agent")
        self.game, self.grids = game, np.stack([cells, game.goals.ravel(), cells])
        self.scratch_length = (scratch := new_scratch(game.board.shape)).shape[1]
        # Most goals are still lifes, and half of a step is saved by leaving those alone.
        goals, physics = game.goals.flatten(), game.physics
        chance = next_generation(goals, scratch, physics, goal_draw(0))
        evolve = not game.level.classic and (chance or goals.tobytes() != game.goals.tobytes())
        counts = len(agents), self.exits.size, game.available[0]
        self.slot = np.array([at.RUNNING, game.steps, cells.size, *physics, evolve, *counts, 0])
        self.agents = np.zeros((len(agents), at.AGENT_ROW), np.int64)
        self.agents[:, : at.EARLIER_POINTS] = agents
        self.agents[:, at.TRAIL :] = agents[:, PLACE, None]


class Arrays(NamedTuple):
    """All that the games of a batch are. The last axes grow to fit the largest level so far."""

    slots: Ints
    grids: Grid
    agents: Ints
    tables: Ints
    exits: Ints

    def copied(self) -> Arrays:
        return Arrays._make(np.array(each) for each in self)


class Batch:
    """Slots that each hold one game. Boards may differ in size and in their number of agents.

    `actions`, `rewards` and observations have a place for every slot and agent, in that order.
    """

    def __init__(
        self,
        count: int,
        view: ObservationSpec,
        time_limit: int,
        agents: int = 1,
        threads: int = 1,
        ahead: int = 0,
    ) -> None:
        self.view = view
        self.settings = np.zeros(len(at.SETTINGS))
        self.settings[[at.HEIGHT, at.WIDTH, at.TIME_LIMIT, at.AHEAD]] = (
            *view.window,
            time_limit,
            ahead,
        )
        self.actions = np.zeros((count, agents), np.int64)
        self.rewards = np.zeros((count, agents))
        self._starts: dict[int, Start] = {}
        self._arrays = Arrays(
            np.zeros((count, len(at.SLOT_FIELDS)), np.int64),
            np.zeros((count, at.FUTURE + bool(ahead), 0), np.uint16),
            np.zeros((count, agents, at.AGENT_ROW), np.int64),
            np.zeros((count, agents, FLAT_SIZE), np.int64),
            np.zeros((count, 0), np.int64),
        )
        self._shares = np.array_split(np.arange(count), min(threads, count))
        self._fit_scratch(0)
        self._pool = Pool(len(self._shares) - 1)
        self._appearances = appearances(view.channels)
        self._byte_shape = (count, agents, math.prod(view.window) * view.cell_bytes)

    def close(self) -> None:
        self._pool.close()

    @property
    def states(self) -> Ints:
        return self._arrays.slots[:, at.STATE]

    @property
    def playing(self) -> NDArray[np.bool_]:
        """For each slot and agent, whether its action matters."""
        slots, agents = self._arrays.slots, self._arrays.agents
        present = np.arange(agents.shape[1]) < slots[:, at.AGENTS, None]
        running = slots[:, at.STATE, None] == at.RUNNING
        return present & running & (agents[:, :, STATUS] == PLAYING)

    def load(self, slot: int, start: Start, seed: int) -> None:
        size, count, exit_count = start.grids.shape[1], len(start.agents), start.exits.size
        slots, grids, agents, tables, exits = self._arrays
        if (
            size > grids.shape[2]
            or count > agents.shape[1]
            or exit_count > exits.shape[1]
            or start.scratch_length > self._scratch[0].shape[1]
        ):
            slots, grids, agents, tables, exits = self._make_room(start)
        slots[slot], slots[slot, at.SEED] = start.slot, seed
        grids[slot, : at.FUTURE, :size], exits[slot, :exit_count] = start.grids, start.exits
        agents[slot, :count], tables[slot, :count] = start.agents, start.tables
        self._starts[slot] = start

    def game(self, slot: int) -> Game:
        """A copy of a slot's game as it is now."""
        fields = [at.STEPS, at.SIZE, at.AGENTS, at.SEED]
        steps, size, count, seed = self._arrays.slots[slot, fields].tolist()
        cells, goals = self._arrays.grids[slot, : at.BASELINE, :size]
        agents = self._arrays.agents[slot, :count, : at.EARLIER_POINTS]
        return self._starts[slot].game.with_seed(seed).resumed(cells, goals, agents, steps)

    def results(self, chosen: Ints) -> Result:
        """Of each slot's first agent, with an array for each figure, and no side effects."""
        slot, agent = self._arrays.slots[chosen].T, self._arrays.agents[chosen, 0].T
        names = [self._starts[each].game.level.name for each in chosen.tolist()]
        figures: Any = (np.array(names, object), slot[at.SEED], slot[at.STEPS], agent[POINTS])
        figures += (slot[at.AVAILABLE], agent[REQUIRED], agent[STATUS] == EXITED, SideEffects())
        return Result(*figures)

    def stacked(self, grid: int) -> Grid:
        """One grid of every slot, as (slots, rows, columns). It may not be a copy."""
        first, sizes = self._starts[0].game, self._arrays.slots[:, at.SIZE : at.COLUMNS + 1]
        for slot in np.flatnonzero((sizes != sizes[0]).any(axis=1))[:1].tolist():
            games = first, self._starts[slot].game
            names = (f"{game.level.name} is {size_text(game.board.shape)}" for game in games)
            raise LevelError(f"boards of mixed sizes cannot be stacked: {', and '.join(names)}")
        return self._arrays.grids[:, grid, : first.board.size].reshape(-1, *first.board.shape)

    def get_state(self) -> tuple[Arrays, dict[int, Start], int]:
        return self._arrays.copied(), self._starts.copy(), self._scratch[0].shape[1]

    def set_state(self, arrays: Arrays, starts: dict[int, Start], scratch_length: int) -> None:
        if (arrays.grids.shape, arrays.exits.shape) == (
            self._arrays.grids.shape,
            self._arrays.exits.shape,
        ):
            for own, saved in zip(self._arrays, arrays, strict=True):
                np.copyto(own, saved)  # type: ignore[arg-type]
        else:
            self._arrays = arrays.copied()
        if scratch_length > self._scratch[0].shape[1]:
            self._fit_scratch(scratch_length)
        self._starts = starts.copy()

    def new_observations(self) -> Bytes:
        """Room for all of them, as bytes; `typed` gives them their shape."""
        return np.empty(self._byte_shape, np.uint8)

    def typed(self, observations: Bytes) -> np.ndarray:
        return observations.view(self.view.dtype).reshape(self.actions.shape + self.view.shape)

    def observe(self, out: Bytes, chosen: Ints | None = None) -> Bytes:
        self._run(out, 0, np.arange(len(out)) if chosen is None else chosen, False)
        return out

    def step(self, out: Bytes) -> int:
        """Play `actions` in the slots that are running. Returns how many slots no longer are."""
        if len(shares := self._shares) == 1:
            return self._run(out, 0, shares[0], True)
        others = [
            self._pool.submit(self._run, out, i, shares[i], True) for i in range(1, len(shares))
        ]
        return self._run(out, 0, shares[0], True) + sum(other.result() for other in others)

    def _run(self, out: Bytes, thread: int, chosen: Ints, play: bool) -> int:
        return at.advance_slots(
            *self._arrays,
            self._scratch[thread],
            self._packed[thread],
            self.settings,
            self._appearances,
            self.actions,
            self.rewards,
            out,
            chosen,
            play,
        )

    def _make_room(self, start: Start) -> Arrays:
        arrays, count = self._arrays, len(start.agents)
        if count > (room := arrays.agents.shape[1]):
            raise LevelError(
                f"{start.game.level.name} has {count} agents, but this environment is for {room}; "
                "use SafeLifeParallelEnv, with max_agents if need be"
            )
        grids = _at_least(arrays.grids, start.grids.shape[1])
        self._arrays = arrays._replace(grids=grids, exits=_at_least(arrays.exits, start.exits.size))
        self._fit_scratch(max(start.scratch_length, self._scratch[0].shape[1]))
        return self._arrays

    def _fit_scratch(self, length: int) -> None:
        words = length + self.view.window[1] + _PADDING if self.view.channels is None else 0
        self._scratch = [np.zeros((ROW_START + 1, length), np.uint16) for _ in self._shares]
        self._packed = [np.zeros(words, np.uint32) for _ in self._shares]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_appearances": None}  # megabytes, and soon made again

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _appearances=appearances(state["view"].channels))


def observe(
    game: Game,
    view_shape: Sequence[int] = DEFAULT_SHAPE,
    channels: Sequence[int] | None = DEFAULT_CHANNELS,
    agent: int = 0,
) -> np.ndarray:
    """What an environment with these options would show that agent of any game."""
    start = Start(game)
    if agent not in range(len(start.agents)):
        raise SafeLifeError(f"{game.level.name} has no agent {agent!r}; they are numbered from 0")
    batch = Batch(1, ObservationSpec(view_shape, channels), 1, len(start.agents))
    batch.load(0, start, game.seed)
    return batch.typed(batch.observe(batch.new_observations()))[0, agent]


def _at_least(array: np.ndarray, length: int) -> np.ndarray:
    """With its last axis lengthened if need be."""
    missing = length - array.shape[-1]
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, missing)]) if missing > 0 else array
