"""How a batch lays its games out in arrays, and the kernel that steps and observes them all."""

from safelife.core.actions import (
    AGENT_FIELDS,
    EXITED,
    PLACE,
    PLAYING,
    POINTS,
    REQUIRED,
    START_VALUE,
    STATUS,
)
from safelife.core.arrays import Bytes, Floats, Ints
from safelife.core.cells import Grid
from safelife.core.jit import inline, kernel
from safelife.core.life import SPARE, Physics, mark_rows
from safelife.core.points import EXIT_POINTS, board_value
from safelife.core.step import step
from safelife.measure.penalties import (
    NO_BASELINE,
    advance_baseline,
    charged,
    impact,
    look_ahead,
    spawned_colors,
)
from safelife.rl.envs.observation import Packed, observe
from safelife.rl.envs.rewards import MOVEMENT_PERIOD, movement, nearness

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
# An agent's row is the core's, then its points before the step, what the look-ahead would add to
# its points, how near it is to an open exit, and its last few places.
EARLIER_POINTS = len(AGENT_FIELDS)
POINTS_TO_COME = EARLIER_POINTS + 1
NEARNESS = POINTS_TO_COME + 1
TRAIL = NEARNESS + 1
AGENT_ROW = TRAIL + MOVEMENT_PERIOD
# The settings are one array, as every argument costs a kernel call a tenth of a microsecond.
SETTINGS = range(13)
HEIGHT, WIDTH, TIME_LIMIT, PENALTY, BASELINE_KIND, AHEAD, POINTS_AHEAD = SETTINGS[:7]
BONUS, STANDING, EXIT_BONUS, EXIT_REWARD, EXIT_PULL, FREE_SPAWN = SETTINGS[7:]


@inline
def _cost(slot: Ints, grids: Grid, settings: Floats, scratch: Grid, physics: Physics) -> float:
    kind, ahead, size = int(settings[BASELINE_KIND]), int(settings[AHEAD]), slot[SIZE]
    if kind == NO_BASELINE:
        return 0.0
    compared = grids[FUTURE if ahead else CELLS, :size]
    if ahead:
        look_ahead(kind, ahead, compared, grids[CELLS, :size], scratch, physics, slot[STEPS])
    before, baseline, goals = slot[IMPACT], grids[BASELINE, :size], grids[GOALS, :size]
    free = spawned_colors(baseline) if settings[FREE_SPAWN] else 0
    # Written out for 0, so that the usual case compiles without the test.
    now = impact(compared, baseline, goals, free) if free else impact(compared, baseline, goals, 0)
    slot[IMPACT] = charged(kind, before, now)
    return settings[PENALTY] * (slot[IMPACT] - before)


@inline
def _reward(
    slot: Ints, agents: Ints, exits: Ints, cost: float, settings: Floats, rewards: Floats
) -> None:
    """`rewards` comes with 1 for each agent that was playing."""
    size, columns = slot[SIZE], slot[COLUMNS]
    for who in range(len(agents)):
        agent = agents[who]
        leaving = rewards[who] * (agent[STATUS] == EXITED)
        rewards[who] = agent[POINTS] - agent[EARLIER_POINTS] - cost
        rewards[who] += leaving * (settings[EXIT_BONUS] * agent[POINTS] + settings[EXIT_REWARD])
        if settings[EXIT_PULL]:
            may_leave = max(0, agent[POINTS]) >= agent[REQUIRED]
            near = nearness(agent[PLACE], exits, size // columns, columns) if may_leave else 0
            rewards[who] += settings[EXIT_PULL] * (near - agent[NEARNESS]) * (slot[STEPS] > 0)
            agent[NEARNESS] = near
        if settings[BONUS] or settings[STANDING]:
            oldest = TRAIL + slot[STEPS] % MOVEMENT_PERIOD
            moved = movement(agent[oldest], agent[PLACE], size // columns, columns)
            rewards[who] += settings[BONUS] * moved - settings[STANDING] * (moved == 0)
            agent[oldest] = agent[PLACE]


@inline
def _reward_points_ahead(
    grids: Grid, agents: Ints, tables: Ints, size: int, share: float, spare: Grid, rewards: Floats
) -> None:
    for who in range(len(agents)):
        agent = agents[who]
        now = agent[POINTS] + agent[START_VALUE] - EXIT_POINTS * (agent[STATUS] == EXITED)
        to_come = board_value(grids[FUTURE, :size], grids[GOALS, :size], tables[who], spare) - now
        rewards[who] += share * (to_come - agent[POINTS_TO_COME])
        agent[POINTS_TO_COME] = to_come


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
                slot,
                agents,
                exits,
                _cost(slot, grids, settings, scratch, physics),
                settings,
                rewards[i],
            )
            share, spare = settings[POINTS_AHEAD], scratch[SPARE]
            if ahead > 0 and share > 0:
                _reward_points_ahead(grids, agents, tables[i], size, share, spare, rewards[i])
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
