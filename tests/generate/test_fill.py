import numpy as np
import pytest

from safelife import advance
from safelife.core import cells as c
from safelife.generate.fill import fitting_pattern

from pictures import grid


@pytest.mark.parametrize("period", [1, 2, 3])
def test_a_generated_fill_fits_what_is_there(period):
    board = np.pad(grid("gg...g gg...g .....g ##...."), [(3, 13), (3, 13)])
    area = np.zeros(board.shape, bool)
    area[1:19, 1:18] = True
    added = fitting_pattern(board, board * 0, area, period, seed=0)
    filled = np.where(added, c.LIFE, board)
    assert added.sum() > 8 and not (added & ~area).any() and not board[added].any()
    assert ((advance(filled, 2 * period) ^ filled) & c.ALIVE).sum() == 0
    assert (advance(filled)[board != 0] == advance(board)[board != 0]).all()
