"""Damaged files of every kind either work or are refused in one line."""

import contextlib
import random
import shutil
from pathlib import Path

import pytest

from safelife import SafeLifeError
from safelife.files import rle
from safelife.files.progress import Progress
from safelife.ui.app import App
from safelife.ui.menu import Menu
from safelife.ui.terminal import Terminal

from mutations import SCALE, damaged_archive, damaged_json, damaged_text

pytestmark = pytest.mark.slow

VERSION_2 = Path(__file__).parents[1] / "formats" / "v2"
LEVEL_COMMANDS = ["show {} --goals", "check {}", "score {} --moves rRd", "evaluate {} --agent idle"]


def variants(path, damage, count):
    """Each is put in the file's place."""
    rng, whole = random.Random(f"{path.name} {SCALE}"), path.read_bytes()
    for _ in range(count * SCALE):
        path.write_bytes(data := damage(rng, whole))
        yield data


@pytest.mark.parametrize(
    ("name", "damage", "count", "commands"),
    [
        ("level.npz", damaged_archive, 80, LEVEL_COMMANDS),
        ("suite.npz", damaged_archive, 80, LEVEL_COMMANDS),
        ("v2.npz", damaged_archive, 40, LEVEL_COMMANDS),
        ("v2.safelife", damaged_text, 60, [*LEVEL_COMMANDS, "convert {} out.npz -f"]),
        ("preset.yaml", damaged_text, 150, ["generate {} --seed 1 -f -o out.npz"]),
        ("recording.json", damaged_json, 50, ["replay {} -f -o out.gif"]),
    ],
)
def test_commands_refuse_in_one_line(stored, cli, name, damage, count, commands):
    statuses = set()
    for suffix in (".npz", ".safelife"):
        shutil.copy(VERSION_2 / f"suite{suffix}", f"v2{suffix}")
    for data in variants(stored / name, damage, count):
        for command in commands:
            result = cli(*command.format(name).split())
            statuses.add(result.exit_code)
            assert "\x1b" not in result.output, data
            if result.exit_code and "with problems" not in result.stdout:
                assert result.stderr.splitlines()[-1].startswith("Error: "), data
        assert (stored / name).read_bytes() == data
    assert statuses - {2} == {0, 1}


@pytest.mark.parametrize(
    "text",
    [b"#N Glider\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n", b"!Name: it\n.O\n..O\nOOO\n"],
)
def test_patterns(tmp_path, text):
    path, opened = tmp_path / "pattern.rle", 0
    path.write_bytes(text)
    for _ in variants(path, damaged_text, 300):
        with contextlib.suppress(SafeLifeError):
            assert rle.read_pattern(path).ndim == 2
            opened += 1
    assert 0 < opened < 300 * SCALE


@pytest.mark.parametrize("version", [1, 2])
def test_the_menu_opens_on_any_progress_file_and_none_is_lost(stored, compiled, version):
    kept_aside = 0
    if version == 2:
        shutil.copy(VERSION_2 / "progress-with-run.json", stored / "progress.json")
    for data in variants(stored / "progress.json", damaged_json, 60 // version):
        app = App(Terminal(), Progress(stored))
        for aside in stored.glob("progress.damaged-*.json"):
            assert aside.read_bytes() == data
            aside.unlink()
            kept_aside += 1
        app.kernels.ready = True
        app.push(menu := Menu(app, None))
        for _ in range(3):
            assert "SafeLife" in app.frame(24, 80).text()
            menu.handle("enter")
            app.screens[-1].tick()
            app.frame(24, 80)
            del app.screens[1:]
            menu.handle("down")
    assert 0 < kept_aside < 60 // version * SCALE
