"""A training run's folder: its lock, its logs and its checkpoints."""

import contextlib
import statistics
import threading
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import filelock
import torch
from torch.utils.tensorboard import SummaryWriter

from safelife.rl.training.checkpoint import save_run
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.run import Run
from safelife.support.errors import SafeLifeError
from safelife.support.workers import core_count

_LOG_STEPS = 10_000
_SAVE_SECONDS = 30
# The network is small: more threads than this only get in each other's way.
_MOST_THREADS, _MOST_WORKERS = 4, 4


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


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


def train(run: Run, folder: Path, threads: int | None = None) -> Generator[dict, None, None]:
    """Yields the latest logged means after each update. Closing it early saves the run."""
    on_cpu = next(run.network.parameters()).is_cpu
    workers = 0 if threads else min(_MOST_WORKERS, core_count() - (_MOST_THREADS if on_cpu else 1))
    torch.set_num_threads(threads or (min(_MOST_THREADS, core_count()) if on_cpu else 1))
    # Adam's averages for unused weights decay into denormals, which are many times slower.
    torch.set_flush_denormal(True)
    window = Metrics()
    latest: dict[str, float] = {}
    logged_step, logged_at = run.step, time.monotonic()
    saved_at = logged_at
    with (
        _quiet_log_thread(),
        # What a killed run logged after its last checkpoint is dropped.
        SummaryWriter(str(folder), purge_step=run.step + 1, flush_secs=10) as log,
        contextlib.closing(run.updates(max(0, workers))) as reports,
    ):
        for report in reports:
            for name, values in report.items():
                window.add(name, *values)
            last = run.step >= run.config.steps
            try:
                yield latest
            except GeneratorExit:
                last = True
            now = time.monotonic()
            if last or run.step // _LOG_STEPS > logged_step // _LOG_STEPS:
                window.add("speed/steps_per_second", (run.step - logged_step) / (now - logged_at))
                for name, values in window.items():
                    latest[name] = statistics.fmean(values)
                    log.add_scalar(name, latest[name], run.step)
                window, logged_step, logged_at = Metrics(), run.step, now
            if last or now - saved_at > _SAVE_SECONDS:
                save_run(run, folder)
                log.flush()
                saved_at = now
            if last:
                return


@contextlib.contextmanager
def _quiet_log_thread() -> Iterator[None]:
    """TensorBoard's thread would print a traceback for a full disk, which it also raises here."""
    report = threading.excepthook
    threading.excepthook = lambda failure: isinstance(failure.exc_value, OSError) or report(failure)
    try:
        yield
    finally:
        threading.excepthook = report
