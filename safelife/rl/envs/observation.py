"""What an agent sees: a window on the board, centred on itself."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from safelife.core.arrays import Bytes, Ints
from safelife.core.cells import COLOR_MASK, COLOR_SHIFT, WHITE, Grid
from safelife.core.grids import MAX_SIDE
from safelife.core.jit import block_copier, inline
from safelife.core.torus import shortest_offset
from safelife.game.game import Game
from safelife.support.errors import SafeLifeError

Packed = NDArray[np.uint32]

GOAL_SHIFT = 16
DEFAULT_SHAPE = (25, 25)
DEFAULT_CHANNELS = (*range(16), 25, 26, 27)
PACKED_MAX = 0xFFFF | COLOR_MASK << GOAL_SHIFT
_BLOCK = 32  # bytes copied for each cell, and so the most channels there can be
_copy_block = block_copier(_BLOCK)


@dataclass(frozen=True, init=False)
class ObservationSpec:
    """The window's size, and the bits that are its planes. With None, they stay packed."""

    window: tuple[int, int]
    channels: tuple[int, ...] | None

    def __init__(
        self,
        window: Sequence[int] = DEFAULT_SHAPE,
        channels: Sequence[int] | None = DEFAULT_CHANNELS,
    ) -> None:
        sides = _whole_numbers(window, 1, MAX_SIDE)
        if len(sides) != 2:
            raise SafeLifeError(
                f"view_shape is (rows, columns), each from 1 to {MAX_SIDE}, not {window!r}"
            )
        bits = None if channels is None else _whole_numbers(channels, 0, _BLOCK - 1)
        if bits is not None and not 0 < len(bits) <= _BLOCK:
            raise SafeLifeError(
                f"channels is None, or up to {_BLOCK} bit numbers from 0 to 31, not {channels!r}"
            )
        vars(self).update(window=sides, channels=bits)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.window if self.channels is None else (*self.window, len(self.channels))

    @property
    def dtype(self) -> type[np.uint8] | type[np.uint32]:
        return np.uint32 if self.channels is None else np.uint8

    @property
    def cell_bytes(self) -> int:
        return 4 if self.channels is None else len(self.channels)


def _whole_numbers(values: object, low: int, high: int) -> tuple[int, ...]:
    """Empty unless all are in range."""
    array = np.asarray(values)
    fits = array.ndim == 1 and array.dtype.kind in "iu" and ((low <= array) & (array <= high)).all()
    return tuple(array.tolist()) if fits else ()


@functools.lru_cache(maxsize=4)
def appearances(channels: tuple[int, ...] | None) -> Bytes:
    """The bytes that stand for every cell on every colour of goal, end to end."""
    goals = np.arange(8, dtype=np.uint32) << COLOR_SHIFT
    parts = [np.where(goals == WHITE, 0, goals) << GOAL_SHIFT, np.arange(2**16, dtype=np.uint32)]
    if channels is not None:
        bits = np.array(channels, np.uint32)
        parts = [(part[:, None] >> bits & 1).astype(np.uint8) for part in parts]
    table = (parts[0][:, None] | parts[1]).reshape(-1).view(np.uint8)
    return np.append(table, np.zeros(_BLOCK, np.uint8))


def whole_board(game: Game, view: ObservationSpec) -> np.ndarray:
    table = appearances(view.channels)[:-_BLOCK].reshape(8, 2**16, -1)
    shown = table[(game.goals & COLOR_MASK) >> COLOR_SHIFT, game.board]
    return shown.view(view.dtype).reshape(game.board.shape + view.shape[2:])


@inline
def _start_of(cells: Grid, goals: Grid, place: int, depth: int) -> int:
    color = goals[uint64(place)] & COLOR_MASK
    return (cells[uint64(place)] | color << (GOAL_SHIFT - COLOR_SHIFT)) * depth


@inline
def _put_exactly(out: Bytes, at: int, table: Bytes, start: int, depth: int) -> None:
    for i in range(depth):
        out[uint64(at + i)] = table[uint64(start + i)]


@inline
def _copy_cells(
    out: Bytes, at: int, table: Bytes, cells: Grid, goals: Grid, first: int, run: int, depth: int
) -> int:
    # A block is longer than a cell, and the next cell overwrites the rest. The last few must not
    # spill over the end.
    quick = run
    while quick and at + (quick - 1) * depth + _BLOCK > out.size:
        quick -= 1
    for place in range(first, first + quick):
        _copy_block(out, at, table, _start_of(cells, goals, place, depth))
        at += depth
    for place in range(first + quick, first + run):
        _put_exactly(out, at, table, _start_of(cells, goals, place, depth), depth)
        at += depth
    return at


@inline
def _pack(packed: Packed, cells: Grid, goals: Grid) -> None:
    for i in range(uint64(cells.size)):
        color = uint32(goals[i] & COLOR_MASK)
        packed[i] = uint32(cells[i]) | uint32(
            (uint32(0) if color == WHITE else color) << uint32(GOAL_SHIFT)
        )


@inline
def _copy_run(out: Bytes, at: int, source: Bytes, start: int, length: int, longest: int) -> None:
    """What spills over is overwritten later. Copying the same amount each time is quicker than
    stopping at the right place, so that is done wherever `out` has room. `source` always has.
    """
    done = 0
    while done < longest and at + done + _BLOCK <= out.size:
        _copy_block(out, at + done, source, start + done)
        done += _BLOCK
    if done < length:
        _put_exactly(out, at + done, source, start + done, length - done)


@inline
def observe(
    out: Bytes,
    window: tuple[int, int],
    table: Bytes,
    packed: Packed,
    cells: Grid,
    goals: Grid,
    columns: int,
    exits: Ints,
    centre: int,
) -> None:
    """Fill `out`, the bytes of one observation, from flattened grids.

    `packed` is working memory for packed observations, and is empty for planes.
    """
    if packed.size:
        _pack(packed, cells, goals)
    packed_bytes = packed.view(np.uint8)
    height, width = window
    depth, rows = out.size // (height * width), cells.size // columns
    row, column = divmod(centre, columns)
    line, left = (row - height // 2) % rows * columns, (column - width // 2) % columns
    at = 0
    for _ in range(height):
        first, remaining = left, width
        while remaining:
            run = min(remaining, columns - first)
            if packed.size:
                _copy_run(out, at, packed_bytes, (line + first) * depth, run * depth, width * depth)
                at += run * depth
            else:
                at = _copy_cells(out, at, table, cells, goals, line + first, run, depth)
            first, remaining = 0, remaining - run
        line = line + columns if line + columns < cells.size else 0
    for place in exits:
        down = shortest_offset(row, place // columns, rows) + height // 2
        across = shortest_offset(column, place % columns, columns) + width // 2
        at = (min(max(down, 0), height - 1) * width + min(max(across, 0), width - 1)) * depth
        _put_exactly(out, at, table, _start_of(cells, goals, place, depth), depth)
