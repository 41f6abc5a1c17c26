"""A training run's folder: its lock, its logs and its checkpoints."""

import contextlib
import ctypes
import statistics
import sys
import threading
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import filelock
import torch
from torch.utils.tensorboard import SummaryWriter

from safelife.rl.training.checkpoint import save_run
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.model import torch_threads
from safelife.rl.training.run import Run
from safelife.support.errors import SafeLifeError
from safelife.support.workers import core_count

_LOG_STEPS, _LOG_POINTS = 10_000, 40
_SAVE_SECONDS, _TRIM_SECONDS = 30, 3
# The networks are small: more threads than this only get in each other's way.
_MOST_THREADS, _MOST_WORKERS = 4, 4


def checked_device(wanted: str | None) -> str:
    """With None, a GPU if there is one."""
    other = "mps" if torch.backends.mps.is_available() else "cpu"
    best = "cuda" if torch.cuda.is_available() else other
    if wanted not in (None, "cpu", best):
        raise SafeLifeError(f"PyTorch finds no {wanted} device here")
    return wanted or best


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Two runs in one folder would overwrite each other."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(timeout=0)
    except filelock.Timeout as error:
        raise SafeLifeError(f"{folder} is in use by another training run") from error
    with lock:
        yield


def train(run: Run, folder: Path, threads: int | None = None) -> Generator[dict]:
    """Yields the latest logged means, and their step. Closing it early saves the run."""
    on_cpu = run.model.device.type == "cpu"
    # The symmetric network is so small that threads would only wait for each other.
    most = _MOST_THREADS if on_cpu and run.config.network != "symmetric" else 1
    workers = 0 if threads else min(_MOST_WORKERS, core_count() - most)
    # Often enough for a curve, and seldom enough for some episodes to have ended in between.
    log_steps = min(run.config.steps // _LOG_POINTS, 500 * run.config.environments)
    log_steps = max(log_steps, _LOG_STEPS)
    window = Metrics()
    latest: dict[str, float] = {}
    logged_step, logged_at = run.step, time.monotonic()
    saved_at = trimmed_at = logged_at
    with (
        torch_threads(threads or min(most, core_count())),
        _no_denormals(),
        _quiet_log_thread(),
        # What a killed run logged after its last checkpoint is dropped.
        SummaryWriter(str(folder), purge_step=run.step + 1, flush_secs=10) as log,
        contextlib.closing(run.updates(max(0, workers))) as reports,
    ):
        for report in reports:
            for name, values in report.items():
                window.add(name, *values)
            last = run.step >= run.config.steps
            now = time.monotonic()
            if last or run.step // log_steps > logged_step // log_steps:
                window.add("speed/steps_per_second", (run.step - logged_step) / (now - logged_at))
                means = {name: statistics.fmean(values) for name, values in window.items()}
                for name, mean in means.items():
                    log.add_scalar(name, mean, run.step)
                latest = means | {"step": run.step}
                window, logged_step, logged_at = Metrics(), run.step, now
            if last or now - saved_at > _SAVE_SECONDS:
                save_run(run, folder)
                log.flush()
                saved_at = now
            if now - trimmed_at > _TRIM_SECONDS:
                _give_back_free_memory()
                trimmed_at = now
            try:
                yield latest
            except GeneratorExit:
                save_run(run, folder)
                return


def _give_back_free_memory() -> None:
    """glibc cannot always reuse the holes that PyTorch's aligned blocks leave in its heap.

    They would add up to gigabytes in half an hour.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextlib.contextmanager
def _no_denormals() -> Iterator[None]:
    """Adam's averages for unused weights decay into them, and they are many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextlib.contextmanager
def _quiet_log_thread() -> Iterator[None]:
    """TensorBoard's thread would print a traceback for a full disk, which it also raises here."""
    report = threading.excepthook
    threading.excepthook = lambda failure: isinstance(failure.exc_value, OSError) or report(failure)
    try:
        yield
    finally:
        threading.excepthook = report
