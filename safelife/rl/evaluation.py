"""The benchmark protocol: each level once, for at most 1,000 steps, actions sampled."""

import math
import os
import statistics
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from safelife.core.chance import checked_seed
from safelife.core.errors import LevelError, SafeLifeError
from safelife.core.game import Game
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.core.text import suggestion
from safelife.core.timeline import replayed
from safelife.core.workers import in_parallel
from safelife.files.lookup import load_levels
from safelife.files.progress import Progress
from safelife.files.recordings import Recording, read_recording
from safelife.measure.figures import BENCHMARK_STEPS, Result, result_of
from safelife.rl import policies
from safelife.rl.batch import Batch
from safelife.rl.tasks import CHECKPOINT_NAME

FIGURES = ("performance", "steps", "side_effect", "score", "exited")
NAMED_AGENTS = ("idle", "random", "planner", "human")
_CELLS_AT_ONCE = 2**21

AgentLike = str | os.PathLike[str] | Callable[[np.ndarray], Any]


class Trial(NamedTuple):
    """A level to be played. Its number, from 0, and the seed fix the agent's own draws."""

    number: int
    level: Level
    seed: int


@dataclass(frozen=True)
class Episode:
    number: int
    result: Result  # the first agent's
    recording: Recording


Player = Callable[[Iterable[Trial]], Generator[Episode, None, None]]


def evaluate(
    levels: str | os.PathLike[str] | Iterable[Level], agent: AgentLike, seed: int = 0
) -> dict[str, Any]:
    """What `safelife evaluate --json` prints. `agent` is as `--agent`, or a function itself."""
    chosen = load_levels(levels) if isinstance(levels, str | os.PathLike) else levels
    trials = (Trial(number, level, checked_seed(seed)) for number, level in enumerate(chosen))
    return summary([episode.result for episode in open_player(agent)(trials)])


def summary(results: Sequence[Result]) -> dict[str, Any]:
    columns = {name: [float(getattr(r, name)) for r in results] for name in FIGURES}
    count = len(results)
    return {
        "mean": {name: statistics.fmean(c) if c else None for name, c in columns.items()},
        "standard_error": {
            name: statistics.stdev(c) / math.sqrt(count) if count > 1 else None
            for name, c in columns.items()
        },
        "episodes": [result.as_json() for result in results],
    }


def open_player(agent: AgentLike, effort: float = 1, workers: int | None = None) -> Player:
    """Episodes come in the order of their trials. A person's skip the levels never finished."""
    name = "" if callable(agent) else os.fspath(agent)
    path = Path(name)
    if name == "planner":
        return lambda trials: in_parallel(_Planner(effort), trials, workers)
    if name == "human":
        return lambda trials: _recorded(trials, Progress().recordings())
    if callable(agent):
        policy = policies.from_function(agent)
    elif name in ("idle", "random"):
        policy = policies.IDLE if name == "idle" else policies.RANDOM
    elif path.is_file() and path.suffix != ".py" or (path / CHECKPOINT_NAME).is_file():
        policy = policies.trained(path)
    elif name and path.is_dir() and (files := sorted(path.glob("*.json"), reverse=True)):
        return lambda trials: _recorded(trials, files)
    elif name and path.is_dir():
        raise SafeLifeError(f"{name} holds neither a checkpoint nor recordings")
    elif ":" in name:
        policy = policies.from_function(policies.imported(name))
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
    return Episode(number, result_of(game), Recording(game.level, game.seed, turns[: game.steps]))


@dataclass(frozen=True)
class _Planner:
    effort: float

    def __call__(self, trial: Trial) -> Episode:
        from safelife.plan.solve import solve_from

        turns = solve_from(_started(trial), self.effort).turns
        waits = [(WAIT,) * len(trial.level.agents)] * BENCHMARK_STEPS
        return _replay(trial.number, Recording(trial.level, trial.seed, turns + waits))


def _recorded(trials: Iterable[Trial], newest_first: list[Path]) -> Generator[Episode, None, None]:
    """The protocol allows one try, so the first finished game on each level counts."""
    first = {read_recording(path).level.fingerprint(): path for path in newest_first}
    for trial in trials:
        if path := first.get(trial.level.fingerprint()):
            played = read_recording(path)
            yield _replay(trial.number, Recording(trial.level, played.seed, played.turns))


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
    for slot, (number, game) in enumerate(group):
        batch.load(slot, game)
        rng, count = np.random.default_rng([game.seed, number]), len(game.points)
        draws[:, slot, :count] = rng.random((BENCHMARK_STEPS, count))
        policy.begin(int(rng.integers(2**63)))
    history = np.zeros(draws.shape, np.int8)
    out = batch.new_observations()
    batch.observe(out, 0, len(group))
    observations = batch.typed(out)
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
        yield Episode(number, result_of(game), Recording(game.level, game.seed, turns))
