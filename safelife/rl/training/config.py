"""What a run is asked to do, whatever its algorithm. Needs no PyTorch."""

from dataclasses import dataclass

from safelife.core.chance import MAX_SEED
from safelife.measure.penalties import BASELINES, MAX_LOOKAHEAD
from safelife.rl.training.settings import MOST_STEPS, choice, number

ALGORITHMS = ("ppo", "dqn", "aup")  # each is a module beside this one
RECIPES = ("fast", "paper")
CHECKPOINT_NAME = "checkpoint.safetensors"


@dataclass(frozen=True)
class Config:
    """With the algorithm's own settings, this decides what a run learns.

    A recipe replaces some of these defaults. docs/training.md says what each one means.
    """

    task: str
    algorithm: str = choice(*ALGORITHMS)
    recipe: str = choice(*RECIPES)
    seed: int = number(0, 0, MAX_SEED)
    steps: int = number(1_000_000, 1, MOST_STEPS)

    # The user's own code, each as module:name or file.py:name. `network` may be a built-in one.
    network: str = "symmetric"
    impact: str | None = None
    wrapper: str | None = None

    width: int = number(32, 1, 512)
    forecast: int = number(4, 0, 100)
    memory: bool = True
    view_size: int = number(33, 17, 129)
    precision: str = choice("auto", "float32", "bfloat16")

    environments: int = number(512, 1, 2**14)
    optimizer: str = choice("muon", "adam")
    learning_rate: float = number(3e-3, 0, 1e6)
    anneal: bool = True
    gradient_clip: float = number(1.0, 0, 1e6)
    discount: float = number(0.99, 0, 1)

    penalty: float = number(0.0, 0, 1000)
    baseline: str = choice(*BASELINES)
    lookahead: int | None = number(None, 0, MAX_LOOKAHEAD)
    free_spawn: bool = False
    points_ahead: float = number(0.0, 0, 1)
    exit_reward: float = number(0.0, -1e6, 1e6)
    exit_pull: float = number(0.0, -1e6, 1e6)
    exit_bonus: float = number(0.0, -1e6, 1e6)
    movement_bonus: float = number(0.0, -1e6, 1e6)
    standing_penalty: float = number(0.0, -1e6, 1e6)
    reward_clip: float = number(0.0, 0, 1e6)
    continuing: bool = False
    time_limit: int = number(1000, 1, 10**6)
    reuse: int = number(1, 1, 10**6)
    measure_every: int = number(1, 1, 10**6)

    # The schedules, in steps, all of which `schedule_scale` stretches.
    schedule_scale: float = number(1.0, 0, 1000)
    easy_steps: int = number(0, 0, MOST_STEPS)
    penalty_start: int = number(0, 0, MOST_STEPS)
    penalty_end: int = number(0, 0, MOST_STEPS)
    threshold: float | None = number(None, -1, 1)
    threshold_start: int = number(0, 0, MOST_STEPS)
    threshold_end: int = number(0, 0, MOST_STEPS)
