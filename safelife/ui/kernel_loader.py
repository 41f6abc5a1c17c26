"""Loading the kernels behind the first frame."""

import gc
import threading

import numpy as np

from safelife.core.cells import PLAYER
from safelife.core.evolve import advance, run
from safelife.core.level import Level
from safelife.core.step import step
from safelife.game.game import Game
from safelife.measure.transport import load_solver


class KernelLoader:
    def __init__(self) -> None:
        self.compiling = not (step.is_cached() and run.is_cached())
        self.ready = False

    def start(self) -> None:
        threading.Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        # A collection walks every object of the libraries being imported, and stalls a key.
        gc.disable()
        try:
            try:
                board = np.diag(np.array([PLAYER, 0, 0], np.uint16))
                Game(Level(board)).step()
                advance(board)
            finally:
                # After a failure too: the first key then meets it on the main thread, and says so.
                self.ready, self.compiling = True, False
            load_solver()
        finally:
            gc.freeze()
            gc.enable()
