"""Where a sweep's jobs run. Outcomes come as they are ready, and a failure is one of them."""

import contextlib
import logging
import multiprocessing
import tempfile
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from safelife.rl.extras import require
from safelife.rl.sweeps.jobs import Job, Outcome, perform
from safelife.support.errors import SafeLifeError
from safelife.support.workers import Pool

Finished = Generator[tuple[Job, Outcome]]

_CONNECT_SECONDS = 10


def on_this_machine(jobs: Sequence[Job], workers: int) -> Finished:
    """Each worker is a pool of its own, so that one that is killed takes no other run with it."""
    others = set(multiprocessing.active_children())
    # PyTorch's threads do not survive a fork.
    pools = [Pool(1, processes=True, fork=False) for _ in range(workers)]
    waiting, idle = deque(jobs), pools[:]
    running: dict[Future[Outcome], tuple[Job, Pool]] = {}
    scratch = tempfile.TemporaryDirectory()  # ours, as a worker that is killed cannot tidy up
    try:
        while waiting or running:
            while waiting and idle:
                job, pool = waiting.popleft(), idle.pop()
                running[pool.submit(perform, job, scratch.name)] = job, pool
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, pool = running.pop(future)
                if future.exception():
                    pool.close()
                idle.append(pool)
                yield job, _outcome_of(future)
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        for pool in pools:
            pool.close(wait=True)
        scratch.cleanup()


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    require("cluster", "distributed")
    from distributed import Client

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its troubles are raised as well
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SafeLifeError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "its address, such as tcp://127.0.0.1:8786"
        ) from error
    with client:
        yield client


def on_cluster(jobs: Sequence[Job], client: Any) -> Finished:
    """Dask gives the job of a worker that dies to another."""
    from distributed import as_completed

    running = {client.submit(perform, job, pure=False): job for job in jobs}
    for future in as_completed(list(running), loop=client.loop):
        job, outcome = running.pop(future), _outcome_of(future)
        if client.status != "running":
            raise SafeLifeError("the Dask scheduler has gone. The same command resumes the sweep")
        future.release()
        yield job, outcome


def _outcome_of(future: Any) -> Outcome:
    try:
        return future.result()
    except BrokenProcessPool:
        return Outcome(error="its process was killed, perhaps for want of memory")
    except Exception as error:
        return Outcome(error=f"{type(error).__name__}: {error}")
