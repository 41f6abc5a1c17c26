"""A full disk, and a kill, in the middle of every kind of save.

Both come from a limit on file size. A write past it fails, or with SIGXFSZ left to its default,
ends the process on the spot."""

import resource
import shutil
import signal
import sys
from importlib.util import find_spec

import pytest

from safelife.rl import evaluate

from terminal import FINISH

pytestmark = pytest.mark.slow

# Name -> the command, and the file that it replaces.
COMMANDS = {
    "generate": ("generate preset.yaml -n 2 -f -o suite.npz", "suite.npz"),
    "solve": ("solve level.npz -f -o level.npz", "level.npz"),
    "text": ("convert suite.npz old.safelife -f", "old.safelife"),
    "chart": ("evaluate level.npz --agent idle -f -o old.png", "old.png"),
    "picture": ("show suite.npz -f -o old.png", "old.png"),
    "film": ("replay recording.json -f -o old.gif", "old.gif"),
    "episodes": ("evaluate level.npz --agent idle -f --record .", "001-"),
    "checkpoint": ("train prune-still --steps 321 -o .", "checkpoint.safetensors"),
}


# Name -> the command, the keys that save, the file, and what is said when that fails.
SCREENS = {
    "levels": ("edit suite.npz", "s", "suite.npz", "Not saved"),
    "text": ("edit mine.safelife", "s", "mine.safelife", "Not saved"),
    "tuning": ("playtest preset.yaml -n 1", ["right"], ".yaml", "Autosave failed"),
    "run": ("play run --seed 7", ".", "progress.json", "not being saved"),
    "autosave": ("edit suite.npz", "w", ".base", "Autosave failed"),
    "pattern": ("edit suite.npz", ["ctrl+a", "E", "old.rle", "enter", "y"], "old.rle", "too large"),
    "preset": ("playtest preset.yaml -n 1", ["right", "s"], "preset.yaml", "too large"),
    "progress": ("play level.npz --seed 5", ".", "progress.json", "not being saved"),
    "recording": ("play level.npz --seed 5", [FINISH], ".json", "File too large"),
}


def contents(folder):
    """Of every file but drafts, locks and logs."""
    passing = (".tmp", ".lock", "tfevents")
    files = (p for p in folder.rglob("*") if p.is_file() and not any(s in p.name for s in passing))
    return {path: path.read_bytes() for path in files}


@pytest.fixture
def before(stored, data_folder, tmp_path):
    for name in ("old.png", "old.gif", "old.rle", "old.safelife"):
        (stored / name).write_text("what was here")
    (stored / "mine.safelife").write_text("board:\n @.E\n ...\n ...\n")
    data_folder.mkdir(parents=True)
    shutil.copy(stored / "progress.json", data_folder)
    return contents(tmp_path)


def start(launch, command, killed):
    handling = "SIG_DFL" if killed else "SIG_IGN"
    code = f"from signal import *; signal(SIGXFSZ, {handling}); import safelife.cli as c; c.main()"
    session = launch(*command.split(), program=(sys.executable, "-B", "-c", code))
    resource.prlimit(session.child.pid, resource.RLIMIT_CORE, (0, 0))
    return session


def fill_the_disk(session, room=8):
    resource.prlimit(session.child.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))


def check_outcome(session, killed, name, folder, before):
    drafts = [path.name for path in folder.rglob("*.tmp")]
    if killed:
        assert session.child.signalstatus == signal.SIGXFSZ and any(name in d for d in drafts)
    else:
        assert not drafts and b"Traceback" not in session.output, session.text
    assert contents(folder) == before


@pytest.mark.parametrize("killed", [False, True], ids=["full disk", "kill"])
@pytest.mark.parametrize("kind", COMMANDS)
def test_commands(launch, cli, before, tmp_path, kind, killed):
    command, name = COMMANDS[kind]
    if kind == "checkpoint" and not find_spec("torch"):
        pytest.skip("training needs the [train] extra")
    evaluate("level.npz", "idle")  # compiled, so that the save is the first write
    session = start(launch, command, killed)
    fill_the_disk(session, 10**5 if kind == "checkpoint" else 8)
    if session.finish() is not None:
        assert session.child.exitstatus == 1 and "File too large" in session.text
    check_outcome(session, killed, name, tmp_path, before)


@pytest.mark.parametrize("killed", [False, True], ids=["full disk", "kill"])
@pytest.mark.parametrize("kind", SCREENS)
def test_screens(launch, before, tmp_path, kind, killed):
    command, keys, name, told = SCREENS[kind]
    session = start(launch, command, killed).see("help")
    fill_the_disk(session)
    session.press(*keys)
    if not killed:
        session.see(told).child.kill(signal.SIGTERM)
    session.finish()
    assert killed or session.is_restored()
    check_outcome(session, killed, name, tmp_path, before)


@pytest.mark.parametrize("command", ["score level.npz --moves r", "train prune-still -o run"])
def test_a_disk_that_is_full_from_the_first_launch(launch, stored, monkeypatch, command):
    """Compiled kernels and logs cannot be written either."""
    if "train" in command and not find_spec("torch"):
        pytest.skip("training needs the [train] extra")
    if "score" in command:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(stored / "cache"))
    session = start(launch, command, killed=False)
    fill_the_disk(session)
    assert session.finish() == ("train" in command) and b"Traceback" not in session.output
    assert ("Error: " if "train" in command else "performance") in session.text
