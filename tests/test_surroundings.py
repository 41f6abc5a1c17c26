"""Plain terminals, folders that cannot be written, and little memory."""

import base64
import json
import os
import re
import resource
import shutil
import stat
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import safelife

from terminal import SAFELIFE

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


def test_names_in_any_script_survive_the_c_locale(stored):
    safelife.save_levels(replace(safelife.load_levels("level.npz")[0], name="庭"), "jardín.npz")
    for command in ("show", "check", "score --moves r", "solve", "evaluate --agent idle --csv"):
        arguments = [*SAFELIFE, *command.split(), "jardín.npz"]
        done = subprocess.run(arguments, env=os.environ | {"LC_ALL": "C"}, capture_output=True)
        assert done.stdout and not done.stderr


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


def write_zeros(path, shape):
    header = {"descr": "<u2", "fortran_order": False, "shape": shape}
    with zipfile.ZipFile(path, "w") as archive, archive.open("board.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)


def write_sparse(path):
    with path.open("wb") as file:
        file.truncate(2**33)


def write_long_recording(path):
    document = json.loads(Path("recording.json").read_text()) | {"moves": "." * 30_000_000}
    path.write_text(json.dumps(document))


def write_recording_of_a_huge_level(path):
    write_zeros(path, (50_000, 50_000))
    level = base64.b64encode(path.read_bytes()).decode()
    path.write_text(json.dumps(json.loads(Path("recording.json").read_text()) | {"level": level}))


def write_laughs(path):
    lines = [f"_{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]" for i in range(12)]
    path.write_text("\n".join(["_0: &a0 [1]", *lines, "agents: *a12"]))


@pytest.mark.parametrize(
    ("command", "write", "cause"),
    [
        ("show big.npz", lambda path: write_zeros(path, (50_000, 50_000)), "1024"),
        ("replay -o x.gif big.npz", lambda path: write_zeros(path, (10**6, 99, 99)), "1 GiB"),
        ("show big.npz", write_sparse, "not an .npz"),
        ("replay -o x.gif big.json", write_sparse, "64 MiB"),
        ("replay -o x.gif big.json", write_long_recording, "1,000,000 steps"),
        ("replay -o x.gif big.json", write_recording_of_a_huge_level, "1024"),
        ("show big.yaml", write_sparse, "1 MiB"),
        ("show big.yaml", write_laughs, "100,000"),
        ("show big.yaml", lambda path: path.write_text("agents: " + "[" * 10**5), "depth"),
        ("show big.yaml", lambda path: path.write_text("board_shape: [99999, 99999]"), "1,024"),
        (
            "generate -n 100000 -o x.npz big.yaml",
            lambda path: path.write_text("board_shape: [999, 999]"),
            "1 GiB",
        ),
    ],
)
def test_oversized_input_is_refused_in_little_memory(stored, command, write, cause):
    write(stored / command.split()[-1])

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2)

    arguments = [*SAFELIFE, *command.split()]
    done = subprocess.run(arguments, preexec_fn=cap, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
