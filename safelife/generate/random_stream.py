"""Random numbers for the generator's kernels."""

import numpy as np
from numpy.typing import NDArray

from safelife.core.chance import mix
from safelife.core.jit import inline

Stream = NDArray[np.uint64]


def new_stream(rng: np.random.Generator) -> Stream:
    """A key and a counter."""
    return np.array([rng.bit_generator.random_raw(), 0], np.uint64)


@inline
def uniform(stream: Stream) -> float:
    stream[1] += np.uint64(1)
    return (mix(stream[0], stream[1]) >> np.uint64(11)) * 2.0**-53


@inline
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)
