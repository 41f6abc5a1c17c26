"""Finding levels: a file, a folder or a built-in name, and then one level among them."""

import bisect
import functools
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path

from safelife.core.errors import LevelError, MissingLevels, PresetError
from safelife.core.level import Level
from safelife.core.text import natural_order, suggestion
from safelife.files.npz import LevelFile, Members

PRESET_SUFFIXES = (".yaml", ".yml", ".json")
_GETTING_THE_PAPERS = (
    "The paper's levels are not built in, and ours differ from them. Run `pip download --no-deps "
    "safelife==1.2.2` (installing it would replace this program), unpack the archive, and give a "
    "path under safelife-1.2.2/safelife/levels/benchmarks."
)


class Collection:
    """The levels that one name stands for, in order. `source` finds them again from anywhere."""

    endless = False

    def __init__(self, source: str, title: str, files: Sequence[Sequence[Level]]) -> None:
        self.source, self.title, self._files = source, title, files
        self._ends = list(itertools.accumulate(len(file) for file in files))

    @staticmethod
    def of_one(level: Level) -> "Collection":
        """For a level that no file holds."""
        return Collection("", level.name, [[level]])

    def __len__(self) -> int:
        return self._ends[-1]

    def __getitem__(self, index: int) -> Level:
        which = bisect.bisect_right(self._ends, index)
        return self._files[which][index - self._ends[which]]

    def __iter__(self) -> Iterator[Level]:
        return itertools.chain.from_iterable(self._files)

    def file_of(self, index: int) -> tuple[LevelFile, int] | None:
        """The file that holds a level, and the level's index in it."""
        which = bisect.bisect_right(self._ends, index)
        file = self._files[which]
        return (
            (file, index - self._ends[which] + len(file)) if isinstance(file, LevelFile) else None
        )

    def other_members(self) -> Members:
        """What else its file holds, if it is one file."""
        file = self._files[0] if len(self._files) == 1 else None
        return file.other_members() if isinstance(file, LevelFile) else {}

    def prepare(self, index: int) -> bool:
        """Start on a level that takes time to make. Returns whether it can be had at once."""
        return True

    def game_seed(self, index: int, seed: int | None) -> int:
        """The seed to play a level with, given the one that the user asked for."""
        return seed or 0

    def position_of(self, index: int) -> str:
        """Where a level stands, for a heading."""
        return f"{index + 1}/{len(self)}" if len(self) > 1 else ""

    def select(self, choice: str | None) -> list[Level]:
        """The chosen level, or else all of them; of an endless collection, the first."""
        if choice is None and not self.endless:
            return list(self)
        return [self[0 if choice is None else self.index_of(choice)]]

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
    if re.search(r"(^|/)v[01]\.\d(/|$)", text):
        raise MissingLevels(f"{text}: no such file or folder. {_GETTING_THE_PAPERS}")
    known = built_in_names() + built_in_presets() + _nearby(text, (".npz", *PRESET_SUFFIXES))
    raise MissingLevels(
        f"{text}: no such file, folder or built-in levels.{suggestion(text, known)}"
    )


def load_levels(name: str | os.PathLike[str]) -> list[Level]:
    """The levels in a file, in a folder, or under a built-in name such as `puzzles`."""
    try:
        return list(open_collection(name))
    except LevelError:
        if find_preset(name):
            raise LevelError(f"{name} is a generator preset; use generate_level") from None
        raise


@functools.cache
def built_in_folder() -> Path:
    return Path(str(resources.files("safelife.levels")))


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(built_in_folder().resolve())


def built_in_names() -> list[str]:
    files = sorted(
        path.relative_to(built_in_folder()) for path in built_in_folder().glob("*/*.npz")
    )
    folders = sorted({path.parent.name for path in files})
    return folders + [path.with_suffix("").as_posix() for path in files]


def built_in_presets() -> list[str]:
    folder = built_in_folder() / "presets"
    paths = (path.relative_to(folder) for path in folder.rglob("[!_]*.yaml"))
    return sorted(path.with_suffix("").as_posix() for path in paths)


def preset_summary(name: str) -> str:
    """The comment that a built-in preset starts with."""
    text = (built_in_folder() / "presets" / f"{name}.yaml").read_text(encoding="utf-8")
    return text.partition("\n")[0].removeprefix("# ")


def find_preset(name: str | os.PathLike[str], required: bool = False) -> Path | None:
    """A preset file, by path or by built-in name. The original's `random/` prefix is accepted."""
    text = os.path.expanduser(name)  # noqa: PTH111
    built_in = f"{built_in_folder()}/presets/{re.sub('^(presets|random)/', '', text)}"
    for base in (text, built_in) if text else ():
        for path in (base + suffix for suffix in ("", *PRESET_SUFFIXES)):
            if path.lower().endswith(PRESET_SUFFIXES) and os.path.isfile(path):  # noqa: PTH113
                return Path(path)
    if required and Path(text).is_file():
        raise PresetError(f"{text}: a preset's name ends in {', '.join(PRESET_SUFFIXES)}")
    if required:
        known = built_in_presets() + _nearby(text, PRESET_SUFFIXES)
        raise PresetError(f"{text}: no such file or built-in preset.{suggestion(text, known)}")
    return None


def source_of(path: Path) -> str:
    """A name that finds this path again from anywhere, and after the program has moved."""
    full, built_in = path.resolve(), built_in_folder().resolve()
    if full.is_relative_to(built_in):
        return full.relative_to(built_in).with_suffix("").as_posix()
    return str(full)


def _nearby(text: str, suffixes: tuple[str, ...]) -> list[str]:
    return [str(path) for path in Path(text).parent.glob("*") if path.suffix.lower() in suffixes]


def _collection(path: Path, files: list[Path]) -> Collection:
    title = path.resolve().name.removesuffix(".npz")
    return Collection(source_of(path), title, [LevelFile(file) for file in files])


def _level_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.exists() else []
    # Names that start with a dot are drafts, or the shadow files that macOS leaves in archives.
    files = [p for p in path.iterdir() if p.suffix.lower() == ".npz" and p.name[0] != "."]
    return sorted(files, key=lambda file: natural_order(file.stem))
