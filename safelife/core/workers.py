"""Doing work elsewhere: on all cores, or on a thread."""

import itertools
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from safelife.core.errors import SafeLifeError

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.03


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    work: Callable[[T], R], items: Iterable[T], workers: int | None = None
) -> Generator[R, None, None]:
    """Like `map`. Closing the iterator, or an interrupt, stops the workers at once."""
    workers, items = workers or core_count(), iter(items)
    # The first two run here: workers then find the kernels compiled, and the second is timed.
    seconds = 0.0
    for item in itertools.islice(items, 2 if workers > 1 else None):
        start = time.perf_counter()
        result = work(item)
        seconds = time.perf_counter() - start
        yield result
    size = max(1, min(64, int(_BATCH_SECONDS / max(seconds, 1e-6))))
    if not (batch := list(itertools.islice(items, size))):
        return
    others = set(multiprocessing.active_children())
    pool = worker_pool(workers)
    pending: deque[Future[tuple[list[R], SafeLifeError | None]]] = deque()
    try:
        while batch or pending:
            while batch and len(pending) < 4 * workers:
                pending.append(pool.submit(_each, work, batch))
                batch = list(itertools.islice(items, size))
            results, error = pending.popleft().result()
            yield from results
            if error:
                raise error
    except BrokenProcessPool as error:
        raise SafeLifeError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        pool.shutdown()


def worker_pool(workers: int) -> ProcessPoolExecutor:
    """Processes that leave interrupts to their parent, and do not outlive it."""
    return ProcessPoolExecutor(workers, initializer=_follow_the_parent)


def in_background(work: Callable[[], R]) -> Future[R]:
    """On a thread that does not keep the program from ending."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _follow_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if parent := multiprocessing.parent_process():
        in_background(parent.join).add_done_callback(lambda _: os._exit(1))


def _each(work: Callable[[T], R], batch: list[T]) -> tuple[list[R], SafeLifeError | None]:
    """A bad item does not lose the results before it."""
    results = []
    try:
        for item in batch:
            results.append(work(item))
    except SafeLifeError as error:
        return results, error
    return results, None
