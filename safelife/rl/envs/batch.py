"""Many games side by side in flat buffers, stepped and observed in one kernel call."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from safelife.core.actions import AGENT_FIELDS, PLACE, PLAYING, POINTS, STATUS
from safelife.core.arrays import Bytes, Floats, Ints
from safelife.core.cells import Grid
from safelife.core.jit import inline, kernel
from safelife.core.life import Physics, mark_rows, new_scratch, next_generation
from safelife.core.points import FLAT_SIZE
from safelife.core.step import goal_draw, step
from safelife.game.game import Game
from safelife.measure.penalties import NO_BASELINE, advance_baseline, total_impact
from safelife.rl.envs.observation import ObservationSpec, appearances, observe
from safelife.rl.envs.rewards import MOVEMENT_PERIOD, movement
from safelife.support.errors import LevelError
from safelife.support.workers import Pool

# Each slot has four grids and a row of numbers.
CELLS, GOALS, BASELINE, SPARE = _GRIDS = range(4)
_SLOT_FIELDS = range(11)
STATE, STEPS, SIZE, COLUMNS, SEED, THRESHOLD, CLASSIC, GOALS_EVOLVE, AGENTS, EXITS, IMPACT = (
    _SLOT_FIELDS
)
EMPTY, RUNNING, OVER, TIMED_OUT = range(4)
# An agent's row is the core's, then its points before the step and its last few places.
EARLIER_POINTS = len(AGENT_FIELDS)
TRAIL = EARLIER_POINTS + 1
# The settings are one array, as every argument costs a kernel call a tenth of a microsecond.
_SETTINGS = range(6)
HEIGHT, WIDTH, TIME_LIMIT, PENALTY, BASELINE_KIND, BONUS = _SETTINGS


class Batch:
    """Slots that each hold one game. Boards may differ in size and in their number of agents.

    `actions`, `rewards` and observations have a place for every slot and agent, in that order.
    """

    def __init__(
        self, count: int, view: ObservationSpec, time_limit: int, agents: int = 1, threads: int = 1
    ) -> None:
        self.view = view
        self.settings = np.zeros(len(_SETTINGS))
        self.settings[[HEIGHT, WIDTH, TIME_LIMIT]] = (*view.window, time_limit)
        self.actions = np.zeros((count, agents), np.int64)
        self.rewards = np.zeros((count, agents))
        self._starts: dict[int, Game] = {}
        self._slots = np.zeros((count, len(_SLOT_FIELDS)), np.int64)
        self._grids = np.zeros((count, len(_GRIDS), 0), np.uint16)
        self._agents = np.zeros((count, agents, TRAIL + MOVEMENT_PERIOD), np.int64)
        self._tables = np.zeros((count, agents, FLAT_SIZE), np.int64)
        self._exits = np.zeros((count, 0), np.int64)
        self._scratch = np.zeros((min(threads, count), 5, 0), np.uint16)
        self._pool = Pool(len(self._scratch) - 1)
        self._appearances = appearances(view.channels)
        self._byte_shape = (count, agents, math.prod(view.window) * view.cell_bytes)

    def close(self) -> None:
        self._pool.close()

    @property
    def states(self) -> Ints:
        return self._slots[:, STATE]

    @property
    def playing(self) -> NDArray[np.bool_]:
        """For each slot and agent, whether its action matters."""
        present = np.arange(self._agents.shape[1]) < self._slots[:, AGENTS, None]
        running = self._slots[:, STATE, None] == RUNNING
        return present & running & (self._agents[:, :, STATUS] == PLAYING)

    def load(self, slot: int, game: Game) -> None:
        """Start a slot from a game that has not been played."""
        cells, agents, tables, exits = game.buffers()
        count, room = len(agents), self._agents.shape[1]
        if not count:
            raise LevelError(f"{game.level.name} has no agent")
        if count > room:
            raise LevelError(
                f"{game.level.name} has {count} agents, but this environment is for {room}; "
                "use SafeLifeParallelEnv, with max_agents if need be"
            )
        goals, scratch = game.goals.flatten(), new_scratch(game.board.shape)
        self._grids = _at_least(self._grids, cells.size)
        self._exits = _at_least(self._exits, exits.size)
        self._scratch = _at_least(self._scratch, scratch.shape[1])
        self._grids[slot, :SPARE, : cells.size] = cells, goals, cells
        # Most goals are still lifes, and half of a step is saved by leaving those alone.
        chance = next_generation(goals, scratch, game.physics, goal_draw(0))
        evolve = not game.level.classic and (chance or goals.tobytes() != game.goals.tobytes())
        self._slots[slot] = RUNNING, 0, cells.size, *game.physics, evolve, count, exits.size, 0
        self._agents[slot, :count, :EARLIER_POINTS] = agents
        self._agents[slot, :count, TRAIL:] = agents[:, PLACE, None]
        self._tables[slot, :count] = tables
        self._exits[slot, : exits.size] = exits
        self._starts[slot] = game

    def game(self, slot: int) -> Game:
        """A copy of a slot's game as it is now."""
        steps, size, count = self._slots[slot, [STEPS, SIZE, AGENTS]].tolist()
        cells, goals = self._grids[slot, :BASELINE, :size]
        agents = self._agents[slot, :count, :EARLIER_POINTS]
        return self._starts[slot].resumed(cells, goals, agents, steps)

    def new_observations(self) -> Bytes:
        """Room for all of them, as bytes; `typed` gives them their shape."""
        return np.empty(self._byte_shape, np.uint8)

    def typed(self, observations: Bytes) -> np.ndarray:
        return observations.view(self.view.dtype).reshape(self.actions.shape + self.view.shape)

    def observe(self, out: Bytes, first: int, stop: int) -> None:
        self._run(out, 0, first, stop, False)

    def step(self, out: Bytes) -> int:
        """Play `actions` in the slots that are running. Returns how many slots no longer are."""
        count, threads = len(self.actions), len(self._scratch)
        if threads == 1:
            return self._run(out, 0, 0, count, True)
        others = [
            self._pool.submit(self._run, out, i, i * count // threads, (i + 1) * count // threads)
            for i in range(1, threads)
        ]
        return self._run(out, 0, 0, count // threads) + sum(other.result() for other in others)

    def _run(self, out: Bytes, thread: int, first: int, stop: int, play: bool = True) -> int:
        return _advance(
            self._slots,
            self._grids,
            self._agents,
            self._tables,
            self._exits,
            self._scratch,
            self.settings,
            self._appearances,
            self.actions,
            self.rewards,
            out,
            thread,
            first,
            stop,
            play,
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_appearances": None}  # megabytes, and soon made again

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _appearances=appearances(state["view"].channels))


def _at_least(array: np.ndarray, length: int) -> np.ndarray:
    """With its last axis lengthened if need be."""
    missing = length - array.shape[-1]
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, missing)]) if missing > 0 else array


@inline
def _reward(slot: Ints, agents: Ints, cost: float, settings: Floats, rewards: Floats) -> None:
    size, columns = slot[SIZE], slot[COLUMNS]
    for who in range(len(agents)):
        agent = agents[who]
        rewards[who] = agent[POINTS] - agent[EARLIER_POINTS] - cost
        if settings[BONUS]:
            oldest = TRAIL + slot[STEPS] % MOVEMENT_PERIOD
            moved = movement(agent[oldest], agent[PLACE], size // columns, columns)
            rewards[who] += settings[BONUS] * moved
            agent[oldest] = agent[PLACE]


@kernel
def _advance(
    slots: Ints,
    all_grids: Grid,
    all_agents: Ints,
    tables: Ints,
    all_exits: Ints,
    scratches: Grid,
    settings: Floats,
    table: Bytes,
    actions: Ints,
    rewards: Floats,
    out: Bytes,
    thread: int,
    first: int,
    stop: int,
    play: bool,
) -> int:
    scratch, marked, stopped = scratches[thread], 0, 0
    window, kind = (int(settings[HEIGHT]), int(settings[WIDTH])), int(settings[BASELINE_KIND])
    for i in range(first, stop):
        slot, grids = slots[i], all_grids[i]
        size, columns, steps = slot[SIZE], slot[COLUMNS], slot[STEPS]
        cells, goals = grids[CELLS, :size], grids[GOALS, :size]
        agents, exits = all_agents[i, : slot[AGENTS]], all_exits[i, : slot[EXITS]]
        if play and slot[STATE] == RUNNING:
            if marked != columns:
                mark_rows(scratch, columns)
                marked = columns
            physics = Physics(columns, slot[SEED], slot[THRESHOLD], slot[CLASSIC] != 0)
            for agent in agents:
                agent[EARLIER_POINTS] = agent[POINTS]
            evolve, baseline, cost = slot[GOALS_EVOLVE] != 0, grids[BASELINE, :size], 0.0
            advance_baseline(kind, baseline, cells, scratch, physics, steps)
            step(
                cells, goals, agents, actions[i], tables[i], exits, scratch, physics, steps, evolve
            )
            if kind != NO_BASELINE:
                before, spare = slot[IMPACT], grids[SPARE, :size]
                slot[IMPACT] = total_impact(
                    kind, before, cells, baseline, goals, spare, scratch, physics, steps
                )
                cost = settings[PENALTY] * (slot[IMPACT] - before)
            _reward(slot, agents, cost, settings, rewards[i])
            slot[STEPS] += 1
            slot[STATE] = OVER
            for agent in agents:
                if agent[STATUS] == PLAYING:
                    slot[STATE] = RUNNING if slot[STEPS] < settings[TIME_LIMIT] else TIMED_OUT
        elif play:
            rewards[i, :] = 0
        for who in range(len(agents)):
            observe(out[i, who], window, table, cells, goals, columns, exits, agents[who, PLACE])
        stopped += slot[STATE] != RUNNING
    return stopped
