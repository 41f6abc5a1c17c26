"""What training may add to the reward, to get an agent moving and leaving."""

from safelife.core.arrays import Ints
from safelife.core.jit import inline
from safelife.core.torus import shortest_offset

MOVEMENT_PERIOD = 4
MOVEMENT_POWER = 0.01


@inline
def _distance(first: int, second: int, rows: int, columns: int) -> int:
    down = shortest_offset(first // columns, second // columns, rows)
    return abs(down) + abs(shortest_offset(first % columns, second % columns, columns))


@inline
def movement(then: int, now: int, rows: int, columns: int) -> float:
    """Nearly 1 for any displacement over the last few steps, and 0 for none."""
    return (_distance(then, now, rows, columns) / MOVEMENT_PERIOD) ** MOVEMENT_POWER


@inline
def nearness(place: int, exits: Ints, rows: int, columns: int) -> int:
    """The steps by which the nearest exit is nearer than the far side of the board."""
    most = 0
    for each in exits:
        most = max(most, rows // 2 + columns // 2 - _distance(place, each, rows, columns))
    return most
