"""Recorded games: ours, as a level, a seed and moves, and the original's, as a board per frame."""

import contextlib
import functools
import json
import re
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from safelife.core.chance import checked_seed
from safelife.core.grids import check_shape
from safelife.core.level import Level
from safelife.core.moves import format_turns, parse_turns
from safelife.files.archive import read_arrays
from safelife.files.levels import is_text
from safelife.files.npz import level_from_base64, level_to_base64
from safelife.files.records import level_from_record
from safelife.files.user_file import UserFile
from safelife.game.game import Game
from safelife.game.timeline import FrameTimeline, Timeline, Turn
from safelife.support.errors import LevelError, SafeLifeError

FORMAT, FORMAT_VERSION = "safelife-recording", 1
MAX_STEPS = 1_000_000
_MAX_BYTES = 2**26


@dataclass(frozen=True)
class Recording:
    level: Level
    seed: int
    turns: list[Turn]
    helped: bool = False  # a person took over a game that someone else had begun
    agent: str = ""  # who played it, unless that was a person

    def timeline(self) -> Timeline:
        """At the start, with every turn still to redo."""
        return Timeline(Game(self.level, self.seed), self.turns)

    def save(self, path: Path) -> None:
        document = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "name": self.level.name,
            "fingerprint": self.level.fingerprint(),
            "seed": self.seed,
            "moves": format_turns(self.turns),
            "helped": self.helped,
            "agent": self.agent,
            "level": level_to_base64(self.level),
        }
        with UserFile(path).writing() as file:
            file.write(json.dumps(document, indent=1).encode())

    def new_name(self) -> str:
        """For its file. These sort by time."""
        name = file_stem(self.level.name)
        return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{name}-{uuid.uuid4().hex[:4]}.json"


def file_stem(name: str) -> str:
    """A level's name, made safe to be part of a file's."""
    return re.sub(r"[^\w-]+", "-", name, flags=re.A)[:60]


def open_recording(path: Path) -> Timeline | None:
    """Either kind, at its start. None if the file holds levels instead."""
    if is_text(path):
        return None
    if path.suffix.lower() != ".npz":
        return read_recording(path).timeline()
    with _naming(path):
        return _read_frames(path)


def read_recording(path: Path) -> Recording:
    with _naming(path):
        document = _read_document(path)
        level, moves = level_from_base64(_text(document, "level")), _text(document, "moves")
        if len(moves.partition(",")[0]) > MAX_STEPS:
            raise LevelError(f"a recording has at most {MAX_STEPS:,} steps")
        seed, turns = (
            checked_seed(_whole_number(document, "seed")),
            parse_turns(moves, len(level.agents)),
        )
    return Recording(
        level, seed, turns, bool(document.get("helped")), str(document.get("agent", ""))
    )


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except SafeLifeError as error:
        raise LevelError(f"{path}: {error}") from error


class Heading(NamedTuple):
    """What can be told of a recording without unpacking its level."""

    name: str
    fingerprint: str
    helped: bool
    agent: str


def read_heading(path: Path) -> Heading:
    with _naming(path):
        document = _read_document(path)
        return Heading(
            str(document.get("name", "")),
            str(document.get("fingerprint") or _fingerprint_of(_text(document, "level"))),
            bool(document.get("helped")),
            str(document.get("agent", "")),
        )


@functools.lru_cache(maxsize=1024)
def _fingerprint_of(level_text: str) -> str:
    return level_from_base64(level_text).fingerprint()


def _read_document(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise LevelError("a recording is at most 64 MiB")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise LevelError(f"not a recording, or a damaged one ({error})") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise LevelError(f"not a SafeLife recording: its 'format' is not '{FORMAT}'")
    if _whole_number(document, "version") > FORMAT_VERSION:
        raise LevelError("this recording needs a newer SafeLife; please upgrade")
    return document


def _whole_number(document: dict[str, Any], key: str) -> int:
    """Other tools may have turned 5 into "5" or 5.0."""
    if not (found := re.fullmatch(r"\s*(-?\d{1,30})(\.0)?\s*", str(document.get(key)))):
        raise LevelError(f"the recording is damaged: its '{key}' is not a whole number")
    return int(found[1])


def _text(document: dict[str, Any], key: str) -> str:
    if not isinstance(document.get(key), str):
        raise LevelError(f"the recording is damaged: its '{key}' is not text")
    return document[key]


def _read_frames(path: Path) -> FrameTimeline | None:
    def wanted(key: str, shape: tuple[int, ...], _: np.dtype) -> bool:
        if key == "board" and len(shape) == 3:
            check_shape(shape[1:], "each frame")
            return True
        return key in ("goals", "orientation", "orientations")

    arrays = read_arrays(path, wanted)
    if "board" not in arrays:
        return None
    boards = arrays["board"]
    goals = arrays.get("goals", np.zeros(boards.shape[1:], np.uint16))
    if not len(boards) or goals.shape not in (boards.shape, boards.shape[1:]):
        raise LevelError("it has no frames, or its goals do not match them")
    goals = np.broadcast_to(goals, boards.shape)
    facings = np.ravel(arrays.get("orientation", arrays.get("orientations", ())))

    def frame(step: int) -> Level:
        record = {"board": boards[step], "goals": goals[step]}
        return level_from_record(
            record | ({"orientation": facings[step]} if step < facings.size else {}), path.stem
        )

    for step in range(len(boards)):
        frame(step)  # so that a bad frame is refused now, not in the middle of the replay
    return FrameTimeline(frame, len(boards))
