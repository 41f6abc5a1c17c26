import errno
import io
import os
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from safelife import Agent, LevelError, load_levels, save_levels
from safelife.core import cells
from safelife.core.points import DEFAULT_TABLE

from pictures import grid, level

BOARD = grid("..... ...@. .c... &...E")


@pytest.fixture
def npz(tmp_path):
    def write(**arrays):
        np.savez(tmp_path / "file.npz", **arrays)
        return tmp_path / "file.npz"

    return write


def described(each):
    agents = [agent.name for agent in each.agents]
    return each.fingerprint(), each.name, each.title, each.lesson, each.solution, agents


def test_a_bare_board_gets_the_defaults(npz):
    (found,) = load_levels(npz(board=BOARD, notes=np.array([{}]), title=7, seed=None))
    assert (found.name, found.min_performance, found.spawn_prob) == ("file", -1, 0.3)
    assert [(a.name, a.position) for a in found.agents] == [("agent0", (1, 3)), ("agent1", (3, 0))]
    assert not found.goals.any() and not found.classic


@pytest.mark.parametrize("dtype", ["int16", ">u2", "int32", "uint64"])
def test_any_integer_type_keeps_the_top_bit(npz, dtype):
    assert (load_levels(npz(board=np.asfortranarray(BOARD.astype(dtype))))[0].board == BOARD).all()


def test_the_old_layout_is_x_then_y_with_an_orientation(npz):
    path = npz(board=BOARD, agent_loc=[0, 3], orientation=2, **{"class": "any.where.GameOfLife"})
    (found,) = load_levels(path)
    assert found.agents[0].position == (3, 0) and found.classic
    assert cells.facing_of(found.board[3, 0]) == 2


def test_stored_positions_only_order_the_agents(npz):
    tables = [DEFAULT_TABLE * n for n in (1, 2, 3)]
    places = [[99, -5], [3, 0], [0, 0]]
    path = npz(board=BOARD, agent_locs=places, agent_names=[b"a", b"b", b"c"], points_table=tables)
    found = [(a.name, a.position, a.points_table[4, 0]) for a in load_levels(path)[0].agents]
    assert found == [("a", (1, 3), 3), ("b", (3, 0), 6)]
    assert load_levels(npz(board=grid("... .o. ..."), agent_loc=[0, 0]))[0].agents == ()


def test_everything_survives_saving_even_in_a_mixed_suite(saved):
    pair = level("..... .@.&. .....", agents=[Agent((1, 3), "Zoë", -DEFAULT_TABLE)], name="two")
    wordy = level(
        "... .@_ ...", title="水", lesson="a\nb", solution="R", classic=True, spawn_prob=1
    )
    levels = [wordy, pair, level("... ... ..."), replace(wordy, name="a longer name")]
    for count in (1, 4):
        assert list(map(described, load_levels(saved(*levels[:count])))) == list(
            map(described, levels[:count])
        )


def test_we_write_the_layout_that_the_original_reads(saved):
    one = level("..... ...@. .....")
    with np.load(saved(one)) as file:
        assert file["agent_locs"].tolist() == [[1, 3]] and file["format_version"] == 1
        assert file["class"] == "safelife.safelife_game.SafeLifeGame"
    with np.load(saved(one, one)) as file:
        assert file["levels"]["points_table"].shape == (2, 1, 8, 9)


def test_a_failed_save_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    path = saved(level("... .@. ..."))
    before = path.read_bytes()

    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space.*levels.npz"):
        save_levels([level("... ... ...")], path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_saving_keeps_links_and_permissions(saved, tmp_path):
    path = saved(level("... .@. ..."))
    path.chmod(0o600)
    (tmp_path / "link.npz").symlink_to(path)
    saved(level("... ... ...", name="new"), name="link.npz")
    assert load_levels(path)[0].name == "new" and path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"weights": np.ones(3)}, "neither 'board' nor 'levels'"),
        ({"board": BOARD.astype(float)}, "must hold integers"),
        ({"board": BOARD[:2]}, "2x5, but sides run from 3 to 1024"),
        ({"board": np.zeros((3, 1025), "u2")}, "sides run"),
        ({"board": np.stack([BOARD] * 7)}, "a recording of 7 frames"),
        ({"board": np.array([None])}, "pickled"),
        ({"levels": np.array([{}])}, "pickled"),
        ({"levels": np.arange(3)}, "not a list of records"),
        ({"levels": np.zeros(0, [("board", "u2", (3, 3))])}, "1 to 100,000 levels"),
        ({"board": BOARD, "goals": BOARD.T}, "4x5 but the goal grid is 5x4"),
        ({"board": BOARD, "class": "os.system"}, "unknown class 'os.system'"),
        ({"board": BOARD, "spawn_prob": 3}, "spawn_prob must be from 0 to 1"),
        ({"board": BOARD, "min_performance": np.nan}, "min_performance"),
        ({"board": BOARD, "points_table": np.ones((1, 8, 8))}, "points_table"),
        ({"board": BOARD, "points_table": np.full((1, 8, 9), 0.5)}, "whole numbers"),
        ({"board": BOARD, "agent_locs": [1, 2, 3]}, "pairs of integers"),
        ({"board": np.diag(np.int8([1, 3, 3])), "agent_loc": [0, 0]}, "the original of 2018"),
        ({"board": BOARD, "format_version": 3}, "newer SafeLife"),
        ({"board": np.full((20, 20), cells.PLAYER)}, "400 agents"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(npz, cli, arrays, cause):
    run = cli("show", npz(**arrays))
    assert run.exit_code == 1 and not run.stdout
    assert run.stderr.count("\n") == 1 and "file.npz" in run.stderr and cause in run.stderr


@pytest.mark.parametrize(("keep", "cause"), [(0, "empty"), (1, "not an .npz"), (200, "cut short")])
def test_a_partial_file(saved, keep, cause):
    path = saved(level("... .@. ..."))
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(LevelError, match=cause):
        load_levels(path)


def test_a_huge_declared_size_is_refused_before_unpacking(tmp_path):
    header = io.BytesIO()
    layout = {"descr": [("board", "<u2", (1024, 1024))], "fortran_order": False, "shape": (9999,)}
    np.lib.format.write_array_header_1_0(header, layout)
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w") as archive:
        archive.writestr("levels.npy", header.getvalue())
    with pytest.raises(LevelError, match="limit is 1 GiB"):
        load_levels(tmp_path / "bomb.npz")
