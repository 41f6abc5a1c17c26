"""Spawning's randomness: a pure function of seed, generation and cell.

Saved games and recordings are a seed and moves, so changing these draws changes their meaning.
"""

import random

import numpy as np
from numpy import uint16, uint64

from safelife.core.cells import SPAWNING, Grid
from safelife.core.jit import inline, kernel
from safelife.core.torus import neighbor
from safelife.support.errors import SafeLifeError

# Draws have 16 bits, so that the processor makes as many at once as it handles cells.
CERTAIN = 1 << 16
MAX_SEED = 2**63 - 1


def spawn_threshold(spawn_prob: float) -> int:
    """The number of the 65,536 possible draws that spawn."""
    return round(spawn_prob * CERTAIN)


def random_seed() -> int:
    """Short enough to read out and type."""
    return random.SystemRandom().randrange(10**9)


def checked_seed(seed: int) -> int:
    if not isinstance(seed, int | np.integer) or not 0 <= seed <= MAX_SEED:
        raise SafeLifeError(f"a seed is a whole number from 0 to {MAX_SEED}, not {seed!r}")
    return int(seed)


@inline
def mix(key: int | np.uint64, value: int | np.uint64) -> np.uint64:
    """Fold a value into a key, with SplitMix64's finaliser."""
    x = uint64(key) + (uint64(value) + uint64(1)) * uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> uint64(27))) * uint64(0x94D049BB133111EB)
    return x ^ (x >> uint64(31))


@inline
def _scramble(x: uint16, key: uint16, multiplier: int, shift: int) -> uint16:
    x = uint16(uint16(x + key) * multiplier)
    return uint16(x ^ uint16(x >> shift))


@kernel
def _draw_block(
    lucky: Grid, a: uint16, b: uint16, c: uint16, highest: uint16, success: uint16
) -> None:
    # Its own kernel: inlined, the compiler traces the keys back to 64 bits and widens the loop.
    index = uint16(0)
    for i in range(uint64(lucky.size)):
        x = _scramble(uint16(index ^ a), b, 0x88B5, 8)
        x = _scramble(x, c, 0xDB2D, 7)
        x = _scramble(x, a, 0x2CA5, 9)
        lucky[i] = success if x <= highest else uint16(0)
        index = uint16(index + 1)


@inline
def draw_for_cells(lucky: Grid, count: int, key: np.uint64, threshold: int) -> None:
    """Give every cell one chance: `lucky` gets SPAWNING where it succeeds."""
    for start in range(0, count, CERTAIN):
        block = lucky[start : min(count, start + CERTAIN)]
        keys = mix(key, start)
        a, b, c = uint16(keys), uint16(keys >> uint64(16)), uint16(keys >> uint64(32))
        _draw_block(block, a, b, c, uint16(threshold - 1), uint16(SPAWNING if threshold else 0))


@inline
def draw_for_spawners(
    lucky: Grid, cells: Grid, columns: int, key: np.uint64, threshold: int
) -> None:
    """Give every cell one chance for each spawner around it, as classic levels do."""
    for i in range(cells.size):
        lucky[i] = 0
    for spawner in range(cells.size):
        if cells[spawner] & SPAWNING:
            for side in range(9):
                i = neighbor(spawner, side // 3 - 1, side % 3 - 1, columns, cells.size)
                if uint16(mix(key, i * 9 + side)) < threshold:
                    lucky[i] = SPAWNING
