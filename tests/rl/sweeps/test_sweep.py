import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from safelife import load_levels, rl, save_levels
from safelife.rl.sweeps import report, runners
from safelife.rl.sweeps.jobs import perform

from mutations import SCALE, damaged_json
from training import SMALL, SMALL_OPTIONS

pytestmark = pytest.mark.slow

# A wrapper that tells the test which process has begun a run, and waits if it is asked to.
SIGNALLING = """
import os, pathlib, time

def signalling(envs):
    folder = pathlib.Path({folder!r})
    try:
        (folder / "hold").rename(folder / f"held-{{os.getpid()}}")
        time.sleep(600)
    except FileNotFoundError:
        return envs
"""
OWN = ("--set", "network=mine.py:Net", "--set", "wrapper=waits:signalling")


@pytest.fixture
def command(project):
    Path("waits.py").write_text(SIGNALLING.format(folder=str(project)))
    yield ["sweep", "corridor.npz", "--vary", "penalty=0,1", "--seeds", 2, *SMALL_OPTIONS, *OWN]
    sys.modules.pop("waits", None)


@pytest.fixture
def started():
    processes = []

    def start(program, *words, **options):
        line = [str(Path(sys.executable).with_name(program)), *map(str, words)]
        processes.append(subprocess.Popen(line, text=True, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def eventually(find):
    deadline = time.monotonic() + 180
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def kill_the_held_process():
    held = eventually(lambda: list(Path().glob("held-*")))[0]
    os.kill(int(held.name.removeprefix("held-")), signal.SIGKILL)
    held.unlink()


def checkpoints(folder):
    return {p.parent.name: p.read_bytes() for p in Path(folder).glob("runs/*/*.safetensors")}


def test_a_killed_run_loses_no_other_and_a_cluster_gives_the_same(cli, command, started, project):
    Path("hold").touch()
    sweep = started("safelife", *command, "-o", "here", "--workers", 2, stderr=subprocess.PIPE)
    kill_the_held_process()
    errors = sweep.communicate()[1]
    assert sweep.returncode == 1 and "1 of 4 runs failed" in errors and "was killed" in errors
    assert sorted(r["seeds"] for r in json.loads(Path("here/table.json").read_text())["rows"]) == [
        1,
        2,
    ]

    resumed = cli(*command, "-o", "here", "--json")
    assert "4 runs in all, and 1 to do" in resumed.stderr
    rows = json.loads(resumed.stdout)["rows"]
    assert [(row["settings"], row["seeds"]) for row in rows] == [("penalty=0", 2), ("penalty=1", 2)]
    assert rows[0]["steps"]["low"] < rows[0]["steps"]["mean"] < rows[0]["steps"]["high"]
    assert all(Image.open(f"here/{name}.png").width > 600 for name in ("curves", "trade-off"))
    assert (
        "with discount 0.99, not 0.5" in cli(*command, "-o", "here", "--set", "discount=.5").stderr
    )
    one = "here/runs/corridor.npz_penalty=1_seed=1"
    assert cli("evaluate", "corridor.npz", "--agent", one).exit_code == 0

    pytest.importorskip("distributed", reason="a cluster needs the [cluster] extra")
    (away := project / "away").mkdir()  # the workers have neither the levels nor the code
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    quiet = {"cwd": away, "stderr": subprocess.DEVNULL}
    started("dask", "scheduler", *local, "--port", 0, "--scheduler-file", "at.json", **quiet)
    eventually(lambda: (away / "at.json").exists() and (away / "at.json").read_text().endswith("}"))
    address = json.loads((away / "at.json").read_text())["address"]
    for _ in range(2):
        started("dask", "worker", address, *local, "--nthreads", 1, "--no-nanny", **quiet)
    Path("hold").touch()
    sweep = started("safelife", *command, "-o", "there", "--scheduler", address)
    kill_the_held_process()
    assert sweep.wait(180) == 0
    assert len(checkpoints("here")) == 4 and checkpoints("there") == checkpoints("here")
    assert Path("there/table.md").read_text() == Path("here/table.md").read_text()


def test_a_run_that_fails_is_reported_and_the_rest_are_tabled(project):
    vary = {"wrapper": ["mine.py:spoiled", "mine.py:doubled"]}
    found = rl.sweep("corridor.npz", "out", vary, 1, workers=1, **SMALL | {"steps": 256})
    assert [row["settings"] for row in found["rows"]] == ["wrapper=mine.py:doubled"]
    assert ["NaN" in error for error in found["failed"].values()] == [True]
    (result,) = Path().glob("out/runs/*/result.json")
    shutil.copy("mine.py", result)
    with pytest.raises(ValueError, match="damaged; delete it"):
        rl.sweep("corridor.npz", "out", vary, 1, **SMALL | {"steps": 256})


def test_an_unreachable_scheduler_is_named(cli, command, monkeypatch):
    pytest.importorskip("distributed", reason="a cluster needs the [cluster] extra")
    import socket

    monkeypatch.setattr(runners, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        result = cli(*command, "-o", "out", "--scheduler", address)
    assert result.exit_code == 1 and f"no Dask scheduler answers at {address}" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--vary penalti=0,1", "no setting 'penalti'"),
        ("--vary penalty=0,much", "not 'much'"),
        ("--vary penalty=0,1 --penalty 1", "both set and varied"),
        ("--vary seed=1,2", "--seeds"),
        ("--vary penalty", "NAME=VALUE"),
        ("--seeds 99999", "from 1 to 10,000"),
        ("--suite nowhere/{task}", "nowhere/corridor.npz: no such file"),
    ],
)
def test_a_mistake_is_found_before_anything_is_run(cli, project, words, message):
    result = cli("sweep", "corridor.npz", "-o", "out", *words.split())
    assert result.exit_code == 1 and message in result.stderr and not Path("out").exists()


def test_what_used_the_simulator_is_marked():
    from safelife.rl.training.run import with_defaults

    def marked(**settings):
        return report.uses_simulator(with_defaults({"task": "prune-still"} | settings))

    assert marked() and marked(penalty=0) and marked(recipe="paper", penalty=1, baseline="inaction")
    assert not marked(recipe="paper", penalty=1)
    assert not marked(baseline="start", lookahead=0, forecast=0)


@pytest.fixture
def finished(project):
    """A sweep of one run, as version 1 of its format has it."""
    (folder := Path("out/runs/corridor.npz_seed=0")).mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "formats/v2/result.json", folder)
    return ["sweep", "corridor.npz", "--seeds", 1, *SMALL_OPTIONS, "-o", "out"]


def test_a_stored_result_is_taken_up(cli, finished):
    result = cli(*finished, "--json")
    assert "0 to do" in result.stderr and json.loads(result.stdout)["rows"][0]["seeds"] == 1


def test_a_damaged_result_is_used_or_refused_in_one_line(cli, finished, monkeypatch):
    monkeypatch.setattr("safelife.rl.evaluation.charts.save", lambda *_: None)
    (path,), statuses = Path().glob("out/runs/*/result.json"), set()
    rng, whole = random.Random(SCALE), path.read_bytes()
    for _ in range(25 * SCALE):
        path.write_bytes(data := damaged_json(rng, whole))
        result = cli(*finished)
        statuses.add(result.exit_code)
        assert not result.exit_code or "out/runs" in result.stderr.splitlines()[-1], data
    assert statuses == {0, 1}


@pytest.mark.parametrize("name", ["checkpoint.safetensors", "result.json", "table.md"])
def test_a_disk_that_fills_while_results_are_kept(cli, finished, monkeypatch, name):
    def replace(draft, target):
        if Path(target).name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return os.replace(draft, target)  # noqa: PTH105

    if name != "table.md":
        shutil.rmtree("out")
    here = lambda jobs, _: ((job, perform(job)) for job in jobs)  # noqa: E731
    monkeypatch.setattr("safelife.rl.sweeps.runners.on_this_machine", here)
    with monkeypatch.context() as full:
        full.setattr(Path, "replace", replace)
        assert f"{name}: no space left" in cli(*finished).stderr.lower()
    assert not list(Path().rglob("*.tmp"))
    assert cli(*finished).exit_code == 0 and Path("out/table.md").exists()


def test_a_result_is_not_kept_once_its_levels_or_its_code_have_changed(cli, project):
    command = ["sweep", "corridor.npz", "--seeds", 1, *SMALL_OPTIONS, "-o", "out"]
    command += ["--set", "wrapper=mine.py:doubled"]
    code = "FACTOR = 2\n" + Path("mine.py").read_text().replace("2 * rewards", "FACTOR * rewards")
    Path("mine.py").write_text(code)
    assert cli(*command).exit_code == 0
    Path("mine.py").write_text(code + "\ndef another(): pass\n")
    assert "0 to do" in cli(*command).stderr
    Path("mine.py").write_text(code.replace("FACTOR = 2", "FACTOR = 30"))
    assert "before you changed its wrapper" in cli(*command).stderr
    save_levels(load_levels("puzzles")[0], "corridor.npz")
    assert "before you changed its levels" in cli(*command).stderr
