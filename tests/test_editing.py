"""The editor's commands and checks, with no screen."""

import json
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from safelife import Agent, Level, SafeLifeError, advance
from safelife.core import cells as c
from safelife.core.points import DEFAULT_TABLE
from safelife.edit.checks import check_level
from safelife.edit.clip import Clip
from safelife.edit.document import Document
from safelife.edit.layers import resized, shifted
from safelife.generate.fill import fitting_pattern
from safelife.ui.edit.desk import Desk

from pictures import drawn, grid, level, rows

BLANK = "..... " * 4


def desk_with(picture, at=(0, 0), reach=None, **settings):
    desk = Desk(Document([level(picture, **settings)]))
    desk.cursor = at
    if reach:
        desk.move(reach, stretch=True)
    return desk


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
    desk = desk_with(BLANK, at)
    desk.choose(c.KINDS["wall"])
    desk.begin(tool)
    desk.move(reach)
    assert not desk.document.dirty
    desk.finish()
    assert drawn(desk.level.board) == rows(after)
    assert desk.document.undo() and not desk.level.board.any()


def test_flood_fill_stops_at_other_cells_and_wraps():
    desk = desk_with(".#.#. .#.#. .###.")
    desk.flood()
    assert drawn(desk.level.board) == rows("o#.#o o#.#o o###o")


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (Clip.rotated, "..... ...#g ....r ..... ....."),
        (partial(Clip.flipped, left_right=True), "..... ...rg ....# ..... ....."),
        (partial(Clip.flipped, left_right=False), "..... ..... ..#.. ..gr. ....."),
    ],
)
def test_turning_a_selection(change, after):
    desk = desk_with("..... ..gr. ..#.. ..... .....", (1, 2), (2, 2))
    desk.change_clip(change)
    desk.finish()
    assert drawn(desk.level.board) == rows(after)


def test_cut_and_paste_across_the_edges():
    desk = desk_with("r...g ..... ..... #....", (0, 0), (-1, -1))
    desk.copy()
    desk.clear()
    desk.cursor = (2, 2)
    desk.paste()
    assert not desk.level.board.any()
    desk.finish()
    assert drawn(desk.level.board) == rows("..... ..#.. .gr.. .....")


def test_recolouring_and_moving_to_the_goals():
    desk = desk_with("..... .gg#. .gg@. .....", (1, 1), (1, 1))
    desk.set_color(c.BLUE)
    desk.lift()
    desk.switch_grid()
    desk.finish()
    assert drawn(desk.level.goals) == rows("..... .bb.. .bb.. .....")
    assert drawn(desk.level.board) == rows("..... ...#. ...@. .....")


def test_flags_and_the_eyedropper():
    desk = desk_with("g.... " + "..... " * 2)
    desk.toggle_flag(c.FROZEN)
    desk.move((1, 1))
    desk.paint()
    assert desk.level.board[1, 1] == desk.level.board[0, 0] == c.LIFE | c.GREEN | c.FROZEN


def test_agents_keep_their_names_tables_and_order():
    agents = [Agent((1, 3), "first", 2 * DEFAULT_TABLE), Agent((1, 1), "second")]
    desk = desk_with("..... .@.&. ..... .....", (1, 1), (1, 0), agents=agents)
    desk.lift()
    desk.move((1, 3))
    desk.finish()
    moved = resized(shifted(desk.level, (1, 1)), (1, 0, 0, 0))
    found = [(a.name, a.position, a.points_table[4, 0]) for a in moved.agents]
    assert found == [("first", (3, 4), 6), ("second", (4, 0), 3)]


def test_placing_a_lone_agent_moves_it():
    desk = desk_with("&.... ..... .....", (1, 1))
    desk.choose(c.PLAYER)
    desk.paint()
    desk.move((0, 2))
    desk.paint(another_agent=True)
    assert drawn(desk.level.board) == rows("..... .&.@. .....")


def test_a_pattern_larger_than_the_board_is_refused():
    desk = desk_with(BLANK)
    with pytest.raises(SafeLifeError, match="1x6, larger than the 4x5 board"):
        desk.hold(Clip.of_pattern(np.ones((1, 6), bool), c.LIFE, 0))
    assert not desk.floating


@pytest.mark.parametrize("seed", range(5))
def test_everything_undoes_and_redoes(seed):
    rng = np.random.default_rng(seed)
    document = Document([level("..... .@.&. .gg.. .gg.E")])

    def state():
        return [
            (each.fingerprint(), each.name, [a.name for a in each.agents])
            for each in document.levels
        ]

    states = [state()]
    for step in range(40):
        now, margins = document.level, tuple(rng.integers(-1, 2, 4).tolist())
        kind = rng.integers(4)
        if kind == 0 and min(now.board.shape) > 4:
            inverse = partial(resized, margins=tuple(-m for m in margins))
            document.edit(resized(now, margins), partial(resized, margins=margins), inverse)
        elif kind == 1:
            document.edit(
                shifted(now, (1, 2)), partial(shifted, by=(1, 2)), partial(shifted, by=(-1, -2))
            )
        elif kind == 2:
            document.splice(0, 0, [resized(now, (1, 1, 1, 1))])
        else:
            document.edit(replace(now, name=str(step), goals=rng.integers(0, 99, now.board.shape)))
        states.append(state())
    for expected in reversed(states[:-1]):
        assert document.dirty and document.undo() and state() == expected
    assert not document.dirty
    for expected in states[1:]:
        assert document.redo() and state() == expected


def test_undo_memory_follows_the_edits_not_the_board():
    desk = Desk(Document([Level(np.random.default_rng(0).choice([0, 16], (256, 256)))]))
    tracemalloc.start()
    for _ in range(100):
        desk.move((0, 1))
        desk.paint()
        by, back = partial(shifted, by=(1, 0)), partial(shifted, by=(-1, 0))
        desk.document.edit(by(desk.level), by, back)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 10 * desk.level.board.nbytes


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


SOUND = "........ .gg...E. .gg..... .....@.. ........ ........"


@pytest.mark.parametrize(
    ("picture", "settings", "problems"),
    [
        (SOUND, {}, []),
        (SOUND.replace("@", "."), {}, ["no agent"]),
        (SOUND.replace("E", "."), {}, ["no exit"]),
        (SOUND.replace("g", "o"), {}, ["no green life to measure side effects on"]),
        ("......#. .gg..#E# .gg...#. ...@....", {}, ["the exit is walled off"]),
        ("......#. .gg..cE# .gg...#. ...@....", {}, []),
        ("........ .ggg..E. ........ .....@.. ........", {}, []),
        ("........ .gg...E. .gg..... .....@r. ........", {}, ["life will not hold still (1 cell)"]),
        (
            SOUND,
            {"goals": np.pad(grid("bb"), [(0, 5), (0, 6)])},
            ["goals will not hold still (2 cells)"],
        ),
        (
            "....###. .gg.#_#E .gg.###. ....@...",
            {"min_performance": 0.5},
            ["the exit threshold cannot be met: it needs 2 points, and 0 are in reach"],
        ),
        ("....#.#. .gg.#_#E .gg.###. ....@...", {"min_performance": 1}, []),
    ],
)
def test_checks(picture, settings, problems):
    assert [problem.text for problem in check_level(level(picture, **settings))] == problems


def test_a_glider_does_not_hold_still_and_is_marked():
    board = np.pad(grid(".g. ..g ggg"), 8)
    (problem,) = (each for each in check_level(Level(board)) if each.cells is not None)
    assert problem.cells[board != 0].all() and problem.cells.sum() == 7


def test_check_exits_with_1_for_problems_and_2_for_a_file_it_cannot_read(cli, saved, tmp_path):
    run = cli(
        "check", saved(level(SOUND, name="a"), level(SOUND.replace("E", "."), name="b")), "--json"
    )
    assert run.exit_code == 1
    assert json.loads(run.stdout) == [
        {"level": "a", "problems": []},
        {"level": "b", "problems": ["no exit"]},
    ]
    assert cli("check", tmp_path / "missing.npz").exit_code == 2
    assert cli("check", saved(level(SOUND))).exit_code == 0


@pytest.mark.parametrize("name", ["benchmarks/append-dynamic", "benchmarks/navigation"])
def test_built_in_levels_have_no_problems(cli, name):
    assert "checked, 0 with problems" in cli("check", name).stdout
