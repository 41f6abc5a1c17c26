"""Doing work on all cores."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import time
import types
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from safelife.support.background import in_background
from safelife.support.errors import SafeLifeError

STOP_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
_BATCH_SECONDS, _ALONE_SECONDS = 0.03, 0.5


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Threads or processes, started at the first job, and again after a fork or being pickled."""

    def __init__(self, size: int, processes: bool = False, fork: bool = True) -> None:
        self._size, self._processes, self._fork = size, processes, fork
        self._executor: Executor | None = None
        self._pid = 0

    @property
    def running(self) -> bool:
        """If not, jobs that it was given earlier will never be done."""
        return self._pid == os.getpid()

    def submit[R](self, work: Callable[..., R], *arguments: Any) -> Future[R]:
        if not (self._executor and self.running):
            self._pid, self._executor = (
                os.getpid(),
                (
                    ProcessPoolExecutor(self._size, _start_method(self._fork), _follow_the_parent)
                    if self._processes
                    else ThreadPoolExecutor(self._size)
                ),
            )
        if not self._processes:
            return self._executor.submit(work, *arguments)
        with worker_deaths_named(), _starting_workers():
            return self._executor.submit(work, *arguments)

    def close(self, wait: bool = False) -> None:
        if self._executor and self.running:
            self._executor.shutdown(wait, cancel_futures=True)
        self._executor, self._pid = None, 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, (self._size, self._processes, self._fork)


@contextlib.contextmanager
def worker_deaths_named() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool as error:
        raise SafeLifeError("a worker process was killed, or could not start") from error


def in_parallel[T, R](work: Callable[[T], R], items: Iterable[T], workers: int) -> Generator[R]:
    """Like `map`. Closing the iterator, or an interrupt, stops the workers at once."""
    items = iter(items)
    # A short job is done before workers could start. A long one leaves them its compiled kernels.
    seconds = spent = 0.0
    for number, item in enumerate(items):
        start = time.perf_counter()
        result = work(item)
        seconds = time.perf_counter() - start
        yield result
        spent += seconds * bool(number)  # the first also loads the kernels
        if workers > 1 and spent > _ALONE_SECONDS:
            break
    size = max(1, min(64, int(_BATCH_SECONDS / max(seconds, 1e-6))))
    others, pool = set(multiprocessing.active_children()), Pool(workers, processes=True)
    pending: deque[Future[tuple[list[R], SafeLifeError | None]]] = deque()
    batches = _batches(items, size)
    try:
        while True:
            for batch in itertools.islice(batches, 4 * workers - len(pending)):
                pending.append(pool.submit(_each, work, *batch))
            if not pending:
                return
            with worker_deaths_named():
                results, error = pending.popleft().result()
            yield from results
            if error:
                raise error
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        pool.close(wait=True)


def _start_method(fork: bool) -> Any:
    """The program's own, but for a fork server, which a forked child cannot use."""
    method = multiprocessing.get_context().get_start_method()
    return multiprocessing.get_context("spawn" if method == "forkserver" or not fork else method)


@contextlib.contextmanager
def _starting_workers() -> Iterator[None]:
    """A new worker must not run the user's script again, or meet Ctrl-C before it is ready."""
    main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
    masked = hasattr(signal, "pthread_sigmask")
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS) if masked else ()
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        if masked:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_the_parent() -> None:
    """Workers leave interrupts to their parent, and do not outlive it."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    if parent := multiprocessing.parent_process():
        in_background(parent.join).add_done_callback(lambda _: os._exit(1))


def _batches[T](items: Iterator[T], size: int) -> Iterator[tuple[list[T], SafeLifeError | None]]:
    """An item that cannot be read ends them, and its error follows the items before it."""
    while True:
        batch, error = _each(lambda item: item, itertools.islice(items, size))
        if not (batch or error):
            return
        yield batch, error
        if error:
            return


def _each[T, R](
    work: Callable[[T], R], batch: Iterable[T], last: SafeLifeError | None = None
) -> tuple[list[R], SafeLifeError | None]:
    """A bad item does not lose the results before it."""
    results = []
    try:
        for item in batch:
            results.append(work(item))
    except SafeLifeError as error:
        return results, error
    return results, last
