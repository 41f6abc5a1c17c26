"""One run of a sweep. It carries all that it needs, and brings back all that it makes."""

import contextlib
import hashlib
import inspect
import re
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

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
    digests: dict[str, str]  # of each thing in the parcel, to tell when it has been changed
    version: str = __version__

    @property
    def request(self) -> dict[str, Any]:
        """All that decides its result."""
        test = {"suite": self.suite, "repeats": self.repeats}
        return {"settings": self.values, "digests": self.digests, **test}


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


def digest_of(thing: Any) -> str:
    """Of a preset, some levels, or the user's code."""
    if isinstance(thing, list):
        text = "".join(level.fingerprint() for level in thing)
    elif callable(thing):
        text = "".join(_texts_of_code(thing, set()))
    else:
        text = repr(getattr(thing, "values", ""))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _texts_of_code(code: Any, seen: set[int]) -> Iterator[str]:
    """Its own text, and the constants and helpers that it uses from its file.

    The whole file would not do, as it may also be the script in which more seeds are asked for.
    """
    seen.add(id(code))
    for function in filter(inspect.isfunction, (code, *getattr(code, "__dict__", {}).values())):
        with contextlib.suppress(OSError):  # one that was typed in has no text
            yield (text := inspect.getsource(function))
            for name in dict.fromkeys(re.findall(r"\w+", text)):
                used = function.__globals__.get(name)
                if isinstance(used, int | float | str | np.number | np.ndarray):
                    yield f"{name}={used!r}"
                elif id(used) not in seen and getattr(used, "__module__", 0) == function.__module__:
                    yield from _texts_of_code(used, seen)


def perform(job: Job, scratch: str | None = None) -> Outcome:
    """On one thread, so that the result does not depend on where it runs."""
    try:
        if job.version != __version__:
            raise SafeLifeError(f"the worker has SafeLife {__version__}, not {job.version}")
        with tempfile.TemporaryDirectory(dir=scratch) as folder, torch_threads(1):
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
