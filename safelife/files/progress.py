"""The player's best results and unfinished games, in one JSON file that several games may share."""

import datetime
import itertools
import json
import math
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import platformdirs

from safelife.core.chance import checked_seed
from safelife.core.moves import parse_moves
from safelife.files.atomic import atomic_write
from safelife.files.recordings import Recording
from safelife.support.errors import describe_error
from safelife.support.workers import Pool

FORMAT_VERSION = 2
_RECENT_SOURCES = 8
_LOCK_SECONDS = 5
_MAX_BYTES = 2**26
_CLOSING_SECONDS = 0.25


@dataclass(frozen=True)
class Best:
    score: float
    side_effect: float
    steps: int
    stars: int = 1  # the most ever earned, which may have been in another game
    helped: bool = False  # it began with moves that were not the player's own


@dataclass(frozen=True)
class Place:
    """An unfinished game: where its level is, and the moves so far."""

    source: str
    index: int
    name: str
    fingerprint: str
    seed: int
    moves: str  # a move string for each agent, joined by commas
    level: str = ""  # a generated level itself, as no file holds it
    borrowed: int = 0  # how many of the first moves were not the player's own
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def steps(self) -> int:
        return len(self.moves.partition(",")[0])


@dataclass
class Contents:
    best: dict[str, Best] = field(default_factory=dict)  # by level fingerprint
    places: list[Place] = field(default_factory=list)  # newest first
    recent: list[str] = field(default_factory=list)  # level files, newest first
    unscored: list[str] = field(default_factory=list)  # recordings that `best` does not have yet
    days: list[str] = field(default_factory=list)  # whose daily room was finished on the day
    run: list[str] = field(default_factory=list)  # one in progress: its seed, and each room's moves


class _Unusable(Exception):
    """The file is sound, but must not be touched."""


def data_folder() -> Path:
    return Path(platformdirs.user_data_dir("safelife", appauthor=False))


class Progress:
    """Every change is merged into the file under a lock, so games running at once lose nothing.

    Trouble with the file never stops a game: it is told in `notice`, and changes that could not be
    written are tried again with the next one.
    """

    def __init__(self, folder: Path | None = None, write_behind: bool = False) -> None:
        """With `write_behind`, changes reach the disk on another thread, by `close`."""
        self.path = (folder or data_folder()) / "progress.json"
        self.recordings_folder = self.path.with_name("recordings")
        self.contents = Contents()
        self.revision = 0  # goes up when there is something new to show
        self.notice = self._told = ""
        self.scoring: list[Future[None]] = []  # results that are on their way
        self._unwritten: list[Callable[[Contents], None]] = []
        self._changing = threading.Lock()
        self._writer = Pool(1) if write_behind else None
        try:
            self.contents = self._read()
        except OSError, ValueError, _Unusable:
            self._write()

    def close(self) -> None:
        """A result that is slow to come is left for the next launch."""
        wait(self.scoring, _CLOSING_SECONDS)
        if self._writer:
            self._writer.submit(self._write_changes).result()

    def take_notice(self) -> str:
        """The notice, the first time it is asked for."""
        fresh = self.notice if self.notice != self._told else ""
        self._told = self.notice
        return fresh

    def reload(self) -> None:
        """Take up what other games have saved."""
        self._on_disk(self._write)

    def keep_place(self, place: Place | None, replacing: Place | None) -> None:
        """Another game's place on the same level stays: only the one that this game held goes."""

        def change(contents: Contents) -> None:
            others = [p for p in contents.places if not replacing or p.id != replacing.id]
            contents.places = [place, *others] if place else others

        self._change(change)

    def record(self, fingerprint: str, result: Best) -> None:
        def change(contents: Contents) -> None:
            best = contents.best.get(fingerprint, result)
            contents.best[fingerprint] = replace(
                max(best, result, key=lambda b: (not b.helped, b.score)),
                stars=max(best.stars, result.stars),
            )

        self._change(change)

    def keep_day(self, day: datetime.date) -> None:
        def change(contents: Contents) -> None:
            contents.days = sorted({*contents.days, day.isoformat()})

        self._change(change)

    def streak(self, today: datetime.date) -> int:
        """Days in a row. Today's room need not have been played yet."""
        days = set(self.contents.days)
        last = today.toordinal() - (today.isoformat() not in days)
        earlier = (datetime.date.fromordinal(last - n).isoformat() for n in range(len(days)))
        return len(list(itertools.takewhile(days.__contains__, earlier)))

    def keep_run(self, seed: int | None, moves: list[str]) -> None:
        """With no seed, there is no run in progress."""

        def change(contents: Contents) -> None:
            contents.run = [] if seed is None else [str(seed), *moves]

        self._change(change)

    def keep_recording(self, recording: Recording) -> str:
        """Returns its name, which stays among the unscored until `mark_scored`."""
        name = recording.new_name()

        def save() -> None:
            try:
                self.recordings_folder.mkdir(parents=True, exist_ok=True)
                recording.save(self.recordings_folder / name)
            except OSError as error:
                self.notice = f"The recording was not saved: {describe_error(error)}"

        self._on_disk(save)
        self._change(lambda contents: contents.unscored.append(name))
        return name

    def mark_scored(self, name: str) -> None:
        def change(contents: Contents) -> None:
            contents.unscored = [other for other in contents.unscored if other != name]

        self._change(change)

    def recordings(self) -> list[Path]:
        """Newest first."""
        return sorted(self.recordings_folder.glob("*.json"), reverse=True)

    def remember_source(self, source: str) -> None:
        def change(contents: Contents) -> None:
            contents.recent = list(dict.fromkeys([source, *contents.recent]))[:_RECENT_SOURCES]

        if self.contents.recent[:1] != [source]:
            self._change(change)

    def _change(self, change: Callable[[Contents], None]) -> None:
        with self._changing:
            change(self.contents)
            self._unwritten.append(change)
            self.revision += 1
        self._on_disk(self._write_changes)

    def _on_disk(self, job: Callable[[], None]) -> None:
        if self._writer:
            self._writer.submit(job)
        else:
            job()

    def _write_changes(self) -> None:
        if self._unwritten:
            self._write()

    def _write(self) -> None:
        from filelock import FileLock

        changes = list(self._unwritten)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                contents = self._read_or_set_aside()
                for change in changes:
                    change(contents)
                if changes:
                    with atomic_write(self.path) as file:
                        document = {"version": FORMAT_VERSION, **asdict(contents)}
                        file.write(json.dumps(document, indent=1).encode())
            with self._changing:
                del self._unwritten[: len(changes)]
                for change in self._unwritten:
                    change(contents)
                self.contents = contents
                self.revision += 1
        except (OSError, _Unusable) as error:
            reason = getattr(error, "strerror", None) or error
            self.notice = f"Progress is not being saved: {reason} ({self.path})"

    def _read_or_set_aside(self) -> Contents:
        try:
            return self._read()
        except ValueError:
            aside = self.path.with_name(f"progress.damaged-{uuid.uuid4().hex[:8]}.json")
            self.path.rename(aside)
            self.notice = f"The progress file was damaged. It is kept as {aside}"
            return Contents()

    def _read(self) -> Contents:
        """Raises ValueError if the file is damaged."""
        try:
            if self.path.stat().st_size > _MAX_BYTES:
                raise _Unusable("the file is over 64 MiB")
            document = json.loads(self.path.read_bytes())
            if document["version"] > FORMAT_VERSION:
                raise _Unusable("the file is from a newer SafeLife")
            contents = Contents(
                {key: _typed(Best, best) for key, best in document["best"].items()},
                [_typed(Place, place) for place in document["places"]],
                [str(source) for source in document["recent"]],
                [Path(name).name for name in document.get("unscored", ())],
                *([str(each) for each in document.get(key, ())] for key in ("days", "run")),
            )
        except FileNotFoundError:
            return Contents()
        except (KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(error) from error
        if not all(0 <= best.stars <= 3 for best in contents.best.values()):
            raise ValueError("stars")
        for place in contents.places:
            checked_seed(place.seed)
            parse_moves(place.moves.replace(",", ""))
        if contents.run:
            checked_seed(int(contents.run[0]))
            parse_moves("".join(contents.run[1:]))
        return contents


class ScratchProgress(Progress):
    """For test play, which leaves no trace, and for games taken over, which leave a recording."""

    def __init__(self, recordings: bool = False) -> None:
        super().__init__()
        self._keeps_recordings = recordings

    def keep_recording(self, recording: Recording) -> str:
        return super().keep_recording(recording) if self._keeps_recordings else ""

    def _read(self) -> Contents:
        return Contents()

    def _write(self) -> None:
        self._unwritten.clear()


def _typed[T: ("Best", "Place")](kind: type[T], values: dict[str, Any]) -> T:
    for spec in fields(kind):
        if spec.name not in values and spec.default is not MISSING:
            continue  # version 1 did not have it
        value = values[spec.name]
        if not (math.isfinite(value) if spec.type is float else type(value) is spec.type):
            raise TypeError(spec.name)
    return kind(**values)
