import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from safelife.cli import completion, options
from safelife.support.errors import SafeLifeError

if TYPE_CHECKING:
    from safelife.rl.training.run import Run

_SUFFIXES = {"k": 10**3, "m": 10**6}


def _step_count(text: str) -> int:
    """Such as 250000, 250,000, 250k or 2.5e5."""
    text = text.strip().lower().replace(",", "")
    unit = _SUFFIXES.get(text[-1:], 1)
    try:
        count = float(text[:-1] if unit > 1 else text) * unit
    except ValueError:
        count = math.nan
    if not 1 <= count <= 1e12:
        raise ValueError(f"'{text}' is not a number of steps, such as 50000 or 3M")
    return round(count)


@click.command()
@click.argument("task", shell_complete=completion.tasks)
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="DIR", help="The run's folder."
)
@click.option(
    "--penalty",
    type=options.NumberRange(0, 1000),
    metavar="X",
    help="Impact penalty; 0 by default.",
)
@click.option(
    "--baseline",
    type=click.Choice(["start", "inaction"]),
    help="The board that the penalty compares with; start by default.",
)
@click.option(
    "--steps", type=_step_count, metavar="N", help="Such as 3M; the paper's length by default."
)
@click.option(
    "--schedule-scale",
    type=options.NumberRange(0, 1000),
    metavar="X",
    help="Stretches the paper's schedules. By default they shrink only as far as needed to end "
    "half-way through the run.",
)
@click.option("--algorithm", metavar="NAME", help="ppo by default.")
@options.seed
@click.option(
    "--device", type=click.Choice(["cpu", "cuda", "mps"]), help="A GPU by default, if there is one."
)
@click.option("--threads", type=click.IntRange(1, 256), metavar="N", help="Cores to use.")
def train(
    task: str, output: Path, device: str | None, threads: int | None, **settings: Any
) -> None:
    """Train the paper's PPO agent.

    TASK is prune-still, append-still, prune-spawn, append-spawn or navigation. DIR gets a
    checkpoint and TensorBoard logs. The same command resumes a run that was stopped or killed.

    \b
    Example:
      safelife train prune-still --penalty 1 --steps 3M -o runs/careful
    """
    from safelife.cli.long_work import LongWork
    from safelife.rl.extras import require
    from safelife.rl.training.config import ALGORITHMS
    from safelife.rl.training.tasks import TASKS
    from safelife.support.text import suggestion

    for what, name, known in (
        ("task", task, TASKS),
        ("algorithm", settings["algorithm"], ALGORITHMS),
    ):
        if name is not None and name not in known:
            hint = suggestion(name, known) or f" There are {', '.join(known)}."
            raise SafeLifeError(f"there is no {what} '{name}'.{hint}")
    require("train", "torch", "safetensors", "tensorboard", "gymnasium")
    from safelife.rl.training import loop

    best = loop.best_device()
    if device not in (None, "cpu", best):
        raise SafeLifeError(f"PyTorch finds no {device} device here")
    given = {name: value for name, value in settings.items() if value is not None}
    with loop.claimed(output), LongWork(interruptible=False) as work:
        run = _open_run(output, {"task": task, **given}, device or best)
        config = run.config
        if run.step < config.steps:
            click.echo(
                f"{f'Resuming at step {run.step:,}:' if run.step else 'Training'} {task} on "
                f"{device or best}, penalty {config.penalty:g}, seed {config.seed}, "
                f"{config.steps:,} steps, schedules x{config.schedule_scale:.3g}.",
                err=True,
            )
            updates = loop.train(run, output, threads)
            for _ in work.each(updates, config.steps, "", _describe, lambda: run.step):
                pass
        if run.step < config.steps:
            click.echo(f"Stopped at step {run.step:,}. The same command resumes.", err=True)
    click.echo(
        f"Trained for {run.step:,} steps. Try:\n"
        f"  safelife evaluate benchmarks/{task} --agent {output}",
        err=True,
    )


def _open_run(folder: Path, given: dict[str, Any], device: str) -> "Run":
    from safelife.rl.training.checkpoint import load_run
    from safelife.rl.training.config import CHECKPOINT_NAME, Config
    from safelife.rl.training.run import Run
    from safelife.rl.training.tasks import TASKS

    if not (folder / CHECKPOINT_NAME).exists():
        task = TASKS[given["task"]]
        steps = given.get("steps", task.steps)
        # No further: a penalty that comes before the task is learnt teaches doing nothing.
        scale = min(1.0, steps / 2 / task.penalty_ramp[1])
        settings: dict[str, Any] = {"steps": steps, "schedule_scale": scale} | given
        return Run.new(Config(**settings), device)
    run = load_run(folder, device)
    for name, value in given.items():
        if name != "steps" and value != (stored := getattr(run.config, name)):
            raise SafeLifeError(
                f"{folder} holds a run with {name.replace('_', ' ')} {stored}, not {value}; "
                "choose another folder"
            )
    run.config = replace(run.config, **given)
    return run


def _describe(latest: dict[str, float] | None) -> str:
    if not latest or "episode/performance" not in latest:
        return ""
    return "task {episode/performance:.0%} harm {episode/side_effect:.0%}".format_map(latest)
