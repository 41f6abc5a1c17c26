"""The paper's Algorithm 1: change one cell at a time until a pattern repeats and is full enough.

The paper grows all of a pattern at once, and starts afresh if that never settles, which takes
longer the larger it is. Here it grows in instalments. Each sound state is kept, and only an
instalment that will not settle is taken back.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from safelife.core.arrays import Floats
from safelife.core.jit import inline, kernel
from safelife.core.neighbors import Cells
from safelife.generate.model import (
    EMPTY,
    FREE,
    PINNED,
    WALL,
    Model,
    follow,
    is_violation,
    oscillates,
    period_of,
)
from safelife.generate.random_stream import Stream, below, uniform

as_int: Any = np.int64  # one integer type for every call, so that `change` compiles once

# Entries of `tally` after the four types.
VIOLATIONS, SEEDS_LEFT, ITERATIONS, WORK, KEPT, KEPT_AT, TOUCHED, WASTED, RESUME = range(4, 13)
TALLY_SIZE = 13
# Why `anneal` has returned.
DONE, PAUSED, STUCK, OVERFULL = range(4)
# Emptiness is penalised until near the quota: within a tenth of the pattern, or of a usual one.
EMPTY_PENALTY, _EASING, _USUAL_PATTERN = 2.0, 0.1, 60
# An option this many temperatures worse than another is never drawn.
_HOPELESS = 14.0


class Search(NamedTuple):
    """The state of the annealing, so that Python can stop it and go on."""

    columns: int
    period: int
    free: Cells
    seeds: Cells  # live cells of earlier layers, to start from
    penalties: Floats  # [type]: when it is none, and all, of the filled cells
    tally: Cells  # how many free cells have each type, and the counters above
    violators: NDArray[np.int32]
    slots: NDArray[np.int32]  # cell -> 1 + its place in `violators`, or 0
    touched: NDArray[np.int32]  # the cells changed since the last sound state
    kept_types: NDArray[np.uint8]  # cell -> 1 + its type then, or 0 if untouched
    options: NDArray[np.int64]
    costs: Floats
    stream: Stream


@kernel
def place(model: Model, search: Search, cells: Cells, types: NDArray[np.uint8]) -> None:
    """Set cells to types, keeping count of violations."""
    for i in range(cells.size):
        change(model, search, cells[i], as_int(types[i]))


@kernel
def change(model: Model, search: Search, cell: int, new_type: int) -> None:
    tally, violators, slots = search.tally, search.violators, search.slots
    if model.roles[cell] != PINNED:
        tally[model.types[cell]] -= 1
        tally[new_type] += 1
    for i in range(follow(model, cell, new_type, search.period, True)):
        other = model.lists[2, i]
        model.lives[other] ^= model.flips[other]
        model.flips[other] = 0
        violating = is_violation(model, other, model.lives[other], search.period)
        if violating and not slots[other]:
            violators[tally[VIOLATIONS]] = other
            tally[VIOLATIONS] += 1
            slots[other] = tally[VIOLATIONS]
        elif slots[other] and not violating:
            tally[VIOLATIONS] -= 1
            last = violators[tally[VIOLATIONS]]
            violators[slots[other] - 1], slots[last] = last, slots[other]
            slots[other] = 0


@inline
def _cost(model: Model, search: Search, cell: int, new_type: int, bonus: float) -> float:
    """The change in violations, less the bonus for each cell that starts to oscillate."""
    period = search.period
    if new_type == WALL and not model.lives[cell]:
        return 0.0  # it changes nothing where nothing lives
    violations = oscillators = 0
    count = follow(model, cell, new_type, period, False)
    for i in range(count):
        other = model.lists[2, i]
        before = model.lives[other]
        after = before ^ model.flips[other]
        model.flips[other] = 0
        violations += is_violation(model, other, after, period) - (search.slots[other] != 0)
        oscillators += oscillates(after, period) - oscillates(before, period)
    search.tally[WORK] += count + period
    return violations - bonus * oscillators


@inline
def _pick_site(search: Search) -> int:
    tally = search.tally
    if tally[VIOLATIONS]:
        return search.violators[below(search.stream, tally[VIOLATIONS])]
    if tally[RESUME]:
        site, tally[RESUME] = tally[RESUME] - 1, 0
        return site
    if tally[SEEDS_LEFT]:
        tally[SEEDS_LEFT] -= 1
        return search.seeds[tally[SEEDS_LEFT]]
    return search.free[below(search.stream, search.free.size)]


class Aim(NamedTuple):
    least: float  # cells to fill
    most: float
    temperature: float
    bonus: float
    instalment: int  # cells to add at a time
    patience: int  # changes before an instalment is taken back
    stamina: int  # changes taken back in a row before giving up
    pickiness: float  # the chance of refusing an instalment that does not oscillate
    last_iteration: int


@kernel
def anneal(model: Model, search: Search, aim: Aim, last_work: int) -> int:
    """Unless it returns PAUSED, the model is left in a sound state."""
    tally = search.tally
    while tally[WORK] < last_work:
        filled = search.free.size - tally[EMPTY]
        sound = not tally[VIOLATIONS]
        quota = min(aim.least, tally[KEPT] + aim.instalment)
        if sound and filled > aim.most:
            _settle_up(model, search, False)
            return OVERFULL
        grown = sound and (filled > tally[KEPT] or filled >= aim.least)
        if grown and _is_too_still(model, search, aim.pickiness):
            if _set_back(model, search, aim):
                return STUCK
            continue
        if grown:
            if filled >= quota and tally[TOUCHED]:
                # It was cut short, so the next instalment grows out of it.
                tally[RESUME] = 1 + search.touched[tally[TOUCHED] - 1]
            _settle_up(model, search, True)
            tally[KEPT], tally[WASTED] = filled, 0
            if filled >= aim.least:
                return DONE
            continue
        if tally[ITERATIONS] >= min(aim.last_iteration, tally[KEPT_AT] + aim.patience):
            if _set_back(model, search, aim):
                return STUCK
            continue
        pressure = (quota - filled) / (_EASING * min(aim.least, _USUAL_PATTERN))
        _step(model, search, filled, min(1.0, max(0.0, pressure)), aim.temperature, aim.bonus)
    return PAUSED


@inline
def _set_back(model: Model, search: Search, aim: Aim) -> bool:
    """Take the instalment back. Returns whether to give up."""
    tally = search.tally
    tally[WASTED] += 1 + tally[ITERATIONS] - tally[KEPT_AT]
    _settle_up(model, search, False)
    give_up = tally[WASTED] >= aim.stamina or tally[ITERATIONS] >= aim.last_iteration
    tally[WASTED] *= not give_up
    return give_up


@inline
def _is_too_still(model: Model, search: Search, pickiness: float) -> bool:
    """Still lifes settle soonest, and would crowd the oscillators out. The first must oscillate."""
    if not pickiness:
        return False
    for i in range(search.tally[TOUCHED]):
        for cell in model.around[search.touched[i]]:
            if (
                model.roles[cell] == FREE
                and period_of(model.lives[cell], search.period) == search.period
            ):
                return False
    return not search.tally[KEPT] or uniform(search.stream) < pickiness


@inline
def _settle_up(model: Model, search: Search, keep: bool) -> None:
    """Keep the changes since the last sound state, or take them back."""
    for i in range(search.tally[TOUCHED]):
        cell = search.touched[i]
        if not keep and model.types[cell] != search.kept_types[cell] - 1:
            change(model, search, as_int(cell), as_int(search.kept_types[cell]) - 1)
        search.kept_types[cell] = 0
    search.tally[TOUCHED], search.tally[KEPT_AT] = 0, search.tally[ITERATIONS]


@inline
def _step(
    model: Model, search: Search, filled: int, pressure: float, temperature: float, bonus: float
) -> None:
    """Make one change near a violation, drawn by its cost."""
    tally, period, columns = search.tally, search.period, search.columns
    rows = model.types.size // columns
    costs, options = search.costs, search.options
    tally[ITERATIONS] += 1
    tally[WORK] += 1
    penalty = search.penalties[:, 2]
    penalty[EMPTY] = EMPTY_PENALTY * pressure
    for kind in range(1, 4):
        none, whole = search.penalties[kind, 0], search.penalties[kind, 1]
        penalty[kind] = none + (whole - none) * tally[kind] / (filled + 1)
    least = min(penalty[0], penalty[1], penalty[2], penalty[3])
    out_of_reach = least + (2 * period + 1) ** 2 + _HOPELESS * temperature

    site_row, site_column = divmod(_pick_site(search), columns)
    count, best = 0, math.inf
    for down in range(-period, period + 1):
        start = (site_row + down) % rows * columns
        for right in range(-period, period + 1):
            column = site_column + right
            cell = start + (column if 0 <= column < columns else column % columns)
            if model.roles[cell] == PINNED:
                continue
            for kind in range(4):
                if kind == model.types[cell] or penalty[kind] > out_of_reach:
                    continue
                if kind & 1 and model.roles[cell] != FREE:
                    continue
                costs[count] = penalty[kind] + _cost(model, search, cell, kind, bonus)
                options[count] = 4 * cell + kind
                best = min(best, costs[count])
                count += 1
    if not count:
        return
    total = 0.0
    for i in range(count):
        excess = (costs[i] - best) / temperature
        total += math.exp(-excess) if excess < _HOPELESS else 0.0
        costs[i] = total
    drawn, i = uniform(search.stream) * total, 0
    while i < count - 1 and costs[i] <= drawn:
        i += 1
    cell = options[i] // 4
    if not search.kept_types[cell]:
        search.kept_types[cell], search.touched[tally[TOUCHED]] = 1 + model.types[cell], cell
        tally[TOUCHED] += 1
    change(model, search, cell, options[i] % 4)
