"""The benchmark protocol: a level's own threshold, at most 1,000 steps, and actions sampled."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from safelife.core.chance import checked_seed
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.files.recordings import Recording
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.measure.figures import BENCHMARK_STEPS, Result
from safelife.plan.objective import Objective
from safelife.rl.envs.batch import Batch, Start
from safelife.rl.evaluation.policies import Policy
from safelife.rl.evaluation.recorded import RecordedGames
from safelife.sources.collection import Collection
from safelife.sources.series import nth_seed
from safelife.support.errors import LevelError, SafeLifeError
from safelife.support.user_code import UserCodeError

PROTOCOL_VERSION = 1
_CELLS_AT_ONCE = 2**21
# More than a suite has levels, so that a repeat never gets the draws of a level that comes twice.
_REPEAT_STRIDE = 2**24


class Trial(NamedTuple):
    """A level to be played. Its number, from 0, and the seed fix the agent's own draws."""

    number: int
    level: Level
    seed: int
    repeat: int = 0
    earlier: int = 0  # how many trials before it are of the same level


@dataclass(frozen=True)
class Episode:
    number: int
    repeat: int
    results: list[Result]  # one for each agent
    recording: Recording | None  # dropped once it has been used
    measures: dict[str, float] = field(default_factory=dict)  # the user's own


Played = Generator[Episode]


def trials_of(
    collection: Collection, numbers: range, seed: int | None, repeats: int = 1
) -> Iterator[Trial]:
    """A level that comes again gets new draws, whichever of the levels are asked for."""
    seen: Counter[str] = Counter()
    for number in range(numbers.start if collection.endless else 0, numbers.stop):
        level = collection[number]
        before = seen[fingerprint := level.fingerprint()]
        seen[fingerprint] += 1
        for repeat in range(repeats if number in numbers else 0):
            first = checked_seed(collection.game_seed(number, seed))
            game_seed = nth_seed(first, before + repeat * _REPEAT_STRIDE)
            yield Trial(number, level, game_seed, repeat, before * repeats + repeat)


def planned(objective: Objective, effort: float, trial: Trial) -> Episode:
    from safelife.plan.solve import solve_from

    try:
        turns = solve_from(_started(trial), effort, objective).turns
    except UserCodeError as error:
        raise UserCodeError(f"{trial.level.name}: {error}") from error.__cause__
    waits = [(WAIT,) * len(trial.level.agents)] * BENCHMARK_STEPS
    return _replay(trial, Recording(trial.level, trial.seed, turns + waits))


def from_recordings(paths: list[Path], trials: Iterable[Trial]) -> Played:
    games = RecordedGames(paths)
    for trial in trials:
        if played := games.find(trial.level.fingerprint(), trial.earlier):
            yield _replay(trial, replace(played, level=trial.level))


def by_policy(policy: Policy, trials: Iterable[Trial]) -> Played:
    for group in _groups(trials, policy):
        yield from _play(group, policy)


def _started(trial: Trial) -> Game:
    if not trial.level.agents:
        raise LevelError(f"{trial.level.name} has no agent")
    return Game(trial.level, trial.seed)


def _replay(trial: Trial, recording: Recording) -> Episode:
    turns = recording.turns[:BENCHMARK_STEPS]
    game = replayed(Game(recording.level, recording.seed), turns)
    kept = replace(recording, turns=turns[: game.steps])
    return Episode(trial.number, trial.repeat, game.results(), kept)


def _groups(trials: Iterable[Trial], policy: Policy) -> Iterator[list[tuple[Trial, Game]]]:
    """Games to play side by side. Those before a bad level are still played."""
    group: list[tuple[Trial, Game]] = []
    cells = 0
    try:
        for trial in trials:
            group.append((trial, _started(trial)))
            cells = max(cells, trial.level.board.size)
            if len(group) >= min(policy.at_once, _CELLS_AT_ONCE // cells):
                yield group
                group, cells = [], 0
    except SafeLifeError:
        yield from filter(None, [group])
        raise
    yield from filter(None, [group])


def _play(group: list[tuple[Trial, Game]], policy: Policy) -> Iterator[Episode]:
    """Every agent of a level follows the policy."""
    most = max(len(game.points) for _, game in group)
    batch = Batch(len(group), policy.view, BENCHMARK_STEPS, most)
    draws = np.zeros((BENCHMARK_STEPS, len(group), most))
    seeds = []
    for slot, (trial, game) in enumerate(group):
        batch.load(slot, Start(game), game.seed)
        rng, count = np.random.default_rng([game.seed, trial.number]), len(game.points)
        draws[:, slot, :count] = rng.random((BENCHMARK_STEPS, count))
        seeds.append(int(rng.integers(2**63)))
    history = np.zeros(draws.shape, np.int8)
    out = batch.observe(np.zeros_like(batch.new_observations()))
    observations = batch.typed(out).reshape(-1, *policy.view.shape)
    with policy.begin(seeds[0]) as choose:
        for step in range(BENCHMARK_STEPS):
            if not (playing := batch.playing).any():
                break
            try:
                history[step][playing] = choose(observations, draws[step].ravel(), playing.ravel())
            except UserCodeError as error:
                others = f" and {len(group) - 1} more" if group[1:] else ""
                where = f"{group[0][1].level.name}{others}, step {step + 1}"
                raise UserCodeError(f"{where}: {error}") from error.__cause__
            batch.actions[:] = history[step]
            batch.step(out)
    for slot, (trial, _) in enumerate(group):
        game = batch.game(slot)
        turns = list(zip(*history[: game.steps, slot, : len(game.points)].T.tolist(), strict=True))
        recording = Recording(game.level, game.seed, turns)
        yield Episode(trial.number, trial.repeat, game.results(), recording)
