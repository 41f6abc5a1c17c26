"""One run of a sweep. It carries all that it needs, and brings back all that it makes."""

import contextlib
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle

from safelife import __version__
from safelife.rl.evaluation.benchmark import evaluate
from safelife.rl.evaluation.policies import of_run
from safelife.rl.training import loop
from safelife.rl.training.checkpoint import load_run
from safelife.rl.training.model import torch_threads
from safelife.rl.training.run import Run
from safelife.support.errors import FAULTS, SafeLifeError, describe_error

# So far from any training seed's series that levels made for the test are new to the agent.
TEST_SEED = 987_654_321


@dataclass(frozen=True)
class Job:
    name: str  # of its folder
    label: str  # what sets it apart from the task's other runs, but for the seed
    values: dict[str, Any]  # every setting
    suite: str
    repeats: int
    parcel: bytes  # the user's code, the levels to train on, and the levels to be tested on
    version: str = __version__

    @property
    def request(self) -> dict[str, Any]:
        """All that decides its result."""
        return {"settings": self.values, "suite": self.suite, "repeats": self.repeats}


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    error: str = ""


def parcel_of(own: dict[str, Any], suite: Any) -> bytes:
    """A user's own modules go along in full, since a worker may not have their files."""
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    with contextlib.ExitStack() as restore:
        for name in {getattr(each, "__module__", "") for each in own.values()}:
            file = getattr(module := sys.modules.get(name), "__file__", None)
            if file and not file.startswith(installed) and not name.startswith("safelife."):
                cloudpickle.register_pickle_by_value(module)
                restore.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps((own, suite))


def perform(job: Job) -> Outcome:
    """On one thread, so that the result does not depend on where it runs."""
    try:
        if job.version != __version__:
            raise SafeLifeError(f"the worker has SafeLife {__version__}, not {job.version}")
        with tempfile.TemporaryDirectory() as folder, torch_threads(1):
            result = _trained_and_tested(job, Path(folder))
            return Outcome(result, {p.name: p.read_bytes() for p in Path(folder).iterdir()})
    except FAULTS as error:
        return Outcome(error=describe_error(error))


def _trained_and_tested(job: Job, folder: Path) -> dict[str, Any]:
    own, suite = cloudpickle.loads(job.parcel)
    start = time.process_time()
    updates = loop.train(Run(job.values, own, loop.checked_device(None)), folder, threads=1)
    curve = list({point["step"]: point for point in updates if point}.values())
    seconds = time.process_time() - start
    agent = of_run(load_run(folder, own=own, precision="float32"))
    found = evaluate(suite, agent, TEST_SEED, repeats=job.repeats)
    kept = {name: found[name] for name in ("version", "mean", "standard_error")}
    kept |= {"fingerprint": found["suite"]["fingerprint"], "training_seconds": seconds}
    return job.request | kept | {"curve": curve}
