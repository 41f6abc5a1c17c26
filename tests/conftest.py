import lzma
import shutil
import signal
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import safelife
from safelife.cli import main
from safelife.edit.checks import review
from safelife.files.recordings import Recording

from pictures import played
from samples import MINE, MOVES, ROOM, START
from terminal import Session

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the real player's progress."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "safelife"


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the original's levels and recorded results are not beside this checkout")
    return folder


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The working folder, holding a file of each of our formats."""
    folder = shutil.copytree(Path(__file__).with_name("formats") / "v1", tmp_path / "stored")
    packed = folder / "checkpoint.safetensors.xz"
    packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def cli():
    return lambda *args: CliRunner().invoke(main, [str(a) for a in args], catch_exceptions=False)


@pytest.fixture
def saved(tmp_path):
    def save(*levels, name="levels.npz"):
        safelife.save_levels(levels, tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def compiled():
    """So that no test of a screen waits for the compiler."""
    game = safelife.Game(safelife.load_levels("puzzles")[0])
    game.step()
    safelife.solve(game.level)
    review(safelife.generate_level("prune-dynamic", 0))
    safelife.generate_level("rooms/easy", 0)


@pytest.fixture
def launch(compiled):
    sessions = []

    def start(*args, **options):
        sessions.append(Session(*args, **options))
        return sessions[-1]

    yield start
    for session in sessions:
        # Left to itself, pexpect gives a killed child a tenth of a second to go.
        session.child.kill(signal.SIGKILL)
        session.child.wait()
        session.child.close()


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.yaml").write_text(MINE)
    return tmp_path / "mine.yaml"


@pytest.fixture(params=["level", "suite"])
def annotated(request, tmp_path):
    """A file with keys of its user's own, and a check that it still has them."""
    path, arrays = tmp_path / "own.npz", {"board": ROOM.board, "title": 7}
    if request.param == "suite":
        suite = np.zeros(
            2, [("board", "u2", ROOM.board.shape), ("grade", "f4", 2), ("position", "U3")]
        )
        suite["board"], suite["grade"], suite["position"] = ROOM.board, [[1, 2], [3, 4]], "top"
        arrays = {"levels": suite, "title": 7}
    np.savez(path, **arrays, notes=np.array([{"by": "me"}]), version=3)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("README", "mine")

    def check():
        with np.load(path, allow_pickle=True) as file:
            assert (file["notes"][0], file["version"], file["title"]) == ({"by": "me"}, 3, 7)
            assert file["README"] == b"mine" and "format_version" in file
            if request.param == "suite":
                assert file["levels"]["grade"][:2].tolist() == [[1, 2], [3, 4]]
                assert file["levels"]["user_position"][0] == "top"

    return path, check


@pytest.fixture
def ours(tmp_path):
    """A recording of ours."""
    Recording(START, 9, [(".urdlURDL".index(letter),) for letter in MOVES]).save(
        tmp_path / "r.json"
    )
    return tmp_path / "r.json"


@pytest.fixture
def theirs(tmp_path):
    """The same game, as the original records one."""
    games = [played(START, MOVES[:n], 9) for n in range(len(MOVES) + 1)]
    np.savez(tmp_path / "r.npz", board=[g.board for g in games], goals=[g.goals for g in games])
    return tmp_path / "r.npz"
