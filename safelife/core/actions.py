"""What an agent's action does to the board."""

import numpy as np
from numpy.typing import NDArray

from safelife.core.cells import (
    AGENT,
    COLOR_MASK,
    DESTRUCTIBLE,
    EXIT,
    FACING_MASK,
    FACING_SHIFT,
    FROZEN,
    LIFE,
    PULLABLE,
    PUSHABLE,
    Grid,
)
from safelife.core.jit import inline, kernel
from safelife.core.moves import MOVE, TOGGLE, WAIT
from safelife.core.torus import OFFSETS, neighbor

# One row per agent. PLACE is a flat index, the last one held once the agent is off the board.
Agents = NDArray[np.int64]
PLACE, STATUS, POINTS, START_VALUE, REQUIRED = AGENT_FIELDS = range(5)
PLAYING, EXITED, LOST = range(3)


@inline
def _carry(cells: Grid, agents: Agents, source: int, target: int, status: int) -> None:
    """Empty `source` into `target`, or off the board unless `status` is PLAYING."""
    if cells[source] & AGENT:
        for agent in agents:
            if agent[STATUS] == PLAYING and agent[PLACE] == source:
                agent[PLACE], agent[STATUS] = target, status
    if status == PLAYING:
        cells[target] = cells[source]
    cells[source] = 0


@inline
def _push(cells: Grid, agents: Agents, front: int, beyond: int) -> bool:
    if cells[beyond] != 0 and not cells[beyond] & EXIT:
        return False
    _carry(cells, agents, front, beyond, PLAYING if cells[beyond] == 0 else LOST)
    return True


@inline
def drop_lost_agents(cells: Grid, agents: Agents) -> None:
    """Take out of the game any agent whose cell is no longer an agent."""
    for agent in agents:
        if agent[STATUS] == PLAYING and not cells[agent[PLACE]] & AGENT:
            agent[STATUS] = LOST


@kernel
def act(cells: Grid, columns: int, agents: Agents, who: int, action: int) -> None:
    """Carry out one agent's action on a flattened board."""
    if action == WAIT or agents[who, STATUS] != PLAYING:
        return
    direction = (action - MOVE) % 4
    down, right = OFFSETS[direction]
    here = agents[who, PLACE]
    front = neighbor(here, down, right, columns, cells.size)
    beyond = neighbor(front, down, right, columns, cells.size)
    behind = neighbor(here, -down, -right, columns, cells.size)
    cells[here] = cells[here] & ~FACING_MASK | direction << FACING_SHIFT
    me, ahead = cells[here], cells[front]
    pushing = ahead & PUSHABLE != 0 and not me & PUSHABLE

    if action >= TOGGLE:
        if ahead == 0:
            cells[front] = LIFE | me & COLOR_MASK
        elif ahead & DESTRUCTIBLE:
            cells[front] = ahead & ~(AGENT | DESTRUCTIBLE) | FROZEN if ahead & AGENT else 0
            drop_lost_agents(cells, agents)
        elif pushing:
            _push(cells, agents, front, beyond)
        return

    if _push(cells, agents, front, beyond) if pushing else ahead == 0:
        status = PLAYING
    elif not pushing and ahead & (EXIT | AGENT) == EXIT and me & EXIT:
        status = EXITED
    else:
        return
    _carry(cells, agents, here, front, status)
    if cells[behind] & PULLABLE and not me & PULLABLE:
        _carry(cells, agents, behind, here, PLAYING)
