"""A sweep's folder: a folder for each finished run, and the report on them."""

import contextlib
import json
import math
import os
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from typing import Any

from safelife.core.grids import checked_count
from safelife.files.atomic import atomic_write
from safelife.measure.figures import HEADLINES
from safelife.rl.sweeps import report, runners
from safelife.rl.sweeps.jobs import Job, Outcome
from safelife.rl.sweeps.plan import planned_jobs
from safelife.rl.training import loop
from safelife.rl.training.own_code import CODE_SETTINGS, short_name
from safelife.support.errors import SafeLifeError
from safelife.support.workers import core_count

RESULT_NAME, FORMAT_VERSION = "result.json", 1
_LARGEST_FIGURE = 1e25


class Sweep:
    """A run is finished once its result is written, which is after its other files."""

    def __init__(self, jobs: Sequence[Job], folder: Path) -> None:
        self.jobs, self.folder = jobs, folder
        self.results = {job.name: found for job in jobs if (found := self._stored(job))}
        self.failures: dict[str, str] = {}

    def run(self, workers: int | None, scheduler: str | None) -> Generator[Job]:
        """Those that are not finished. Yields each when it has been saved, or has failed."""
        jobs = [job for job in self.jobs if job.name not in self.results]
        workers = checked_count(core_count() if workers is None else workers, "workers", 1)
        with contextlib.ExitStack() as stack:
            if scheduler and jobs:
                finished = runners.on_cluster(
                    jobs, stack.enter_context(runners.connected(scheduler))
                )
            else:
                finished = runners.on_this_machine(jobs, workers)
            for job, outcome in stack.enter_context(contextlib.closing(finished)):
                if outcome.error:
                    self.failures[job.name] = outcome.error
                else:
                    self._keep(job, outcome)
                yield job

    def write_report(self) -> dict[str, Any]:
        groups = report.grouped(self.jobs, self.results)
        document = {"version": FORMAT_VERSION, "rows": report.rows(groups), "failed": self.failures}
        if groups:
            report.write(groups, document, self.folder)
        return document

    def _keep(self, job: Job, outcome: Outcome) -> None:
        result = outcome.result | {"format": FORMAT_VERSION}
        (folder := self.folder / "runs" / job.name).mkdir(parents=True, exist_ok=True)
        for name, data in (outcome.files | {RESULT_NAME: json.dumps(result).encode()}).items():
            with atomic_write(folder / Path(name).name) as file:
                file.write(data)
        self.results[job.name] = result

    def _stored(self, job: Job) -> dict[str, Any] | None:
        if not (path := self.folder / "runs" / job.name / RESULT_NAME).exists():
            return None
        try:
            result = json.loads(path.read_bytes())
            newer = result["format"] > FORMAT_VERSION
            stored, wanted = (_flattened(each) for each in (result, job.request))
            _check_figures(result)
            changed = [k for k, digest in job.digests.items() if result["digests"].get(k) != digest]
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            raise SafeLifeError(f"{path} is damaged; delete it to do that run again") from error
        if newer:
            raise SafeLifeError(f"{path} needs a newer SafeLife; please upgrade")
        for name, value in wanted.items():
            if stored.get(name) != value:
                raise SafeLifeError(
                    f"{path.parent} holds a run with {name} {stored.get(name)}, not {value}; "
                    "choose another folder"
                )
        if changed:
            raise SafeLifeError(
                f"{path.parent} was run before you changed its {changed[0]}; choose another "
                "folder, or delete this run"
            )
        return result


def _check_figures(result: dict[str, Any]) -> None:
    """Those that the report reads."""
    figures = [result["mean"][name] for name in HEADLINES]
    figures += [each for point in result["curve"] for each in (point["step"], *point.values())]
    if not all(math.isfinite(each) and abs(each) < _LARGEST_FIGURE for each in figures):
        raise ValueError("a figure is out of range")


def _flattened(request: dict[str, Any]) -> dict[str, Any]:
    values = request["settings"] | {name: request[name] for name in ("suite", "repeats")}
    return values | {name: short_name(values[name]) for name in CODE_SETTINGS}


def sweep(
    tasks: str | Sequence[str],
    folder: str | os.PathLike[str],
    vary: Mapping[str, Sequence[Any]] | None = None,
    seeds: int = 3,
    *,
    suite: str | None = None,
    repeats: int = 1,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """What `safelife sweep` does. Gives the table's `rows`, and the runs that `failed`."""
    tasks = [tasks] if isinstance(tasks, str) else tasks
    jobs = planned_jobs(tasks, settings, vary or {}, seeds, suite, repeats)
    with loop.claimed(Path(folder)):
        work = Sweep(jobs, Path(folder))
        for _ in work.run(workers, scheduler):
            pass
        return work.write_report()
