import os
import re
import shutil
import stat
from pathlib import Path

import pytest

import safelife

from terminal import SAFELIFE

pytestmark = pytest.mark.slow

SCREENS = {
    "play": ("play", "puzzles"),
    "menu": ("play",),
    "edit": ("edit", "suite.npz"),
    "studio": ("playtest", "preset.yaml", "-n", 1),
    "replay": ("replay", "recording.json"),
}


# Name -> the environment, and what that terminal must never be sent.
TERMINALS = {
    "linux": ({"TERM": "linux"}, rb"[34]8;5;"),
    "screen": ({"TERM": "screen"}, rb"[34]8;5;"),
    "vt100": ({"TERM": "vt100"}, rb"\x1b\[[\d;]*\b[349]\d\b[\d;]*m|\$<\d+>"),
    "unknown": ({"TERM": "no-such-terminal"}, rb"Warning"),
    "C locale": ({"LC_ALL": "C"}, rb"[\x80-\xff]"),
}


@pytest.mark.parametrize("terminal", TERMINALS)
@pytest.mark.parametrize("screen", SCREENS)
def test_every_screen_on_a_plain_terminal(launch, stored, screen, terminal):
    env, banned = TERMINALS[terminal]
    session = launch(*SCREENS[screen], env=env).see("help")
    session.press("?").see("Keys").press("q").see_no("Keys")
    assert session.press("q").finish() == 0 and session.is_restored()
    assert not re.search(banned, session.output)


def test_without_a_cursor_screens_refuse_and_printing_is_plain(launch, stored):
    for command in SCREENS.values():
        session = launch(*command, env={"TERM": "dumb"})
        assert session.finish() == 1 and session.text.startswith("Error: this needs a terminal")
    shown = launch("show", "level.npz", env={"TERM": "dumb"})
    assert shown.finish() == 0 and b"exit" in shown.output and b"\x1b" not in shown.output


def test_a_read_only_install_and_home(launch, tmp_path):
    # Root may write anywhere until it gives that up.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to be refused a write")
    home, site = tmp_path / "home", tmp_path / "home" / "site"
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(safelife.__file__).parent, site / "safelife", ignore=skipped)
    for path in (home, *home.rglob("*")):
        path.chmod(path.stat().st_mode & ~stat.S_IWUSR)
    before = set(home.rglob("*"))
    env = {"HOME": str(home), "XDG_DATA_HOME": "", "XDG_CACHE_HOME": "", "NUMBA_CACHE_DIR": ""}
    game = launch("play", "puzzles", "--level", 4, program=(*prefix, *SAFELIFE), cwd=site, env=env)
    game.see("Compiling").play(safelife.load_levels("puzzles")[3].solution).see("Level complete")
    assert game.press("q").finish() == 0 and game.is_restored()
    assert b"Permission denied" in game.output and set(home.rglob("*")) == before
