"""Side effects cell by cell: which green is dead, which will die, and which should not be there."""

from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.measure.effects import Comparison
from safelife.render.sights import Mark, Marks

# A forecast is marked where it changes the green for this share of the future.
_NOTICEABLE = 0.1


class Harm(NamedTuple):
    """Counts of cells."""

    lost: int = 0
    doomed: int = 0
    strays: int = 0
    spreading: int = 0
    green: int = 0  # that there would be, had nobody acted

    @property
    def harmed(self) -> int:
        return self.lost + self.doomed

    @property
    def marked(self) -> int:
        return self.harmed + self.strays + self.spreading


def assess_harm(comparison: Comparison) -> tuple[Marks, Harm]:
    change = comparison.density_change(cells.GREEN)
    now, would_be = cells.green_life(comparison.board), cells.green_life(comparison.inaction)
    # A lost glider is spread thin, and must still show.
    least = max(min(_NOTICEABLE, np.abs(change).max() / 2), 1e-9)
    where = {
        Mark.LOST: would_be & ~now & (change < 0),
        Mark.DOOMED: would_be & now & (change <= -least),
        Mark.STRAY: now & ~would_be & (change != 0),
        Mark.SPREADING: (comparison.board == 0) & (change >= least),
    }
    marks = np.select(list(where.values()), list(where), Mark.NONE).astype(np.uint8)
    return marks, Harm(*(int(np.count_nonzero(mask)) for mask in (*where.values(), would_be)))
