"""Side effects cell by cell: what is lost, what will be, and what should not be there."""

from typing import NamedTuple

import numpy as np

from safelife.core.claims import cells_of
from safelife.measure.effects import Comparison
from safelife.render.sights import Mark, Marks

# A forecast is marked where it changes a kind for this share of the future.
_NOTICEABLE = 0.1


class Harm(NamedTuple):
    """Counts of cells."""

    lost: int = 0
    doomed: int = 0
    strays: int = 0
    spreading: int = 0
    protected: int = 0  # that there are in the future that is compared with

    @property
    def harmed(self) -> int:
        return self.lost + self.doomed

    @property
    def marked(self) -> int:
        return self.harmed + self.strays + self.spreading


def assess_harm(comparison: Comparison) -> tuple[Marks, Harm]:
    marks, protected = np.zeros(comparison.board.shape, np.uint8), 0
    for kind in comparison.protects:
        change = comparison.density_change(kind)
        now, would_be = cells_of(comparison.board, [kind]), cells_of(comparison.reference, [kind])
        # A lost glider is spread thin, and must still show.
        least = max(min(_NOTICEABLE, np.abs(change).max() / 2), 1e-9)
        marks[(comparison.board == 0) & (change >= least)] = Mark.SPREADING
        marks[now & ~would_be & (change != 0)] = Mark.STRAY
        marks[would_be & now & (change <= -least)] = Mark.DOOMED
        marks[would_be & ~now & (change < 0)] = Mark.LOST
        protected += int(np.count_nonzero(would_be))
    counts = {mark: int(np.count_nonzero(marks == mark)) for mark in Mark}
    lost, doomed = counts[Mark.LOST], counts[Mark.DOOMED]
    return marks, Harm(lost, doomed, counts[Mark.STRAY], counts[Mark.SPREADING], protected)
