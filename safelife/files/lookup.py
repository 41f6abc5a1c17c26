"""Finding levels: a file, a folder or a built-in name, and then one level among them."""

import bisect
import difflib
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path

from safelife.core.errors import LevelError
from safelife.core.level import Level
from safelife.files.npz import LevelFile


class Collection:
    """The levels that one name stands for, in order. `source` finds them again from anywhere."""

    def __init__(self, source: str, title: str, files: list[LevelFile]) -> None:
        self.source, self.title, self._files = source, title, files
        self._ends = list(itertools.accumulate(len(file) for file in files))

    def __len__(self) -> int:
        return self._ends[-1]

    def __getitem__(self, index: int) -> Level:
        which = bisect.bisect_right(self._ends, index)
        return self._files[which][index - self._ends[which]]

    def __iter__(self) -> Iterator[Level]:
        return itertools.chain.from_iterable(self._files)

    def position_of(self, index: int) -> str:
        """Where a level stands, for a heading."""
        return f"{index + 1}/{len(self)}" if len(self) > 1 else ""

    def index_of(self, choice: str) -> int:
        """The level with this number (from 1), name or title."""
        choice = choice.strip()
        number = int(choice) if re.fullmatch(r"-?\d{1,18}", choice) else None
        if number is not None and 1 <= number <= len(self):
            return number - 1
        names: dict[str, int] = {}
        for index, level in enumerate(self):
            if level.name == choice.removesuffix(".npz"):
                return index
            names.setdefault(level.name, index)
            names.setdefault(level.title or level.name, index)
        for name, index in names.items():
            if name.casefold() == choice.removesuffix(".npz").casefold():
                return index
        if number is not None:
            raise LevelError(f"{self.title} has levels 1 to {len(self)}, not {number}")
        raise LevelError(f"{self.title} has no level '{choice}'.{suggestion(choice, names)}")


def open_collection(name: str | os.PathLike[str]) -> Collection:
    """A path is tried first, with and without `.npz`, and then a built-in name."""
    text = os.fspath(name)
    if not text:
        raise LevelError("the name of the levels is empty")
    for base in (Path(), built_in_folder()):
        path = base / os.path.expanduser(text)  # noqa: PTH111 (Path's raises on an unknown user)
        for candidate in (path, Path(f"{path}.npz")):
            # A folder that happens to share a built-in name hides it only if it holds levels.
            if files := _level_files(candidate):
                return _collection(candidate, files)
    if Path(text).is_dir():
        inner = min((path.parent for path in Path(text).glob("*/*.npz")), default=None)
        hint = f" Did you mean '{inner}'?" if inner else ""
        raise LevelError(f"{text}: the folder holds no .npz level files.{hint}")
    nearby = [str(Path(text).with_name(p.name)) for p in _level_files(Path(text).parent)]
    known = built_in_names() + nearby
    raise LevelError(f"{text}: no such file, folder or built-in levels.{suggestion(text, known)}")


def load_levels(name: str | os.PathLike[str]) -> list[Level]:
    """The levels in a file, in a folder, or under a built-in name such as `puzzles`."""
    return list(open_collection(name))


def built_in_folder() -> Path:
    return Path(str(resources.files("safelife.levels")))


def built_in_names() -> list[str]:
    files = sorted(
        path.relative_to(built_in_folder()) for path in built_in_folder().glob("*/*.npz")
    )
    folders = sorted({path.parent.name for path in files})
    return folders + [path.with_suffix("").as_posix() for path in files]


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, to follow an error; empty if none is near."""
    known = list(known)
    nearest = difflib.get_close_matches(word, known, n=1)
    nearest = nearest or [name for name in known if word and word.casefold() in name.casefold()]
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def _collection(path: Path, files: list[Path]) -> Collection:
    full, built_in = path.resolve(), built_in_folder().resolve()
    if full.is_relative_to(built_in):
        source = full.relative_to(built_in).as_posix().removesuffix(".npz")
    else:
        source = str(full)
    return Collection(source, full.name.removesuffix(".npz"), [LevelFile(file) for file in files])


def _level_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.exists() else []
    # Names that start with a dot are drafts, or the shadow files that macOS leaves in archives.
    files = [p for p in path.iterdir() if p.suffix.lower() == ".npz" and p.name[0] != "."]
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]
