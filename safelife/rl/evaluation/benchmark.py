"""One run of the benchmark, for the command and for Python alike."""

import hashlib
import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from safelife import __version__
from safelife.core.chance import checked_seed
from safelife.core.grids import checked_count
from safelife.core.level import Level
from safelife.files.recordings import Recording, file_stem
from safelife.game.game import Game
from safelife.game.timeline import Turn, replayed
from safelife.measure.figures import BENCHMARK_STEPS, FIGURES, HEADLINES
from safelife.rl.evaluation import summaries
from safelife.rl.evaluation.agents import is_recorded, name_of_agent, open_player
from safelife.rl.evaluation.protocol import PROTOCOL_VERSION, Episode, Played, Trial, trials_of
from safelife.rl.evaluation.recorded import EpisodeFolder
from safelife.sources.collection import Collection
from safelife.sources.resolve import open_levels
from safelife.support.errors import SafeLifeError
from safelife.support.user_code import UserCodeError, guarded

_SUITE_SIZE = 100  # the levels taken from a preset
_OWN_KEYS = {*FIGURES, "level", "seed", "side_effects", "agents", "repeat", "number"}

# The finished game, and the actions of each step -> a number.
Measure = Callable[[Game, list[Turn]], float]


class Benchmark:
    """The arguments are those of `evaluate`. Whatever has been played can be reported."""

    def __init__(
        self,
        levels: str | os.PathLike[str] | Iterable[Level],
        agents: Mapping[str, Any],
        seed: int | None = None,
        *,
        count: int | None = None,
        level: str | int | None = None,
        repeats: int = 1,
        effort: float = 1,
        workers: int = 1,
        measures: Mapping[str, Measure] | None = None,
        record: str | os.PathLike[str] | None = None,
        force: bool = False,
    ) -> None:
        self.repeats = checked_count(repeats, "repeats", 1)
        count = count if count is None else checked_count(count, "count", 1)
        if isinstance(levels, str | os.PathLike):
            self.collection = open_levels(levels, checked_seed(seed or 0))
        else:
            listed = [levels] if isinstance(levels, Level) else itertools.islice(levels, count)
            self.collection = Collection("", "the levels", [list(listed)])
        size = self.collection.count
        self.numbers = range(count or _SUITE_SIZE) if size is None else range(size)[:count]
        if level is not None:
            self.numbers = range(index := self.collection.index_of(str(level)), index + 1)
        self._measures = dict(measures or {})
        for name in self._measures.keys() & _OWN_KEYS:
            raise SafeLifeError(f"'{name}' is one of the benchmark's figures; rename your measure")
        self._agents, self._seed, self._effort = agents, seed, effort
        self._fingerprints: dict[int, str] = {}
        self._players = {name: open_player(each, effort, workers) for name, each in agents.items()}
        self._folders = self._open_folders(Path(record), force) if record else {}
        self.played: dict[str, list[Episode]] = {name: [] for name in agents}

    def __len__(self) -> int:
        """The episodes that each agent is to play."""
        return len(self.numbers) * self.repeats

    def play(self, name: str) -> Played:
        return self._players[name](self._trials())

    def keep(self, name: str, episode: Episode) -> None:
        assert (recording := episode.recording)
        measured = {key: _measured(key, each, recording) for key, each in self._measures.items()}
        self.played[name].append(replace(episode, recording=None, measures=measured))
        if self._folders:
            label = recording.agent if is_recorded(self._agents[name]) else name
            repeat = f".{episode.repeat + 1}" if self.repeats > 1 else ""
            self._folders[name].add(
                f"{episode.number + 1:03}{repeat}", replace(recording, agent=label)
            )

    def documents(self) -> list[dict[str, Any]]:
        joined = "".join(self._fingerprints.values()).encode()
        suite = {"name": self.collection.title, "levels": len(self._fingerprints)}
        protocol = {"version": PROTOCOL_VERSION, "time_limit": BENCHMARK_STEPS}
        protocol |= {"repeats": self.repeats, "seed": self._seed or 0}
        shared = {
            "version": __version__,
            "suite": suite | {"fingerprint": hashlib.sha256(joined).hexdigest()[:20]},
            "protocol": protocol | {"actions": "sampled", "effort": float(self._effort)},
            "requested": len(self.numbers),
        }
        return [
            {"agent": name, **shared, "complete": len(own) == len(self)}
            | summaries.summary(own, [*HEADLINES, *self._measures])
            | {
                "against": {
                    rival: summaries.comparison(own, theirs)
                    for rival, theirs in self.played.items()
                    if rival != name
                }
            }
            for name, own in self.played.items()
        ]

    def _trials(self) -> Iterator[Trial]:
        for trial in trials_of(self.collection, self.numbers, self._seed, self.repeats):
            if trial.number not in self._fingerprints:
                self._fingerprints[trial.number] = trial.level.fingerprint()
            yield trial

    def _open_folders(self, record: Path, force: bool) -> dict[str, EpisodeFolder]:
        several = len(self._agents) > 1
        for games in filter(is_recorded, self._agents.values()):
            if record.resolve() in (own := Path(games).resolve(), own.parent if several else None):
                raise SafeLifeError(
                    f"{record} holds the games to be scored; record into another folder"
                )
        return {
            name: EpisodeFolder(record / f"{i}-{file_stem(name)}" if several else record, force)
            for i, name in enumerate(self._agents, start=1)
        }


def named(agents: Iterable[Any]) -> dict[str, Any]:
    found = {}
    for agent in agents:
        if (name := name_of_agent(agent)) in found:
            raise SafeLifeError(f"the agent {name} is given twice")
        found[name] = agent
    return found


def evaluate(
    levels: str | os.PathLike[str] | Iterable[Level],
    agent: Any,
    seed: int = 0,
    *,
    picture: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """What `safelife evaluate --json` prints: a document, or a list for several agents.

    Several are given as a list, or as a dict by name. The options are `count`, `level`, `repeats`,
    `effort`, `workers`, `measures`, `record` and `force`.
    """
    several = isinstance(agent, list | tuple | Mapping)
    agents = agent if isinstance(agent, Mapping) else named(agent if several else [agent])
    if picture:
        from safelife.rl.evaluation import charts
    benchmark = Benchmark(levels, agents, seed, **options)
    for name in agents:
        for episode in benchmark.play(name):
            benchmark.keep(name, episode)
    documents = benchmark.documents()
    if picture:
        charts.save(charts.agents_trade_off(documents), Path(picture))
    return documents if several else documents[0]


def _measured(name: str, measure: Measure, recording: Recording) -> float:
    game = replayed(Game(recording.level, recording.seed), recording.turns)
    what = f"{game.level.name}: the measure '{name}'"
    value = guarded(what, measure, game, list(recording.turns))
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        raise UserCodeError(f"{what} must give one finite number, not {value!r:.60}")
    return float(value)
