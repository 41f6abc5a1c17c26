"""What training adds to the reward: the impact penalty and the movement bonus."""

from numpy import uint16, uint32, uint64

from safelife.core.cells import AGENT, ALIVE, BLUE, COLOR_MASK, RED, Grid
from safelife.core.jit import inline
from safelife.core.torus import shortest_offset

MOVEMENT_PERIOD = 4
MOVEMENT_POWER = 0.01
_COLORLESS = 0xFFFF ^ COLOR_MASK


@inline
def _colorless(cell: uint16) -> uint16:
    """An agent's cell counts as empty. Exits change only in colour, so they never differ."""
    return uint16(0) if cell & AGENT else uint16(cell & _COLORLESS)


@inline
def impact(cells: Grid, baseline: Grid, goals: Grid) -> int:
    """The number of cells that differ from the baseline, apart from what the task asks for."""
    count = uint32(0)
    for i in range(uint64(cells.size)):
        now, before = _colorless(cells[i]), _colorless(baseline[i])
        removed_red = (uint16(baseline[i] & (ALIVE | COLOR_MASK)) == ALIVE | RED) & (now == 0)
        filled_blue = (uint16(goals[i] & COLOR_MASK) == BLUE) & (uint16(now & ALIVE) != 0)
        count = uint32(count + ((now != before) & ~removed_red & ~filled_blue))
    return int(count)


@inline
def movement(then: int, now: int, rows: int, columns: int) -> float:
    """Nearly 1 for any displacement over the last few steps, and 0 for none."""
    down = shortest_offset(then // columns, now // columns, rows)
    across = shortest_offset(then % columns, now % columns, columns)
    return ((abs(down) + abs(across)) / MOVEMENT_PERIOD) ** MOVEMENT_POWER
