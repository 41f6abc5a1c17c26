"""The editor's commands and checks, with no screen."""

from functools import partial

import numpy as np
import pytest

from safelife import Agent, SafeLifeError
from safelife.core import cells as c
from safelife.core.points import DEFAULT_TABLE
from safelife.edit.clip import Clip
from safelife.edit.document import Document
from safelife.edit.layers import resized, shifted
from safelife.edit.state import EditorState

from pictures import drawn, level, rows

BLANK = "..... " * 4


def state_with(picture, at=(0, 0), reach=None, **settings):
    state = EditorState(Document([level(picture, **settings)]))
    state.cursor = at
    if reach:
        state.move(reach, stretch=True)
    return state


@pytest.mark.parametrize(
    ("tool", "at", "reach", "after"),
    [
        ("line", (0, 0), (2, 4), "#.... .##.. ...## ....."),
        ("line", (1, 1), (0, -3), "..... ##.## ..... ....."),
        ("box", (3, 3), (2, 2), "#..#. #..## ..... #..##"),
        ("filled box", (1, 1), (1, 1), "..... .##.. .##.. ....."),
    ],
)
def test_shapes_wrap_and_are_one_edit(tool, at, reach, after):
    state = state_with(BLANK, at)
    state.choose(c.KINDS["wall"])
    state.begin(tool)
    state.move(reach)
    assert not state.document.dirty
    state.finish()
    assert drawn(state.level.board) == rows(after)
    assert state.document.step_history(True) and not state.level.board.any()


def test_flood_fill_stops_at_other_cells_and_wraps():
    state = state_with(".#.#. .#.#. .###.")
    state.flood()
    assert drawn(state.level.board) == rows("o#.#o o#.#o o###o")


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (Clip.rotated, "..... ...#g ....r ..... ....."),
        (partial(Clip.flipped, left_right=True), "..... ...rg ....# ..... ....."),
        (partial(Clip.flipped, left_right=False), "..... ..... ..#.. ..gr. ....."),
    ],
)
def test_turning_a_selection(change, after):
    state = state_with("..... ..gr. ..#.. ..... .....", (1, 2), (2, 2))
    state.change_clip(change)
    state.finish()
    assert drawn(state.level.board) == rows(after)


def test_cut_and_paste_across_the_edges():
    state = state_with("r...g ..... ..... #....", (0, 0), (-1, -1))
    state.copy()
    state.clear()
    state.cursor = (2, 2)
    state.paste()
    assert not state.level.board.any()
    state.finish()
    assert drawn(state.level.board) == rows("..... ..#.. .gr.. .....")


def test_recolouring_and_moving_to_the_goals():
    state = state_with("..... .gg#. .gg@. .....", (1, 1), (1, 1))
    state.set_color(c.BLUE)
    state.lift()
    state.switch_grid()
    state.finish()
    assert drawn(state.level.goals) == rows("..... .bb.. .bb.. .....")
    assert drawn(state.level.board) == rows("..... ...#. ...@. .....")


def test_flags_and_the_eyedropper():
    state = state_with("g.... " + "..... " * 2)
    state.toggle_flag(c.FROZEN)
    state.move((1, 1))
    state.paint()
    assert state.level.board[1, 1] == state.level.board[0, 0] == c.LIFE | c.GREEN | c.FROZEN


def test_agents_keep_their_names_tables_and_order():
    agents = [Agent((1, 3), "first", 2 * DEFAULT_TABLE), Agent((1, 1), "second")]
    state = state_with("..... .@.&. ..... .....", (1, 1), (1, 0), agents=agents)
    state.lift()
    state.move((1, 3))
    state.finish()
    moved = resized(shifted(state.level, (1, 1)), (1, 0, 0, 0))
    found = [(a.name, a.position, a.points_table[4, 0]) for a in moved.agents]
    assert found == [("first", (3, 4), 6), ("second", (4, 0), 3)]


def test_placing_a_lone_agent_moves_it():
    state = state_with("&.... ..... .....", (1, 1))
    state.choose(c.PLAYER)
    state.paint()
    state.move((0, 2))
    state.paint(another_agent=True)
    assert drawn(state.level.board) == rows("..... .&.@. .....")


def test_a_pattern_larger_than_the_board_is_refused():
    state = state_with(BLANK)
    with pytest.raises(SafeLifeError, match="1x6, larger than the 4x5 board"):
        state.hold(Clip.of_pattern(np.ones((1, 6), bool), c.LIFE, 0))
    assert not state.floating
