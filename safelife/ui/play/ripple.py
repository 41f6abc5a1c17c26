"""The game's one animation: a ring of light that spreads from the exits."""

import time

import numpy as np

from safelife.core.arrays import Mask
from safelife.core.torus import Position, shortest_offset
from safelife.ui.camera import Camera

_THICKNESS = 0.8


class Ripple:
    def __init__(self, centres: list[Position], reach: int, seconds: float) -> None:
        self._centres, self._reach, self._seconds = centres, reach, seconds
        self._began = time.monotonic()

    def radius(self) -> int | None:
        """In cells, or None once it is over."""
        share = (time.monotonic() - self._began) / self._seconds
        return 1 + int(share * self._reach) if share < 1 else None

    def lit(self, camera: Camera, shape: tuple[int, ...]) -> Mask:
        """Among the cells in sight."""
        lit, radius = np.zeros(camera.view, bool), self.radius()
        for centre in self._centres if radius else ():
            down, across = (shortest_offset(centre[i], camera.indices(i), shape[i]) for i in (0, 1))
            lit |= abs(np.hypot(down[:, None], across) - radius) < _THICKNESS
        return lit
