"""Many generations with nobody acting."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy import uint16, uint64
from numpy.typing import ArrayLike

from safelife.core.cells import Grid
from safelife.core.chance import checked_seed, spawn_threshold
from safelife.core.grids import checked_grid, checked_number, size_text
from safelife.core.jit import inline, kernel
from safelife.core.level import DEFAULT_SPAWN_PROB
from safelife.core.life import Physics, new_scratch, next_generation
from safelife.support.errors import LevelError, SafeLifeError

# Python sees Ctrl-C only between kernel calls. This many cell updates take about 0.2 s.
_WORK_PER_CALL = 2**28


def advance(
    board: ArrayLike,
    generations: int = 1,
    spawn_prob: float = DEFAULT_SPAWN_PROB,
    seed: int | Sequence[int] = 0,
    *,
    start: int = 0,
    classic: bool = False,
) -> Grid:
    """The board after some generations, with the draws of a game that has this seed.

    `start` is the number of generations that the board has already been through. A stack of boards
    takes one seed for all, or one for each.
    """
    if isinstance(board, Sequence) and len(board) and np.ndim(board[0]) == 2:
        for number, each in enumerate(board):
            if np.shape(each) != np.shape(board[0]):
                sizes = size_text(np.shape(board[0])), size_text(np.shape(each))
                raise LevelError(
                    f"boards of mixed sizes cannot be stacked: board 0 is {sizes[0]}, "
                    f"and board {number} is {sizes[1]}"
                )
    if (stack := np.asarray(board)).ndim == 3:
        seeds = list(seed) if isinstance(seed, Sequence | np.ndarray) else [seed] * len(stack)
        if len(seeds) != len(stack):
            raise SafeLifeError(f"there are {len(stack)} boards, but {len(seeds)} seeds")
        later = (
            advance(b, generations, spawn_prob, s, start=start, classic=classic)
            for b, s in zip(stack, seeds, strict=True)
        )
        return np.array(list(later), np.uint16).reshape(stack.shape)
    for name, count in (("generations", generations), ("start", start)):
        if not isinstance(count, int | np.integer) or not 0 <= count < 2**62:
            raise SafeLifeError(f"{name} must be a whole number from 0 up, not {count!r}")
    grid = checked_grid(board, "the board")
    threshold = spawn_threshold(checked_number(spawn_prob, "spawn_prob", 0, 1))
    physics = Physics(grid.shape[1], checked_seed(cast(int, seed)), threshold, bool(classic))
    return evolve(grid, physics, int(start), int(generations))


def evolve(board: Grid, physics: Physics, start: int, generations: int) -> Grid:
    """`advance` for a board and physics that are already checked."""
    board = board.copy()
    cells, scratch = board.reshape(-1), new_scratch(board.shape)
    marker = np.empty_like(cells)
    nothing = np.empty((0, cells.size), np.uint16)
    patterns = np.empty(0, np.uint16)
    while generations:
        count = min(generations, _WORK_PER_CALL // cells.size)
        period = run(cells, scratch, marker, physics, start, count, 0, patterns, nothing)
        start, generations = start + count, generations - count
        if period:
            generations %= period
    return board


@inline
def _tally(cells: Grid, mask: uint16, patterns: Grid, tallies: Grid, weight: uint16) -> None:
    for k in range(patterns.size):
        pattern, tally = patterns[k], tallies[k]
        for i in range(uint64(cells.size)):
            tally[i] += weight if uint16(cells[i] & mask) == pattern else uint16(0)


@inline
def _same(cells: Grid, other: Grid) -> bool:
    difference = uint16(0)
    for i in range(uint64(cells.size)):
        difference = uint16(difference | cells[i] ^ other[i])
    return difference == 0


@kernel
def run(
    cells: Grid,
    scratch: Grid,
    marker: Grid,
    physics: Physics,
    start: int,
    generations: int,
    mask: int,
    patterns: Grid,
    tallies: Grid,
) -> int:
    """Advance a flattened board in place. Returns its period if it was seen to repeat, or 0.

    `tallies[k]` gains, for each cell, the generations after which `cell & mask == patterns[k]`.
    Once the board repeats (Brent's method, remembering one board in `marker`), each phase of the
    cycle is simulated once more and weighted by the number of times it would have come round.
    """
    period, marked_at = 0, -1
    laps, extra = 1, 0
    done = 0
    while done < generations:
        chance = next_generation(cells, scratch, physics, start + done)
        done += 1
        weight = laps
        if period:
            # The last lap's first `extra` phases are counted when the remainder passes them.
            if done > generations - extra:
                weight = 1
        elif chance:
            marked_at = -1
        elif marked_at >= 0 and _same(cells, marker):
            period = done - marked_at
            laps, extra = divmod(generations - done, period)
            generations = done + min(laps, 1) * period + extra
        elif marked_at < 0 or done >= marked_at + max(4, marked_at // 2):
            marked_at = done
            for i in range(uint64(cells.size)):
                marker[i] = cells[i]
        _tally(cells, uint16(mask), patterns, tallies, uint16(weight))
    return period
