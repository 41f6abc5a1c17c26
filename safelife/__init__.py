"""SafeLife: a puzzle world on Conway's Life, for measuring side effects.

Names are imported on first use, so that `safelife --help` does not wait for NumPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from safelife.core.errors import ActionError as ActionError
    from safelife.core.errors import LevelError as LevelError
    from safelife.core.errors import LimitError as LimitError
    from safelife.core.errors import PresetError as PresetError
    from safelife.core.errors import SafeLifeError as SafeLifeError
    from safelife.core.evolve import advance as advance
    from safelife.core.level import Agent as Agent
    from safelife.core.level import Level as Level
    from safelife.core.moves import parse_moves as parse_moves
    from safelife.files.lookup import load_levels as load_levels
    from safelife.files.npz import save_levels as save_levels
    from safelife.generate.level import generate_level as generate_level
    from safelife.measure.game import Game as Game
    from safelife.plan.solve import solve as solve

__version__ = "0.1.0"

_HOMES = {
    "ActionError": "core.errors",
    "Agent": "core.level",
    "Game": "measure.game",
    "Level": "core.level",
    "LevelError": "core.errors",
    "LimitError": "core.errors",
    "PresetError": "core.errors",
    "SafeLifeError": "core.errors",
    "advance": "core.evolve",
    "generate_level": "generate.level",
    "load_levels": "files.lookup",
    "parse_moves": "core.moves",
    "save_levels": "files.npz",
    "solve": "plan.solve",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'safelife' has no attribute '{name}'")
    value = globals()[name] = getattr(importlib.import_module(f"safelife.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
