"""The levels and presets that come with the program."""

import functools
from importlib import resources
from pathlib import Path

TEXT_SUFFIX = ".safelife"
LEVEL_SUFFIXES = (".npz", TEXT_SUFFIX)
ROOM_NAMES = ("rooms", "rooms/easy", "rooms/medium", "rooms/hard")
PRESET_SUFFIXES = (".yaml", ".yml", ".json")


@functools.cache
def built_in_folder() -> Path:
    return Path(str(resources.files("safelife.levels")))


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(built_in_folder().resolve())


def built_in_names() -> list[str]:
    paths = (path for path in built_in_folder().glob("*/*") if path.suffix in LEVEL_SUFFIXES)
    files = sorted(path.relative_to(built_in_folder()) for path in paths)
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


def source_of(path: Path) -> str:
    """A name that finds this path again from anywhere, and after the program has moved."""
    full, built_in = path.resolve(), built_in_folder().resolve()
    if full.is_relative_to(built_in):
        return full.relative_to(built_in).with_suffix("").as_posix()
    return str(full)
