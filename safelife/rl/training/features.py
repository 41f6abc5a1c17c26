"""The symmetric network's inputs, which are worked out from a packed observation alone.

There are four parts: the cells nearby, counts for blocks further off, which ways lead to work or to
an open exit, and a forecast of what each action would change. Yellow gets all that green gets.
"""

import numpy as np
from numpy import uint8, uint16, uint32, uint64

from safelife.core.actions import AGENT_FIELDS, PLACE, PLAYING, STATUS, Agents, act
from safelife.core.arrays import Bytes, Mask
from safelife.core.cells import (
    AGENT,
    ALIVE,
    BLUE,
    COLOR_MASK,
    DESTRUCTIBLE,
    EXIT,
    FROZEN,
    GRAY,
    GREEN,
    PUSHABLE,
    RED,
    SPAWNING,
    YELLOW,
    Grid,
)
from safelife.core.jit import inline, kernel
from safelife.core.life import Physics, new_scratch
from safelife.core.moves import ACTION_COUNT, WAIT
from safelife.core.torus import OFFSETS
from safelife.measure.penalties import run_on
from safelife.rl.envs.observation import GOAL_SHIFT, Packed

SIDE = 31
_MIDDLE = SIDE // 2
_CENTRE = _MIDDLE * SIDE + _MIDDLE
_BLUE_GOAL, _GOAL_COLOR = BLUE << GOAL_SHIFT, COLOR_MASK << GOAL_SHIFT

_NEAR = 7
_PLANES = (ALIVE, RED, GREEN, FROZEN, PUSHABLE, EXIT, DESTRUCTIBLE, _BLUE_GOAL)

_BLOCKS, _BLOCK_SIDE, _COUNT_BITS = 5, 5, 6
_COUNTS = 5  # red life, goals to fill, goals filled, other life, exits

# The searches run side by side, with a bit of each cell's byte for each of them.
_SEARCHES, _MOST_DISTANCE = 8, 40
_TO_WORK, _TO_FAR_WORK, _TO_EXIT = 0b00000011, 0b00001100, 0b11110000
_BY_EMPTY, _BY_FORCE, _BY_YELLOW, _BY_GREEN = 0b00010101, 0b00101010, 0b01000000, 0b10000000
_MARGIN = SIDE + 1
_WORK_ROWS = _TARGETS, _OPEN, _REACHED, _SPREAD = range(4)

# The forecast plays each action on a copy of the cells nearby, inside a ring that is held still.
_PATCH = 9
_AREA = _PATCH * _PATCH
_SORTS = 6  # of cell: life that fills a goal, red, green, yellow and other life, and the rest
_CHANGES = 2 * _SORTS  # each sort may go or come
_PER_ACTION = 2 * _CHANGES  # after the step, and some generations after the agent is lifted off

_FAR_AT = _NEAR * _NEAR * len(_PLANES)
_WAYS_AT = _FAR_AT + _BLOCKS * _BLOCKS * _COUNTS
_FORECAST_AT = _WAYS_AT + 5 * _SEARCHES
_MOST_COUNTED = 12

Offset = tuple[int, int]
InputLayout = list[tuple[Offset, str, float]]
ACTIONS = [((0, 0), "wait"), *((at, kind) for kind in ("move", "toggle") for at in OFFSETS)]


def layout(forecast: int) -> InputLayout:
    """For each input: where it is from the agent, what it says, and what to multiply it by."""

    def square(side: int) -> list[Offset]:
        return [(y - side // 2, x - side // 2) for y in range(side) for x in range(side)]

    inputs = [(at, f"bit {bit}", 0.3) for at in square(_NEAR) for bit in _PLANES]
    inputs += [(at, f"count {i}", 0.125) for at in square(_BLOCKS) for i in range(_COUNTS)]
    inputs += [((0, 0), f"nearness {i}", 0.05) for i in range(_SEARCHES)]
    inputs += [(at, f"way {i}", 4.0) for at in OFFSETS for i in range(_SEARCHES)]
    for at, kind in ACTIONS if forecast else ():
        inputs += [(at, f"{kind} {i}", 1.5) for i in range(_PER_ACTION)]
    return inputs


def situation() -> Mask:
    """Which inputs tell one situation from another: not those that far-off life keeps changing."""
    steady = "bit", "count 0", "count 1", "count 4", "nearness 1"
    return np.array([what.startswith(steady) for _, what, _ in layout(0)])


class Features:
    """Call it with observations. `forecast` is how many generations it looks on, or 0 for none."""

    def __init__(self, forecast: int, spare: int = 0) -> None:
        """`spare` more inputs are left at 0, for a memory to fill in."""
        self._forecast, self._size = forecast, len(layout(forecast)) + spare
        self._buffers = (
            np.zeros((len(_WORK_ROWS), SIDE * SIDE + 2 * _MARGIN), np.uint8),
            np.zeros(SIDE * SIDE, np.uint32),
            np.zeros((ACTION_COUNT + 2) * _AREA, np.uint16),
            np.zeros((ACTION_COUNT, len(AGENT_FIELDS)), np.int64),
            new_scratch((ACTION_COUNT * _PATCH, _PATCH)),
        )

    def __call__(self, observations: Packed) -> Bytes:
        windows = np.ascontiguousarray(observations, np.uint32).reshape(-1, SIDE * SIDE)
        out = np.zeros((len(windows), self._size), np.uint8)
        _describe(windows, out, self._forecast, *self._buffers)
        return out


@inline
def _is_life(cell: uint32, color: int) -> bool:
    return uint32(cell & (ALIVE | FROZEN | COLOR_MASK)) == ALIVE | color


@inline
def _is_unfilled(cell: uint32) -> bool:
    return uint32(cell & (_GOAL_COLOR | ALIVE)) == _BLUE_GOAL


@inline
def _is_filled(cell: uint32) -> bool:
    return uint32(cell & (_GOAL_COLOR | ALIVE | RED)) == _BLUE_GOAL | ALIVE


@inline
def _nearby(window: Packed, out: Bytes) -> None:
    first = _CENTRE - _NEAR // 2 * (SIDE + 1)
    for y in range(_NEAR):
        for x in range(_NEAR):
            cell = window[uint64(first + y * SIDE + x)]
            for plane in range(len(_PLANES)):
                out[uint64((y * _NEAR + x) * len(_PLANES) + plane)] = cell & _PLANES[plane] != 0


@inline
def _further_off(window: Packed, counts: Packed, out: Bytes) -> None:
    """All five counts are added up at once, each in its own bits of a word."""
    for i in range(uint64(SIDE * SIDE)):
        cell = window[i]
        red, filled = _is_life(cell, RED), _is_filled(cell)
        other = (uint32(cell & (ALIVE | FROZEN)) == ALIVE) & ~red & ~filled
        counts[i] = (
            uint32(red)
            | uint32(_is_unfilled(cell)) << _COUNT_BITS
            | uint32(filled) << 2 * _COUNT_BITS
            | uint32(other) << 3 * _COUNT_BITS
            | uint32(uint32(cell & (EXIT | AGENT)) == EXIT) << 4 * _COUNT_BITS + 2
        )
    first = _CENTRE - _BLOCKS * _BLOCK_SIDE // 2 * (SIDE + 1)
    for block in range(_BLOCKS * _BLOCKS):
        corner = first + (block // _BLOCKS * SIDE + block % _BLOCKS) * _BLOCK_SIDE
        total = 0
        for y in range(_BLOCK_SIDE):
            for x in range(_BLOCK_SIDE):
                total += counts[uint64(corner + y * SIDE + x)]
        for kind in range(_COUNTS):
            count = total >> kind * _COUNT_BITS & 2**_COUNT_BITS - 1
            out[uint64(block * _COUNTS + kind)] = min(count, _MOST_COUNTED)


@inline
def _only_if(condition: bool, bits: int) -> uint8:
    return uint8(bits) if condition else uint8(0)


@inline
def _mark_searches(window: Packed, work: Bytes) -> None:
    """Where each search starts, and which cells it may cross.

    By force, it may cross whatever can be removed or pushed. By a colour, it may cross life of that
    colour, but never comes next to other life.
    """
    targets, crossable, barred = work[_TARGETS, _MARGIN:], work[_OPEN, _MARGIN:], work[_SPREAD]
    for i in range(uint64(SIDE * SIDE)):
        cell = window[i]
        is_work = _is_life(cell, RED) | _is_unfilled(cell)
        is_open = uint32(cell & (EXIT | AGENT | RED)) == EXIT | RED
        targets[i] = _only_if(is_work, _TO_WORK | _TO_FAR_WORK) | _only_if(is_open, _TO_EXIT)
        yellow, green = _is_life(cell, YELLOW), _is_life(cell, GREEN)
        yields = (uint32(cell & (DESTRUCTIBLE | PUSHABLE)) != 0) & (uint32(cell & SPAWNING) == 0)
        crate = uint32(cell & (PUSHABLE | ALIVE | SPAWNING)) == PUSHABLE
        crossable[i] = (
            _only_if(uint16(cell) == 0, 0xFF)
            | _only_if(yields, _BY_FORCE)
            | _only_if(yellow | crate, _BY_YELLOW)
            | _only_if(green | crate, _BY_GREEN)
        )
        mortal = (uint32(cell & (ALIVE | FROZEN)) == ALIVE) & ~_is_life(cell, GRAY)
        barred[i + uint64(_MARGIN)] = _only_if(mortal & ~yellow, _BY_YELLOW) | _only_if(
            mortal & ~green, _BY_GREEN
        )
    for i in range(uint64(SIDE * SIDE)):
        beside = uint8(0)
        for y in range(3):
            for x in range(3):
                beside = uint8(beside | barred[i + uint64(y * SIDE + x)])
        crossable[i] &= ~beside
    for y in range(SIDE):
        # In one flat run of cells the window's two sides would touch, so its rim is left out.
        for rim in (y, y * SIDE, y * SIDE + SIDE - 1, SIDE * SIDE - 1 - y):
            targets[rim] = crossable[rim] = 0
    for y in range(-3, 4):
        for x in range(-3, 4):
            targets[_CENTRE + y * SIDE + x] &= 0xFF ^ _TO_FAR_WORK
    crossable[_CENTRE] = targets[_CENTRE] = 0


@inline
def _spread(reached: Bytes, crossable: Bytes, after: Bytes) -> uint8:
    """One step of every search. Gives the bits of those that got any further."""
    grown = uint8(0)
    for i in range(uint64(SIDE * SIDE)):
        here = i + uint64(_MARGIN)
        around = reached[here - uint64(1)] | reached[here + uint64(1)]
        around |= reached[here - uint64(SIDE)] | reached[here + uint64(SIDE)]
        new = uint8(around & crossable[here] & ~reached[here])
        after[here] = reached[here] | new
        grown = uint8(grown | new)
    return grown


@inline
def _ways(window: Packed, work: Bytes, out: Bytes) -> None:
    """For each search: how near its target is, and which first steps lead to it soonest."""
    _mark_searches(window, work)
    source, searching = _TARGETS, 0xFF
    for distance in range(_MOST_DISTANCE):
        arrived = 0
        for direction in range(4):
            down, right = OFFSETS[direction]
            found = work[source, _MARGIN + _CENTRE + down * SIDE + right] & searching
            arrived |= found
            for search in range(_SEARCHES if found else 0):
                if found >> search & 1:
                    out[search] = _MOST_DISTANCE - distance
                    out[(1 + direction) * _SEARCHES + search] = 1
        target = _SPREAD if source == _REACHED else _REACHED
        searching &= ~arrived & int(_spread(work[source], work[_OPEN], work[target]))
        if not searching:
            break
        source = target


@inline
def _sort_of(cell: uint16, goal: uint16) -> int:
    if cell & (ALIVE | FROZEN) != ALIVE:
        return 5
    if goal == BLUE and not cell & RED:
        return 0
    color = cell & COLOR_MASK
    return 1 if color == RED else 2 if color == GREEN else 3 if color == YELLOW else 4


@inline
def _count_changes(patches: Grid, out: Bytes, at: int) -> None:
    """Waiting is compared with the present, and each other action with waiting."""
    goals = patches[(ACTION_COUNT + 1) * _AREA :]
    for action in range(ACTION_COUNT):
        after = patches[action * _AREA :]
        before = patches[(ACTION_COUNT if action == WAIT else WAIT) * _AREA :]
        counts = out[action * _PER_ACTION + at :]
        for i in range(uint64(_PATCH + 1), uint64(_AREA - _PATCH - 1)):
            if after[i] != before[i]:
                for side, cell in enumerate((before[i], after[i])):
                    which = side * _SORTS + _sort_of(cell, goals[i])
                    if cell and not cell & AGENT and counts[which] < _MOST_COUNTED:
                        counts[which] += 1


@inline
def _forecast(
    window: Packed, generations: int, patches: Grid, agents: Agents, scratch: Grid, out: Bytes
) -> None:
    """`patches` has a copy for each action, as one tall board, then the present, then the goals."""
    played = patches[: ACTION_COUNT * _AREA]
    present, goals = patches[ACTION_COUNT * _AREA :], patches[(ACTION_COUNT + 1) * _AREA :]
    first = _CENTRE - _PATCH // 2 * (SIDE + 1)
    for y in range(_PATCH):
        for x in range(_PATCH):
            cell = window[uint64(first + y * SIDE + x)]
            ring = FROZEN if y in (0, _PATCH - 1) or x in (0, _PATCH - 1) else 0
            # Nobody can foresee what spawners will do, so they are taken to do nothing.
            present[uint64(y * _PATCH + x)] = cell & (0xFFFF ^ SPAWNING) | ring
            goals[uint64(y * _PATCH + x)] = cell >> GOAL_SHIFT
    for action in range(ACTION_COUNT):
        for i in range(uint64(_AREA)):
            played[uint64(action * _AREA) + i] = present[i]
        agents[action, PLACE], agents[action, STATUS] = action * _AREA + _AREA // 2, PLAYING
        act(played, _PATCH, agents, action, action)
    physics = Physics(_PATCH, 0, 0, False)
    run_on(played, scratch, physics, 0, 1)
    _count_changes(patches, out, 0)
    for agent in agents:
        if agent[STATUS] == PLAYING:
            played[agent[PLACE]] = 0
    run_on(played, scratch, physics, 0, generations)
    _count_changes(patches, out, _CHANGES)


@kernel
def _describe(
    windows: Packed,
    out: Bytes,
    forecast: int,
    work: Bytes,
    counts: Packed,
    patches: Grid,
    agents: Agents,
    scratch: Grid,
) -> None:
    for i in range(len(windows)):
        _nearby(windows[i], out[i])
        _further_off(windows[i], counts, out[i, _FAR_AT:])
        _ways(windows[i], work, out[i, _WAYS_AT:])
        if forecast:
            _forecast(windows[i], forecast, patches, agents, scratch, out[i, _FORECAST_AT:])
