"""The benchmark protocol: each level once, for at most 1,000 steps, actions sampled."""

import itertools
import math
import os
import statistics
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from safelife.core.chance import checked_seed
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.files.progress import Progress
from safelife.files.recordings import Recording
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.measure.figures import BENCHMARK_STEPS, HEADLINES, Result, results_as_json
from safelife.measure.penalties import BASELINES
from safelife.rl.envs.batch import Batch
from safelife.rl.evaluation import policies
from safelife.rl.evaluation.recorded import RecordedGames
from safelife.rl.training.config import CHECKPOINT_NAME
from safelife.sources.collection import Collection
from safelife.sources.resolve import open_levels
from safelife.sources.series import nth_seed
from safelife.support.errors import LevelError, SafeLifeError
from safelife.support.text import suggestion
from safelife.support.workers import in_parallel

# Each planner's objective.
PLANNERS = {"planner": "measure", "careless": "careless"}
PLANNERS |= {f"planner-{baseline}": baseline for baseline in BASELINES}
NAMED_AGENTS = ("idle", "random", *PLANNERS, "human")
_SUITE_SIZE = 100  # the levels taken from a preset
_CELLS_AT_ONCE = 2**21

AgentLike = str | os.PathLike[str] | Callable[[np.ndarray], Any]


class Trial(NamedTuple):
    """A level to be played. Its number, from 0, and the seed fix the agent's own draws."""

    number: int
    level: Level
    seed: int
    repeat: int = 0  # how often the same level has come before


@dataclass(frozen=True)
class Episode:
    number: int
    results: list[Result]  # one for each agent
    recording: Recording


Player = Callable[[Iterable[Trial]], Generator[Episode, None, None]]


def evaluate(
    levels: str | os.PathLike[str] | Iterable[Level],
    agent: AgentLike,
    seed: int = 0,
    *,
    count: int | None = None,
    workers: int = 1,
) -> dict[str, Any]:
    """What `safelife evaluate --json` prints. `agent` is as `--agent`, or a function itself.

    `count` takes only the first levels. Only with `workers` above 1 are processes started.
    """
    if isinstance(levels, str | os.PathLike):
        collection = open_levels(levels, checked_seed(seed))
    else:
        collection = Collection("", "the levels", [list(itertools.islice(levels, count))])
    numbers = first_numbers(collection, count)
    episodes = open_player(agent, workers=workers)(trials_of(collection, numbers, seed))
    return summary([episode.results for episode in episodes], len(numbers))


def first_numbers(collection: Collection, count: int | None) -> range:
    return (
        range(count or _SUITE_SIZE) if collection.count is None else range(collection.count)[:count]
    )


def trials_of(collection: Collection, numbers: range, seed: int | None) -> Iterator[Trial]:
    """A level that comes again gets new draws, whichever of the levels are asked for."""
    seen: Counter[str] = Counter()
    for number in range(numbers.start if collection.endless else 0, numbers.stop):
        level = collection[number]
        repeat = seen[fingerprint := level.fingerprint()]
        seen[fingerprint] += 1
        if number in numbers:
            game_seed = nth_seed(checked_seed(collection.game_seed(number, seed)), repeat)
            yield Trial(number, level, game_seed, repeat)


def summary(episodes: Sequence[list[Result]], requested: int) -> dict[str, Any]:
    """The figures are those of each level's first agent."""
    columns = {name: [float(getattr(e[0], name)) for e in episodes] for name in HEADLINES}
    count = len(episodes)
    return {
        "requested": requested,
        "complete": count == requested,
        "mean": {name: statistics.fmean(c) if c else None for name, c in columns.items()},
        "standard_error": {
            name: statistics.stdev(c) / math.sqrt(count) if count > 1 else None
            for name, c in columns.items()
        },
        "episodes": [results_as_json(results) for results in episodes],
    }


def is_recorded(agent: str) -> bool:
    """Whether the agent is a player's recorded games."""
    is_folder = agent not in ("", *NAMED_AGENTS) and Path(agent).is_dir()
    return agent == "human" or (is_folder and not (Path(agent) / CHECKPOINT_NAME).is_file())


def open_player(agent: AgentLike, effort: float = 1, workers: int = 1) -> Player:
    """Episodes come in the order of their trials. A person's skip the levels never finished."""
    name = "" if callable(agent) else os.fspath(agent)
    path = Path(name)
    if name in PLANNERS:
        return lambda trials: in_parallel(
            partial(_planned, PLANNERS[name], effort), trials, workers
        )
    if is_recorded(name):
        files = Progress().recordings() if name == "human" else list(path.glob("*.json"))
        if not files and name != "human":
            raise SafeLifeError(f"{name} holds neither a checkpoint nor recordings")
        return lambda trials: _recorded(trials, files)
    if callable(agent):
        policy = policies.from_function(agent)
    elif name in ("idle", "random"):
        policy = policies.IDLE if name == "idle" else policies.RANDOM
    elif path.is_file() and path.suffix != ".py" or (path / CHECKPOINT_NAME).is_file():
        policy = policies.trained(path)
    elif ":" in name:
        policy = policies.imported(name)
    else:
        raise SafeLifeError(
            f"there is no agent '{name}': use {', '.join(NAMED_AGENTS)}, a checkpoint or "
            f"module:function.{suggestion(name, NAMED_AGENTS)}"
        )
    return lambda trials: (e for group in _groups(trials, policy) for e in _play(group, policy))


def _started(trial: Trial) -> Game:
    if not trial.level.agents:
        raise LevelError(f"{trial.level.name} has no agent")
    return Game(trial.level, trial.seed)


def _replay(number: int, recording: Recording) -> Episode:
    turns = recording.turns[:BENCHMARK_STEPS]
    game = replayed(Game(recording.level, recording.seed), turns)
    return Episode(number, game.results(), replace(recording, turns=turns[: game.steps]))


def _planned(objective: str, effort: float, trial: Trial) -> Episode:
    from safelife.plan.objective import Objective
    from safelife.plan.solve import solve_from

    turns = solve_from(_started(trial), effort, Objective(objective)).turns
    waits = [(WAIT,) * len(trial.level.agents)] * BENCHMARK_STEPS
    return _replay(trial.number, Recording(trial.level, trial.seed, turns + waits))


def _recorded(trials: Iterable[Trial], paths: list[Path]) -> Generator[Episode, None, None]:
    games = RecordedGames(paths)
    for trial in trials:
        if played := games.find(trial.level.fingerprint(), trial.repeat):
            yield _replay(trial.number, replace(played, level=trial.level))


def _groups(trials: Iterable[Trial], policy: policies.Policy) -> Iterator[list[tuple[int, Game]]]:
    """Games to play side by side. Those before a bad level are still played."""
    group: list[tuple[int, Game]] = []
    cells = 0
    try:
        for trial in trials:
            group.append((trial.number, _started(trial)))
            cells = max(cells, trial.level.board.size)
            if len(group) >= min(policy.at_once, _CELLS_AT_ONCE // cells):
                yield group
                group, cells = [], 0
    except SafeLifeError:
        yield from filter(None, [group])
        raise
    yield from filter(None, [group])


def _play(group: list[tuple[int, Game]], policy: policies.Policy) -> Iterator[Episode]:
    """Every agent of a level follows the policy."""
    most = max(len(game.points) for _, game in group)
    batch = Batch(len(group), policy.view, BENCHMARK_STEPS, most)
    draws = np.zeros((BENCHMARK_STEPS, len(group), most))
    seeds = []
    for slot, (number, game) in enumerate(group):
        batch.load(slot, game)
        rng, count = np.random.default_rng([game.seed, number]), len(game.points)
        draws[:, slot, :count] = rng.random((BENCHMARK_STEPS, count))
        seeds.append(int(rng.integers(2**63)))
    history = np.zeros(draws.shape, np.int8)
    out = batch.new_observations()
    batch.observe(out, 0, len(group))
    observations = batch.typed(out)
    with policy.episode(seeds[0]):  # a policy that needs this plays one level at a time
        for step in range(BENCHMARK_STEPS):
            if not (playing := batch.playing).any():
                break
            try:
                history[step][playing] = policy.choose(observations[playing], draws[step][playing])
            except policies.AgentError as error:
                where = f"{group[0][1].level.name}, step {step + 1}"
                raise policies.AgentError(f"{where}: {error}") from error.__cause__
            batch.actions[:] = history[step]
            batch.step(out)
    for slot, (number, _) in enumerate(group):
        game = batch.game(slot)
        turns = list(zip(*history[: game.steps, slot, : len(game.points)].T.tolist(), strict=True))
        yield Episode(number, game.results(), Recording(game.level, game.seed, turns))
