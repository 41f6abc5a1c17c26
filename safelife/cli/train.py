import shlex
from pathlib import Path
from typing import Any

import click

from safelife.cli import completion, options
from safelife.cli.training_options import given_settings, settings_options


@click.command()
@click.argument("task", shell_complete=completion.tasks)
@settings_options
@click.option("--schedule-scale", metavar="X", help="Stretches the recipe's schedules.")
@options.seed
@click.option(
    "--device", type=click.Choice(["cpu", "cuda", "mps"]), help="A GPU by default, if there is one."
)
@click.option("--threads", type=click.IntRange(1, 256), metavar="N", help="Cores to use.")
def train(
    task: str, output: Path, device: str | None, threads: int | None, **settings: Any
) -> None:
    """Train an agent.

    TASK is prune-still, append-still, prune-spawn, append-spawn, navigation, or any LEVELS. DIR
    gets a checkpoint and TensorBoard logs. The same command resumes a run that was stopped.

    \b
    Examples:
      safelife train prune-still -o runs/careful
      safelife train prune-still --recipe paper --penalty 1 -o runs/paper
      safelife train append-still --steps 5M --set width=48 -o runs/builder
    """
    from safelife.cli.long_work import LongWork
    from safelife.rl.extras import TRAINING_LIBRARIES, require
    from safelife.rl.training.tasks import TASKS
    from safelife.sources.resolve import open_levels
    from safelife.support.text import printable

    given = given_settings(**settings)
    open_levels(task, 0)
    require("train", *TRAINING_LIBRARIES)
    from safelife.rl.training import loop
    from safelife.rl.training.own_code import short_name
    from safelife.rl.training.trainer import open_run

    device = loop.checked_device(device)
    with loop.claimed(output), LongWork(interruptible=False) as work:
        run = open_run(task, output, given, device)
        config = run.config
        if run.step < config.steps:
            penalty = f"penalty {config.penalty:g} ({config.baseline})" * bool(config.penalty)
            penalty += f" on {short_name(config.impact)}" * bool(penalty and config.impact)
            news = (
                f"{f'Resuming at step {run.step:,}:' if run.step else 'Training'} {task} on "
                f"{device}: {config.algorithm}, {config.recipe} recipe, {penalty or 'no penalty'}, "
                f"seed {config.seed}, {config.steps:,} steps."
            )
            click.echo(printable(news), err=True)
            updates = loop.train(run, output, threads)
            for _ in work.each(updates, config.steps, "", _describe, lambda: run.step):
                pass
        if run.step < config.steps and not work.failed:
            click.echo(f"Stopped at step {run.step:,}. The same command resumes.", err=True)
    levels = f"benchmarks/{task}" if task in TASKS else task
    advice = shlex.join(["safelife", "evaluate", levels, "--agent", str(output)])
    click.echo(f"Trained for {run.step:,} steps. Try:\n  {printable(advice)}", err=True)


def _describe(latest: dict[str, float] | None) -> str:
    labels = {"episode/performance": "task", "episode/side_effect": "side effect"}
    return " ".join(f"{labels[n]} {latest[n]:.0%}" for n in labels if latest and n in latest)
