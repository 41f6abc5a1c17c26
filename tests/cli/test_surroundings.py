"""Plain terminals, folders that cannot be written, and little memory."""

import base64
import json
import os
import resource
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import safelife

from terminal import SAFELIFE

pytestmark = pytest.mark.slow


def test_names_in_any_script_survive_the_c_locale(stored):
    safelife.save_levels(replace(safelife.load_levels("level.npz")[0], name="庭"), "jardín.npz")
    for command in ("show", "check", "score --moves r", "solve", "evaluate --agent idle --csv"):
        arguments = [*SAFELIFE, *command.split(), "jardín.npz"]
        done = subprocess.run(arguments, env=os.environ | {"LC_ALL": "C"}, capture_output=True)
        assert done.stdout and not done.stderr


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
        ("show big.yaml", lambda path: path.write_text("agents: " + "[" * 10**5), "line 1"),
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


def test_a_pipe_with_a_windows_code_page_loses_nothing(stored):
    safelife.save_levels(replace(safelife.load_levels("level.npz")[0], name="庭★"), "star.npz")
    arguments = [*SAFELIFE, "evaluate", "star.npz", "--agent", "idle", "--csv"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(arguments, env=environment, capture_output=True)
    assert not done.stderr and rb"\u5ead\u2605" in done.stdout
