"""The step kernel. Games, environments and searches all call it, each on its own buffers."""

from safelife.core.actions import (
    EXITED,
    PLACE,
    PLAYING,
    POINTS,
    REQUIRED,
    START_VALUE,
    STATUS,
    Agents,
    act,
    drop_lost_agents,
)
from safelife.core.arrays import Ints
from safelife.core.cells import EXIT, FROZEN, RED, Grid
from safelife.core.jit import inline, kernel
from safelife.core.life import SPARE, Physics, next_generation
from safelife.core.points import EXIT_POINTS, Table, board_value


@inline
def goal_draw(generation: int) -> int:
    """Negative draws are the goals' own, so that their spawners do not mirror the board's."""
    return -1 - generation


@inline
def update_exits(cells: Grid, agents: Agents, exits: Ints) -> None:
    """Let out the agents who have earned it, and light the exits if anyone has."""
    # Also where agents fell: one that was knocked out must not be left standing as an exit.
    for agent in agents:
        cells[agent[PLACE]] &= 0xFFFF ^ EXIT
    color = 0
    for agent in agents:
        if agent[STATUS] == PLAYING and max(0, agent[POINTS]) >= agent[REQUIRED]:
            cells[agent[PLACE]] |= EXIT
            color = RED
    for place in exits:
        cells[place] = FROZEN | EXIT | color


@kernel
def step(
    cells: Grid,
    goals: Grid,
    agents: Agents,
    actions: Ints,
    flat_tables: Table,
    exits: Ints,
    scratch: Grid,
    physics: Physics,
    generation: int,
    goals_evolve: bool,
) -> None:
    """Play one step in place on flattened grids. `generation` is the number of steps so far."""
    for who in range(len(agents)):
        act(cells, physics.columns, agents, who, actions[who])
    next_generation(cells, scratch, physics, generation)
    if goals_evolve:
        next_generation(goals, scratch, physics, goal_draw(generation))
    drop_lost_agents(cells, agents)
    for who in range(len(agents)):
        agent = agents[who]
        bonus = EXIT_POINTS if agent[STATUS] == EXITED else 0
        value = board_value(cells, goals, flat_tables[who], scratch[SPARE])
        agent[POINTS] = value - agent[START_VALUE] + bonus
    update_exits(cells, agents, exits)
