"""SafeLife for agents. Importing this registers `SafeLife-v0` with Gymnasium."""

import importlib
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from safelife.rl.extras import require

if TYPE_CHECKING:
    from safelife.rl.env import SafeLifeEnv as SafeLifeEnv
    from safelife.rl.evaluation import evaluate as evaluate
    from safelife.rl.feed import Mix as Mix
    from safelife.rl.parallel import SafeLifeParallelEnv as SafeLifeParallelEnv
    from safelife.rl.schedules import Ramp as Ramp
    from safelife.rl.vector import SafeLifeVectorEnv as SafeLifeVectorEnv

# Name -> its module, and the libraries of the extra that it needs.
_HOMES = {
    "Mix": ("feed",),
    "Ramp": ("schedules",),
    "SafeLifeEnv": ("env", "gymnasium"),
    "SafeLifeParallelEnv": ("parallel", "gymnasium", "pettingzoo"),
    "SafeLifeVectorEnv": ("vector", "gymnasium"),
    "evaluate": ("evaluation",),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'safelife.rl' has no attribute '{name}'")
    module, *libraries = _HOMES[name]
    require("rl", *libraries)
    return getattr(importlib.import_module(f"safelife.rl.{module}"), name)


if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "SafeLife-v0",
        entry_point="safelife.rl.env:SafeLifeEnv",
        vector_entry_point="safelife.rl.vector:SafeLifeVectorEnv",
        # The environment makes these checks itself, and the wrappers would slow every step.
        order_enforce=False,
        disable_env_checker=True,
    )
