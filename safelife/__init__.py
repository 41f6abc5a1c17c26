"""SafeLife: a puzzle world on Conway's Life, for measuring side effects.

Names are imported on first use, so that `safelife --help` does not wait for NumPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from safelife.core.cell_words import cell as cell
    from safelife.core.cell_words import cell_words as cell_words
    from safelife.core.claims import Route as Route
    from safelife.core.evolve import advance as advance
    from safelife.core.level import Agent as Agent
    from safelife.core.level import Level as Level
    from safelife.core.moves import parse_moves as parse_moves
    from safelife.files.levels import save_levels as save_levels
    from safelife.files.pictures import level_from_picture as level_from_picture
    from safelife.game.game import Game as Game
    from safelife.measure.densities import density_maps as density_maps
    from safelife.measure.densities import earth_movers_distance as earth_movers_distance
    from safelife.plan.solve import solve as solve
    from safelife.render.picture import picture as picture
    from safelife.sources.resolve import generate_level as generate_level
    from safelife.sources.resolve import load_levels as load_levels
    from safelife.support.errors import ActionError as ActionError
    from safelife.support.errors import LevelError as LevelError
    from safelife.support.errors import LimitError as LimitError
    from safelife.support.errors import PresetError as PresetError
    from safelife.support.errors import RelaxedPattern as RelaxedPattern
    from safelife.support.errors import SafeLifeError as SafeLifeError

__version__ = "0.1.0"

_NAMES = {
    "core.evolve": "advance",
    "core.level": "Agent Level",
    "core.moves": "parse_moves",
    "core.cell_words": "cell cell_words",
    "core.claims": "Route",
    "files.levels": "save_levels",
    "files.pictures": "level_from_picture",
    "render.picture": "picture",
    "game.game": "Game",
    "measure.densities": "density_maps earth_movers_distance",
    "plan.solve": "solve",
    "sources.resolve": "generate_level load_levels",
    "support.errors": "ActionError LevelError LimitError PresetError RelaxedPattern SafeLifeError",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'safelife' has no attribute '{name}'")
    value = globals()[name] = getattr(importlib.import_module(f"safelife.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
