"""Splitting a board into regions whose patterns cannot touch, and fencing them."""

import numpy as np
from numpy.typing import NDArray

from safelife.core.jit import inline, kernel
from safelife.core.neighbors import EDGES, Around, Cells
from safelife.generate.random_stream import Stream, below, new_stream, uniform

Labels = NDArray[np.int16]
BUFFER = 0


def partition(
    around: Around, least: int, most: int, alpha: float, rng: np.random.Generator
) -> Labels:
    """Each cell's region, numbered from 1, or BUFFER. There may be no room for `least`."""
    size = len(around)
    labels, crowd, seen = (np.zeros(size, np.int16) for _ in range(3))
    frontier = np.empty((4 * size + 1, 2), np.int64)
    _grow(
        around,
        least,
        most,
        float(alpha),
        new_stream(rng),
        rng.permutation(size),
        labels,
        crowd,
        seen,
        frontier,
    )
    return labels


@inline
def _fits(
    cell: int, region: int, around: Around, labels: Labels, crowd: Labels, seen: Labels
) -> bool:
    """`crowd` counts the region cells around each cell; `seen` is their region, or -1."""
    if labels[cell] != BUFFER or (crowd[cell] and seen[cell] != region):
        return False
    for other in around[cell]:  # noqa: SIM110
        # With three neighbours, life could be born between two regions.
        if crowd[other] >= 2 and seen[other] != region:
            return False
    return True


@kernel
def _grow(
    around: Around,
    least: int,
    most: int,
    alpha: float,
    stream: Stream,
    starts: Cells,
    labels: Labels,
    crowd: Labels,
    seen: Labels,
    frontier: Cells,
) -> None:
    """Drawing from one shared frontier picks each region in proportion to its part of it."""
    regions = untried = started = 0
    while True:
        may_start = regions < most and started < starts.size
        if may_start and (regions < max(least, 1) or uniform(stream) * (untried + alpha) > untried):
            cell, region = starts[started], regions + 1
            started += 1
        elif untried:
            pick = below(stream, untried)
            cell, region = frontier[pick, 0], frontier[pick, 1]
            untried -= 1
            frontier[pick, 0], frontier[pick, 1] = frontier[untried, 0], frontier[untried, 1]
        else:
            return
        if not _fits(cell, region, around, labels, crowd, seen):
            continue
        regions = max(regions, region)
        for side in EDGES:
            other = around[cell, side]
            offered = labels[other] != BUFFER
            for next_side in EDGES:
                offered |= labels[around[other, next_side]] == region
            if not offered:
                frontier[untried, 0], frontier[untried, 1] = other, region
                untried += 1
        labels[cell] = region
        for other in around[cell]:
            seen[other] = region if crowd[other] == 0 or seen[other] == region else -1
            crowd[other] += 1


def fence(could_live: Cells, around: Around, rng: np.random.Generator) -> Cells:
    """The cells to wall so that no cell outside these has three of them as neighbours."""
    inside = np.zeros(len(around), np.uint8)
    inside[could_live] = 1
    order = rng.permutation(could_live)
    _fence(order, around, inside)
    return order[inside[order] == _WALLED]


_OUTSIDE, _OPEN, _WALLED = range(3)


@kernel
def _fence(order: Cells, around: Around, inside: NDArray[np.uint8]) -> None:
    # The second round takes out the posts that later ones made needless.
    for _ in range(2):
        for cell in order:
            inside[cell] = _OPEN
            for other in around[cell]:
                if inside[other] == _OUTSIDE:
                    count = 0
                    for neighbor in around[other]:
                        count += inside[neighbor] == _OPEN
                    if count >= 3:
                        inside[cell] = _WALLED
                        break
