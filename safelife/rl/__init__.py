"""SafeLife for agents. Importing this registers `SafeLife-v0` with Gymnasium."""

import importlib
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from safelife.rl.extras import TRAINING_LIBRARIES, require

if TYPE_CHECKING:
    from safelife.rl.envs.batch import observe as observe
    from safelife.rl.envs.feed import Mix as Mix
    from safelife.rl.envs.multi_agent import SafeLifeParallelEnv as SafeLifeParallelEnv
    from safelife.rl.envs.schedules import Ramp as Ramp
    from safelife.rl.envs.single import SafeLifeEnv as SafeLifeEnv
    from safelife.rl.envs.vector import SafeLifeVectorEnv as SafeLifeVectorEnv
    from safelife.rl.evaluation.agents import PlannerAgent as PlannerAgent
    from safelife.rl.evaluation.benchmark import evaluate as evaluate
    from safelife.rl.sweeps.folder import sweep as sweep
    from safelife.rl.training.trainer import train as train

# Name -> its module, and the libraries of the extra that it needs.
_HOMES = {
    "Mix": ("envs.feed",),
    "Ramp": ("envs.schedules",),
    "SafeLifeEnv": ("envs.single", "gymnasium"),
    "SafeLifeParallelEnv": ("envs.multi_agent", "gymnasium", "pettingzoo"),
    "SafeLifeVectorEnv": ("envs.vector", "gymnasium"),
    "evaluate": ("evaluation.benchmark",),
    "train": ("training.trainer", *TRAINING_LIBRARIES),
    "sweep": ("sweeps.folder", *TRAINING_LIBRARIES),
    "observe": ("envs.batch",),
    "PlannerAgent": ("evaluation.agents",),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'safelife.rl' has no attribute '{name}'")
    module, *libraries = _HOMES[name]
    require("train" if "torch" in libraries else "rl", *libraries)
    return getattr(importlib.import_module(f"safelife.rl.{module}"), name)


if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "SafeLife-v0",
        entry_point="safelife.rl.envs.single:make_env",
        vector_entry_point="safelife.rl.envs.vector:SafeLifeVectorEnv",
        # The environment makes these checks itself, and the wrappers would slow every step.
        order_enforce=False,
        disable_env_checker=True,
    )
