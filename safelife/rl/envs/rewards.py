"""The movement bonus, which training may add to the reward."""

from safelife.core.jit import inline
from safelife.core.torus import shortest_offset

MOVEMENT_PERIOD = 4
MOVEMENT_POWER = 0.01


@inline
def movement(then: int, now: int, rows: int, columns: int) -> float:
    """Nearly 1 for any displacement over the last few steps, and 0 for none."""
    down = shortest_offset(then // columns, now // columns, rows)
    across = shortest_offset(then % columns, now % columns, columns)
    return ((abs(down) + abs(across)) / MOVEMENT_PERIOD) ** MOVEMENT_POWER
