"""Everything that can be given as an agent, and how each kind plays."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from safelife.files.progress import Progress
from safelife.measure.penalties import BASELINES, Impact
from safelife.plan.objective import Objective
from safelife.rl.evaluation import policies, protocol
from safelife.rl.extras import require
from safelife.rl.training.config import CHECKPOINT_NAME
from safelife.rl.training.tasks import TASKS
from safelife.support.errors import SafeLifeError
from safelife.support.text import suggestion
from safelife.support.user_code import imported
from safelife.support.workers import in_parallel

# Each planner's objective.
PLANNERS = {"planner": "measure", "careless": "careless"}
PLANNERS |= {f"planner-{baseline}": baseline for baseline in BASELINES}
NAMED_AGENTS = ("idle", "random", *PLANNERS, "human")
TRAINED_AGENTS = {
    f"trained/{task}": Path(__file__).parents[1] / "trained" / f"{task}.safetensors"
    for task in TASKS
}

Player = Callable[[Iterable[protocol.Trial]], protocol.Played]


@dataclass(frozen=True)
class PlannerAgent:
    """The planner, going for the most points less a penalty. The options are an environment's."""

    impact: Impact | None = None
    baseline: str = "start"
    lookahead: int | None = None
    penalty: float = 1


def name_of_agent(agent: Any) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, PlannerAgent):
        return f"planner-{name_of_agent(agent.impact) if agent.impact else agent.baseline}"
    return getattr(agent, "__name__", type(agent).__name__)


def is_recorded(agent: Any) -> bool:
    """Whether the agent is a player's recorded games."""
    name = os.fspath(agent) if isinstance(agent, str | os.PathLike) else ""
    is_folder = name not in ("", *NAMED_AGENTS) and Path(name).is_dir()
    return name == "human" or (is_folder and not (Path(name) / CHECKPOINT_NAME).is_file())


def open_player(agent: Any, effort: float = 1, workers: int = 1) -> Player:
    """Episodes come in the order of their trials. A person's skip the levels never finished."""
    if isinstance(agent, policies.Policy):
        return partial(protocol.by_policy, agent)
    if not isinstance(agent, str | os.PathLike):
        return _users_player(agent, None, effort)
    name, path = os.fspath(agent), Path(agent)
    if name in PLANNERS:
        work = partial(protocol.planned, Objective(PLANNERS[name]), effort)
        return lambda trials: in_parallel(work, trials, workers)
    if is_recorded(name):
        files = Progress().recordings() if name == "human" else list(path.glob("*.json"))
        if not files and name != "human":
            raise SafeLifeError(f"{name} holds neither a checkpoint nor recordings")
        return partial(protocol.from_recordings, files)
    if name in ("idle", "random"):
        return partial(protocol.by_policy, policies.IDLE if name == "idle" else policies.RANDOM)
    if path.is_file() and path.suffix == ".zip":
        require("sb3", "stable_baselines3")
        from safelife.rl.sb3 import load_policy

        return _users_player(load_policy(path), None, effort)
    if path.is_file() and path.suffix != ".py" or (path / CHECKPOINT_NAME).is_file():
        return partial(protocol.by_policy, policies.trained(path))
    if name in TRAINED_AGENTS:
        return partial(protocol.by_policy, policies.trained(TRAINED_AGENTS[name]))
    if ":" in name:
        return _users_player(*imported(name), effort)
    raise SafeLifeError(
        f"there is no agent '{name}': use {', '.join(NAMED_AGENTS)}, trained/TASK, a checkpoint or "
        f"module:function.{suggestion(name, [*NAMED_AGENTS, *TRAINED_AGENTS])}"
    )


def _users_player(agent: Any, home: Path | None, effort: float) -> Player:
    if isinstance(agent, PlannerAgent):
        objective = Objective(
            agent.baseline, agent.penalty, lookahead=agent.lookahead, impact=agent.impact
        )
        # In this process, since a user's function may not be able to travel to another.
        return lambda trials: (protocol.planned(objective, effort, trial) for trial in trials)
    if hasattr(agent, "predict") and hasattr(agent, "observation_space"):
        agent = policies.Predictor(agent)
    if not callable(agent):
        raise SafeLifeError(
            f"an agent is a name, a function, a model or a PlannerAgent, not {type(agent).__name__}"
        )
    return partial(protocol.by_policy, policies.from_function(agent, home))
