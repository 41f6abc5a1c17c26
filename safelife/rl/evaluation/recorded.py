"""A folder of recorded episodes: writing one run's, and finding the game played on a level."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from safelife.files.atomic import check_writable
from safelife.files.recordings import Recording, file_stem, read_heading, read_recording
from safelife.support.errors import FAULTS, SafeLifeError, describe_error
from safelife.support.text import counted, natural_order


class SkippedRecordings(UserWarning):
    """Some files could not be read, or were games that a person had help with."""


class EpisodeFolder:
    """An earlier run's episodes go when the first new one comes, so that two are never mixed."""

    def __init__(self, folder: Path, force: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._earlier = [path for path in sorted(folder.glob("*.json")) if _is_episode(path)]
        if self._earlier and not force:
            raise SafeLifeError(f"{folder} holds episodes already; use --force to replace them")
        for path in self._earlier:
            check_writable(path)

    def add(self, number: str, recording: Recording) -> None:
        path = self._folder / f"{number}-{file_stem(recording.level.name)}.json"
        recording.save(path)
        while self._earlier:
            if (old := self._earlier.pop()) != path:
                old.unlink(missing_ok=True)


def _is_episode(path: Path) -> bool:
    """Whatever else the user keeps in the folder is left alone."""
    named = re.fullmatch(r"\d{3,}(?:\.\d+)?-(.*)", path.stem)
    try:
        return named is not None and named[1] == file_stem(read_heading(path).name)
    except FAULTS:
        return False


class RecordedGames:
    """One player's games, by level, in the order of their files' names."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths: dict[str, list[Path]] = defaultdict(list)
        players, helped, unreadable = set(), 0, []
        for path in sorted(paths, key=lambda path: natural_order(path.name)):
            try:
                heading = read_heading(path)
            except FAULTS as error:
                unreadable.append(describe_error(error))
                continue
            players.add(heading.agent or "a person")
            helped += heading.helped
            if not heading.helped:
                self._paths[heading.fingerprint].append(path)
        if len(players) > 1:
            raise SafeLifeError(
                f"the recordings are of several agents: {', '.join(sorted(players))}"
            )
        if helped:
            _warn(f"Left out {counted(helped, 'game')} that began with someone else's moves.")
        if unreadable:
            _warn(
                f"Left out {counted(len(unreadable), 'unreadable file')}, such as {unreadable[0]}"
            )

    def find(self, fingerprint: str, repeat: int) -> Recording | None:
        """The protocol allows one try, so the first game counts; for a repeated level, the next."""
        paths = self._paths.get(fingerprint, [])
        while repeat < len(paths):
            try:
                return read_recording(paths[repeat])
            except FAULTS as error:
                _warn(f"Left out {describe_error(error)}")
                del paths[repeat]
        return None


def _warn(text: str) -> None:
    warnings.warn(text, SkippedRecordings, stacklevel=2)
