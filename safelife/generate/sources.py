"""What a LEVELS argument stands for. The generator loads only if it is a preset."""

from pathlib import Path

from safelife.core.chance import MAX_SEED, random_seed
from safelife.core.errors import LevelError, SafeLifeError
from safelife.files.lookup import PRESET_SUFFIXES, Collection, find_preset, open_collection
from safelife.files.npz import level_from_text
from safelife.files.progress import Place


def open_levels(name: str, seed: int | None = None) -> Collection:
    """A file by its full name comes first, then a preset. With no seed, a series is random."""
    path = Path(name)
    named_in_full = path.is_file() or (path.is_dir() and any(path.glob("*.npz")))
    if path.suffix.lower() not in PRESET_SUFFIXES and (named_in_full or not find_preset(name)):
        return open_collection(name)
    from safelife.generate.preset import load_preset
    from safelife.generate.series import Endless

    return Endless(load_preset(name), random_seed() if seed is None else seed)


def open_place(place: Place) -> tuple[Collection, int]:
    """Where a saved game's level is now: its file may have been edited since."""
    if place.level:
        from safelife.generate.preset import load_preset
        from safelife.generate.series import SEED_STRIDE, Endless

        try:
            preset = load_preset(place.source)
        except SafeLifeError:
            preset = load_preset("default")  # the saved level can still be finished
        series = Endless(preset, place.seed - place.index * SEED_STRIDE & MAX_SEED)
        series.restore(place.index, level_from_text(place.level))
        return series, place.index
    collection = open_collection(place.source)
    if (
        0 <= place.index < len(collection)
        and collection[place.index].fingerprint() == place.fingerprint
    ):
        return collection, place.index
    for index, level in enumerate(collection):
        if level.fingerprint() == place.fingerprint:
            return collection, index
    raise LevelError(f"{place.name} has changed since this game was saved")
