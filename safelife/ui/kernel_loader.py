"""Loading the kernels behind the first frame."""

import gc
import threading

import numpy as np

from safelife.core.cells import KINDS, LIFE, PLAYER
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
        _compile_the_rest()


def _compile_the_rest() -> None:
    """On a first launch, so that the first hint, walk or endless level need not wait for it."""
    from safelife.generate.annealer import anneal
    from safelife.generate.level import generate
    from safelife.plan.expand import expand
    from safelife.plan.random_play import play_at_random
    from safelife.plan.solve import solve
    from safelife.rooms.room import make_room
    from safelife.sources.resolve import open_preset

    if not expand.is_cached():
        solve(Level(np.diag(np.array([PLAYER, KINDS["exit"], 0, LIFE], np.uint16))), effort=0.01)
    if not play_at_random.is_cached():
        make_room("easy", 0)
    if not anneal.is_cached():
        generate(open_preset("presets/prune-still"), 0)
