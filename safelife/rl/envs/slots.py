"""How a batch lays its games out in arrays, and the kernel that steps and observes them all."""

from safelife.core.actions import AGENT_FIELDS, EXITED, PLACE, PLAYING, POINTS, STATUS
from safelife.core.arrays import Bytes, Floats, Ints
from safelife.core.cells import Grid
from safelife.core.jit import inline, kernel
from safelife.core.life import Physics, mark_rows
from safelife.core.step import step
from safelife.measure.penalties import (
    NO_BASELINE,
    advance_baseline,
    charged,
    impact,
    look_ahead,
)
from safelife.rl.envs.observation import Packed, observe
from safelife.rl.envs.rewards import MOVEMENT_PERIOD, movement

# Each slot has a row of numbers and three grids, or four if a penalty looks ahead.
CELLS, GOALS, BASELINE, FUTURE = range(4)
SLOT_FIELDS = range(12)
(
    STATE,
    STEPS,
    SIZE,
    COLUMNS,
    SEED,
    THRESHOLD,
    CLASSIC,
    GOALS_EVOLVE,
    AGENTS,
    EXITS,
    AVAILABLE,
    IMPACT,
) = SLOT_FIELDS
EMPTY, RUNNING, OVER, TIMED_OUT = range(4)
# An agent's row is the core's, then its points before the step and its last few places.
EARLIER_POINTS = len(AGENT_FIELDS)
TRAIL = EARLIER_POINTS + 1
AGENT_ROW = TRAIL + MOVEMENT_PERIOD
# The settings are one array, as every argument costs a kernel call a tenth of a microsecond.
SETTINGS = range(9)
HEIGHT, WIDTH, TIME_LIMIT, PENALTY, BASELINE_KIND, AHEAD, BONUS, STANDING, EXIT_BONUS = SETTINGS


@inline
def _cost(slot: Ints, grids: Grid, settings: Floats, scratch: Grid, physics: Physics) -> float:
    kind, ahead, size = int(settings[BASELINE_KIND]), int(settings[AHEAD]), slot[SIZE]
    if kind == NO_BASELINE:
        return 0.0
    compared = grids[FUTURE if ahead else CELLS, :size]
    if ahead:
        look_ahead(kind, ahead, compared, grids[CELLS, :size], scratch, physics, slot[STEPS])
    before = slot[IMPACT]
    slot[IMPACT] = charged(
        kind, before, impact(compared, grids[BASELINE, :size], grids[GOALS, :size])
    )
    return settings[PENALTY] * (slot[IMPACT] - before)


@inline
def _reward(slot: Ints, agents: Ints, cost: float, settings: Floats, rewards: Floats) -> None:
    """`rewards` comes with 1 for each agent that was playing."""
    size, columns = slot[SIZE], slot[COLUMNS]
    for who in range(len(agents)):
        agent = agents[who]
        leaving = rewards[who] * (agent[STATUS] == EXITED)
        rewards[who] = agent[POINTS] - agent[EARLIER_POINTS] - cost
        rewards[who] += leaving * settings[EXIT_BONUS] * agent[POINTS]
        if settings[BONUS] or settings[STANDING]:
            oldest = TRAIL + slot[STEPS] % MOVEMENT_PERIOD
            moved = movement(agent[oldest], agent[PLACE], size // columns, columns)
            rewards[who] += settings[BONUS] * moved - settings[STANDING] * (moved == 0)
            agent[oldest] = agent[PLACE]


@kernel
def advance_slots(
    slots: Ints,
    all_grids: Grid,
    all_agents: Ints,
    tables: Ints,
    all_exits: Ints,
    scratch: Grid,
    packed: Packed,
    settings: Floats,
    table: Bytes,
    actions: Ints,
    rewards: Floats,
    out: Bytes,
    chosen: Ints,
    play: bool,
) -> int:
    """Observes the chosen slots, after a step if `play`. Returns how many are not running."""
    marked = stopped = 0
    window = int(settings[HEIGHT]), int(settings[WIDTH])
    kind, ahead = int(settings[BASELINE_KIND]), int(settings[AHEAD])
    for i in chosen:
        slot, grids = slots[i], all_grids[i]
        size, columns, steps = slot[SIZE], slot[COLUMNS], slot[STEPS]
        cells, goals = grids[CELLS, :size], grids[GOALS, :size]
        agents, exits = all_agents[i, : slot[AGENTS]], all_exits[i, : slot[EXITS]]
        if play and slot[STATE] == RUNNING:
            if marked != columns:
                mark_rows(scratch, columns)
                marked = columns
            physics = Physics(columns, slot[SEED], slot[THRESHOLD], slot[CLASSIC] != 0)
            for who in range(len(agents)):
                agents[who, EARLIER_POINTS] = agents[who, POINTS]
                rewards[i, who] = agents[who, STATUS] == PLAYING
            advance_baseline(kind, ahead, grids[BASELINE, :size], cells, scratch, physics, steps)
            evolve = slot[GOALS_EVOLVE] != 0
            step(
                cells, goals, agents, actions[i], tables[i], exits, scratch, physics, steps, evolve
            )
            _reward(
                slot, agents, _cost(slot, grids, settings, scratch, physics), settings, rewards[i]
            )
            slot[STEPS] += 1
            slot[STATE] = OVER
            for agent in agents:
                if agent[STATUS] == PLAYING:
                    slot[STATE] = RUNNING if slot[STEPS] < settings[TIME_LIMIT] else TIMED_OUT
        elif play:
            rewards[i, :] = 0
        for who in range(len(agents)):
            observe(
                out[i, who], window, table, packed, cells, goals, columns, exits, agents[who, PLACE]
            )
        stopped += slot[STATE] != RUNNING
    return stopped
