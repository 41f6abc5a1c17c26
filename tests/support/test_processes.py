"""Forks, worker processes and threads, each tried in a script of its own."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import pytest

from terminal import SAFELIFE

pytestmark = pytest.mark.slow


def run(tmp_path, code, **env):
    (tmp_path / "script.py").write_text(textwrap.dedent(code))
    command = [sys.executable, "-W", "ignore", tmp_path / "script.py"]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | env
    )


@pytest.mark.parametrize(
    "options", ["'prune-still'", "'puzzles', threads=2", "'default', workers=1"]
)
def test_a_vector_environment_goes_on_alike_in_a_forked_child(tmp_path, compiled, options):
    done = run(
        tmp_path,
        f"""
        import os, signal, zlib
        from safelife.rl import SafeLifeVectorEnv

        envs = SafeLifeVectorEnv(4, {options}, time_limit=2, side_effects=False)
        envs.reset(seed=0)
        envs.step([1, 2, 3, 4])
        if child := os.fork():
            os.waitpid(child, 0)
        signal.alarm(30)
        print([zlib.crc32(envs.step([5] * 4)[0].tobytes()) for _ in range(30)], flush=True)
        envs.close()
        child or os._exit(0)
        """,
    )
    child, parent = done.stdout.splitlines()
    assert child == parent


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_needs_no_main_guard(tmp_path, compiled, method):
    done = run(
        tmp_path,
        f"""
        import multiprocessing, safelife, safelife.rl as rl

        multiprocessing.set_start_method("{method}", force=True)
        print("once")
        from safelife.support import workers

        workers._ALONE_SECONDS = 0
        envs = rl.SafeLifeVectorEnv(3, "prune-still", workers=1)
        envs.reset(seed=0)
        envs.close()
        print(rl.evaluate("puzzles", "planner", count=4, workers=2)["mean"]["exited"])
        """,
    )
    assert (done.stdout, done.stderr) == ("once\n1.0\n", "")


def test_a_library_call_starts_no_process_unasked(tmp_path, compiled):
    done = run(
        tmp_path,
        """
        import multiprocessing, safelife, safelife.rl as rl

        multiprocessing.process.BaseProcess.start = None
        print(rl.evaluate(safelife.load_levels("puzzles")[:4], "planner")["mean"]["exited"])
        """,
    )
    assert done.stdout == "1.0\n", done.stderr


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_ctrl_c_while_workers_start_is_quiet(launch, tmp_path, method):
    # A new interpreter reads this file as it starts, and so is held up before it is a worker.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, time, pathlib\n"
        "if any('spawn_main' in word or 'forkserver import' in word for word in sys.orig_argv):\n"
        f"    pathlib.Path('{tmp_path}/starting').touch(); time.sleep(1)\n"
    )
    code = (
        f"import multiprocessing as m, safelife.cli as c; m.set_start_method('{method}'); c.main()"
    )
    arguments = ("generate", "prune-still", "-n", 9999, "--workers", 2, "-o", tmp_path / "out.npz")
    session = launch(
        *arguments, program=(sys.executable, "-c", code), env={"PYTHONPATH": str(tmp_path)}
    )
    session.until((tmp_path / "starting").exists)
    time.sleep(0.1)
    assert session.press("ctrl+c").finish() == 128 + signal.SIGINT
    assert b"Traceback" not in session.output and b"Fatal" not in session.output


def test_with_numba_switched_off_commands_work_and_python_says_why(tmp_path, compiled):
    command = [*SAFELIFE, "score", "puzzles", "--moves", "r"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 0 and not done.stderr
    code = "import safelife as s; s.Game(s.load_levels('puzzles')[0]).step()"
    assert "unset NUMBA_DISABLE_JIT" in run(tmp_path, code, NUMBA_DISABLE_JIT="1").stderr


def test_a_short_job_starts_no_workers(monkeypatch):
    from safelife.support import workers

    monkeypatch.setattr(workers, "_ALONE_SECONDS", 60)
    assert list(workers.in_parallel(lambda _: os.getpid(), range(9), 2)) == [os.getpid()] * 9
