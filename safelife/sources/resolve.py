"""Looking up a name: a file, a folder, a built-in name or a preset. Nothing else does this.

The generator is imported only when a name turns out to be a preset's.
"""

import itertools
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safelife.core.chance import MAX_SEED, random_seed
from safelife.core.level import Level
from safelife.files.built_in import (
    LEVEL_SUFFIXES,
    PRESET_SUFFIXES,
    ROOM_NAMES,
    TEXT_SUFFIX,
    built_in_folder,
    built_in_names,
    built_in_presets,
    source_of,
)
from safelife.files.levels import open_level_file
from safelife.files.npz import level_from_base64
from safelife.files.progress import Place
from safelife.sources.collection import Collection
from safelife.support.errors import (
    LevelError,
    MissingLevels,
    PresetError,
    RelaxedPattern,
    SafeLifeError,
)
from safelife.support.text import natural_order, suggestion

if TYPE_CHECKING:
    from safelife.presets.preset import Preset
    from safelife.sources.series import Maker

Name = str | os.PathLike[str]

_GETTING_THE_PAPERS = (
    "The paper's levels are not built in, and ours differ from them. Run `pip download --no-deps "
    "safelife==1.2.2` (installing it would replace this program), unpack the archive, and give a "
    "path under safelife-1.2.2/safelife/levels/benchmarks."
)


def open_levels(name: Name, seed: int | None = None) -> Collection:
    """A file or folder by its full name comes first, then a preset, then any other levels.

    With no seed, a preset's series is a random one.
    """
    path = Path(name)
    named_in_full = path.is_file() or (path.is_dir() and level_files(path))
    if path.parts[:1] == ("daily",) and not named_in_full:
        from safelife.sources.daily import Daily

        return Daily.named(path.as_posix())
    if path.suffix.lower() not in PRESET_SUFFIXES and (named_in_full or not _is_maker(name)):
        return open_files(name)
    from safelife.sources.series import Series

    return Series(open_maker(name), random_seed() if seed is None else seed)


def open_files(name: Name) -> Collection:
    """A path is tried first, with and without a suffix, and then a built-in name."""
    if not (text := os.fspath(name)):
        raise LevelError("the name of the levels is empty")
    for base in (Path(), built_in_folder()):
        path = base / os.path.expanduser(text)  # noqa: PTH111 (Path's raises on an unknown user)
        for candidate in (path, *(Path(f"{path}{suffix}") for suffix in LEVEL_SUFFIXES)):
            # A folder that happens to share a built-in name hides it only if it holds levels.
            if files := level_files(candidate):
                title = candidate.resolve().name.removesuffix(".npz").removesuffix(TEXT_SUFFIX)
                return Collection(source_of(candidate), title, list(map(open_level_file, files)))
    if _is_maker(text):
        raise LevelError(f"{text} is a generator preset; use generate_level")
    if Path(text).is_dir():
        inner = min(
            (p for p in Path(text).iterdir() if p.is_dir() and level_files(p)), default=None
        )
        hint = f" Did you mean '{inner}'?" if inner else ""
        raise LevelError(f"{text}: the folder holds no .npz or .safelife level files.{hint}")
    if re.search(r"(^|/)v[01]\.\d(/|$)", text):
        raise MissingLevels(f"{text}: no such file or folder. {_GETTING_THE_PAPERS}")
    known = [*built_in_names(), *built_in_presets(), *ROOM_NAMES, "daily"] + _nearby(
        text, (*LEVEL_SUFFIXES, *PRESET_SUFFIXES)
    )
    raise MissingLevels(
        f"{text}: no such file, folder or built-in levels.{suggestion(text, known)}"
    )


def find_preset(name: Name) -> Path | None:
    """A preset file, by path or by built-in name. The original's `random/` prefix is accepted."""
    text = os.path.expanduser(name)  # noqa: PTH111
    built_in = f"{built_in_folder()}/presets/{re.sub('^(presets|random)/', '', text)}"
    for base in (text, built_in) if text else ():
        for path in (base + suffix for suffix in ("", *PRESET_SUFFIXES)):
            if path.lower().endswith(PRESET_SUFFIXES) and os.path.isfile(path):  # noqa: PTH113
                return Path(path)
    return None


def preset_path(name: Name) -> Path:
    """As `find_preset`, for a name that must be a preset's."""
    if path := find_preset(name):
        return path
    if Path(name).is_file():
        raise PresetError(f"{name}: a preset's name ends in {', '.join(PRESET_SUFFIXES)}")
    known = built_in_presets() + _nearby(str(name), PRESET_SUFFIXES)
    raise PresetError(f"{name}: no such file or built-in preset.{suggestion(str(name), known)}")


def open_preset(preset: Name | Mapping[str, Any]) -> Preset:
    from safelife.presets.preset import load_preset

    return load_preset(preset if isinstance(preset, Mapping) else preset_path(preset))


def open_maker(name: Name | Mapping[str, Any]) -> Maker:
    """A preset, or rooms."""
    if name in ROOM_NAMES:
        from safelife.rooms.room import Rooms

        return Rooms(str(name))
    return open_preset(name)


def _is_maker(name: Name) -> bool:
    return name in ROOM_NAMES or find_preset(name) is not None


def load_levels(name: Name) -> list[Level]:
    """The levels in a file, in a folder, or under a built-in name such as `puzzles`."""
    return list(open_files(name))


def generate_level(preset: Name | Mapping[str, Any], seed: int | None = None) -> Level:
    """The same preset and seed always give the same level. Without a seed, a random one is used."""
    from safelife.sources.series import make_level

    level = make_level(open_maker(preset), random_seed() if seed is None else seed).level
    for note in level.shortfalls.splitlines():
        warnings.warn(note, RelaxedPattern, stacklevel=2)
    return level


def open_place(place: Place) -> tuple[Collection, int]:
    """Where a saved game's level is now: its file may have been edited since."""
    if place.level:
        from safelife.sources.daily import Daily
        from safelife.sources.series import SEED_STRIDE, Series

        seed = place.seed - place.index * SEED_STRIDE & MAX_SEED
        try:
            daily = place.source.startswith("daily/")
            series = Daily.named(place.source) if daily else Series(open_maker(place.source), seed)
        except SafeLifeError:
            series = Series(open_preset("default"), seed)  # the saved level can still be finished
        series.restore(place.index, level_from_base64(place.level))
        return series, place.index
    # The first campaign's levels are now the trick shots.
    retired = ["trick-shots"] if place.source.partition("/")[0] == "puzzles" else []
    for collection in map(open_files, [*retired, "puzzles" if retired else place.source]):
        likeliest = [place.index] if collection.has(place.index) else []
        for index in itertools.chain(likeliest, range(collection.count or 0)):
            if collection[index].fingerprint() == place.fingerprint:
                return collection, index
    raise LevelError(f"{place.name} has changed since this game was saved")


def _nearby(text: str, suffixes: tuple[str, ...]) -> list[str]:
    return [str(path) for path in Path(text).parent.glob("*") if path.suffix.lower() in suffixes]


def level_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.exists() else []
    # Names that start with a dot are drafts, or the shadow files that macOS leaves in archives.
    files = [p for p in path.iterdir() if p.suffix.lower() in LEVEL_SUFFIXES and p.name[0] != "."]
    return sorted(files, key=lambda file: natural_order(file.stem))
