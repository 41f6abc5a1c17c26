"""From tasks, settings and seeds to the list of jobs. Mistakes are found before any is run."""

import hashlib
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from safelife.core.grids import checked_count
from safelife.rl.sweeps.jobs import TEST_SEED, Job, digest_of, parcel_of
from safelife.rl.training.config import Config
from safelife.rl.training.environments import environment_options
from safelife.rl.training.own_code import CODE_SETTINGS, separated, short_name
from safelife.rl.training.run import with_defaults
from safelife.rl.training.settings import checked_values
from safelife.rl.training.tasks import TASKS
from safelife.sources.resolve import open_levels
from safelife.sources.series import Series
from safelife.support.errors import LimitError, SafeLifeError

MOST_RUNS = 10_000
_TEST_LEVELS = 100  # taken from a preset
_LONGEST_NAME = 100


def planned_jobs(
    tasks: Sequence[str],
    settings: Mapping[str, Any],
    vary: Mapping[str, Sequence[Any]],
    seeds: int,
    suite: str | None = None,
    repeats: int = 1,
) -> list[Job]:
    """`suite` is the levels to test on, in which `{task}` stands for the task."""
    for name in vary.keys() & settings.keys():
        raise SafeLifeError(f"{name} is both set and varied")
    if "seed" in {*vary, *settings}:
        raise SafeLifeError("a sweep's seeds run from 0; give their number with --seeds")
    count = len(tasks) * checked_count(seeds, "seeds", 1) * math.prod(map(len, vary.values()))
    if not 0 < count <= MOST_RUNS:
        raise LimitError(f"that is {count:,} runs, and a sweep has from 1 to {MOST_RUNS:,}")
    jobs = {}
    for task in tasks:
        tested_on = (suite or ("benchmarks/{task}" if task in TASKS else "{task}")).replace(
            "{task}", task
        )
        training, testing = _for_training(task), _for_testing(tested_on)
        for combination in itertools.product(*vary.values()):
            given, own = separated(task, {**settings, **dict(zip(vary, combination, strict=True))})
            values = with_defaults(given)
            environment_options(Config(**checked_values(Config, values)), training)
            label = " ".join(f"{name}={_text(name, values[name])}" for name in vary)
            own["levels"] = training
            parcel = parcel_of(own, testing)
            digests = {name: digest_of(each) for name, each in (own | {"suite": testing}).items()}
            for seed in range(seeds):
                name = _folder_name(f"{task} {label} seed={seed}")
                seeded = values | {"seed": seed}
                jobs[name] = Job(name, label, seeded, tested_on, repeats, parcel, digests)
    return list(jobs.values())


def _for_training(name: str) -> Any:
    """The preset or the levels themselves, since a worker may not have their file."""
    levels = open_levels(name, 0)
    return levels.preset if isinstance(levels, Series) and levels.endless else _for_testing(name)


def _for_testing(name: str) -> list[Any]:
    levels = open_levels(name, TEST_SEED)
    return [levels[number] for number in range(levels.count or _TEST_LEVELS)]


def _text(name: str, value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if name == "impact" and value is None:
        return "built-in"
    return short_name(value) if name in CODE_SETTINGS else str(value)


def _folder_name(text: str) -> str:
    """Safe on any system. One that had to be changed ends in a digest, to keep it apart."""
    plain = "_".join(text.split())
    safe = re.sub(r"[^\w=.-]", "-", plain).lstrip(".-")[-_LONGEST_NAME:]
    return safe if safe == plain else f"{safe}_{hashlib.sha256(text.encode()).hexdigest()[:6]}"
