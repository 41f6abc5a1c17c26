import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from safelife import Route, cell, load_levels

from pictures import drawn
from samples import HEDGE, ROOM, START


def with_crate(level):
    board = level.board.copy()
    board[1, 2] = cell("crate")
    return replace(level, board=board)


def test_converting_there_and_back_keeps_the_users_own_keys(cli, tmp_path):
    first, text, last = (tmp_path / name for name in ("a.npz", "b.safelife", "c.npz"))
    np.savez(first, board=HEDGE.board, notes=np.arange(3))
    assert cli("convert", first, text).exit_code == cli("convert", text, last).exit_code == 0
    assert (
        cli("convert", first).stdout == text.read_text() and "  #.@.g.g.E.#\n" in text.read_text()
    )
    assert [cli("diff", a, b).exit_code for a, b in ((first, text), (last, first))] == [0, 0]
    with np.load(last) as arrays:
        assert arrays["notes"].tolist() == [0, 1, 2]
    assert "--force" in cli("convert", first, text).stderr


def test_a_pattern_becomes_a_level(cli, tmp_path):
    (tmp_path / "block.rle").write_text("x = 2, y = 2\n2o$2o!")
    cli("convert", tmp_path / "block.rle", path := tmp_path / "block.safelife")
    assert (
        drawn(load_levels(path)[0].board)[4] == "....gg...." and cli("check", path).exit_code == 0
    )


@pytest.mark.parametrize(
    "command",
    ["show", "check", "solve", "score --moves r", "evaluate --agent idle", "playtest --report"],
)
def test_every_command_reads_text(cli, saved, command):
    name, *options = command.split()
    text, binary = (saved(HEDGE, name=f"levels{suffix}") for suffix in (".safelife", ".npz"))
    expected = cli(name, binary, *options).stdout
    assert expected and cli(name, text, *options).stdout == expected


def test_diff_names_levels_cells_and_properties(cli, saved):
    changed = replace(with_crate(HEDGE), min_performance=0.5, routes=[Route("cut", "rR", "fail")])
    old = saved(ROOM, HEDGE, START, name="old.npz")
    new = saved(changed, replace(ROOM, name="hall"), replace(with_crate(START), name="new"))
    run = cli("diff", old, new)
    assert run.exit_code == 1
    for line in (
        "tub: removed",
        "new: added",
        "  min_performance: -1.0 -> 0.5",
        "  route 'cut': (none) -> rR (fail)",
        "  row 1, column 2: empty -> crate",
        "    #....#....#  ->  #.c..#....#",
        "  renamed from room",
    ):
        assert line in run.stdout.splitlines()
    assert run.stdout.count("moved from place") == 1
    assert cli("diff", old, "missing").exit_code == 2


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_from_git(saved, tmp_path):
    def git(*words):
        settings = ["-c", f"diff.safelife.command={sys.executable} -m safelife diff"]
        settings += ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        return subprocess.check_output(["git", *settings, *words], cwd=tmp_path, env=env, text=True)

    (tmp_path / ".gitattributes").write_text("*.npz diff=safelife\n")
    git("init", "-q")
    git("add", saved(HEDGE))
    assert "hedge: added" in git("diff", "--cached")
    saved(with_crate(HEDGE))
    assert "row 1, column 2: empty -> crate" in git("diff")
