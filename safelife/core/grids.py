"""Checks that stand between users' arrays and the kernels, which check nothing."""

import re

import numpy as np
from numpy.typing import ArrayLike

from safelife.core.cells import Grid
from safelife.support.errors import LevelError, SafeLifeError

MIN_SIDE = 3
MAX_SIDE = 1024


def check_shape(shape: tuple[int, ...], what: str) -> None:
    if len(shape) != 2:
        raise LevelError(f"{what} must have 2 dimensions, not {len(shape)}")
    if not MIN_SIDE <= min(shape) <= max(shape) <= MAX_SIDE:
        raise LevelError(
            f"{what} is {shape[0]}x{shape[1]}, but sides run from {MIN_SIDE} to {MAX_SIDE}"
        )


def checked_grid(values: ArrayLike, what: str) -> Grid:
    """A new contiguous uint16 copy. Early files are int16, where the pullable bit is the sign."""
    grid = np.asarray(values)
    if grid.dtype.kind not in "iu":
        raise LevelError(f"{what} must hold integers, not {grid.dtype.name}")
    check_shape(grid.shape, what)
    if grid.dtype.itemsize > 2 and not -(2**15) <= grid.min() <= grid.max() < 2**16:
        raise LevelError(f"{what} has values that do not fit in a cell's 16 bits")
    return grid.astype(np.uint16, order="C")


def checked_number(value: object, what: str, low: float, high: float) -> float:
    number = np.asarray(value)
    if number.size != 1 or number.dtype.kind not in "iuf":
        raise LevelError(f"{what} must be one number")
    if not low <= number.item() <= high:
        raise LevelError(f"{what} must be from {low:g} to {high:g}, not {number.item():g}")
    return float(number.item())


def size_text(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX×*, ]\s*(\d{1,9})\s*", text)
    if not found:
        raise LevelError(f"a size is rows x columns, such as 15x20, not '{text}'")
    size = int(found[1]), int(found[2])
    check_shape(size, "the board")
    return size


def parse_share(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise LevelError(f"'{text[:40]}' is not a number such as 0.5 or 50%") from None


def checked_count(value: int, what: str, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise SafeLifeError(f"{what} must be a whole number from {least} up, not {value!r}")
    return int(value)
