import json
from pathlib import Path
from typing import Any

import click

from safelife.cli import completion
from safelife.cli.training_options import given_settings, settings_options
from safelife.support.errors import SafeLifeError


@click.command()
@click.argument(
    "tasks", metavar="TASK...", nargs=-1, required=True, shell_complete=completion.tasks
)
@click.option(
    "--vary", multiple=True, metavar="NAME=A,B", help="A setting and its values. May be repeated."
)
@click.option(
    "--seeds", type=click.IntRange(1), default=3, metavar="N", help="Runs of each; 3 by default."
)
@settings_options
@click.option(
    "--suite",
    metavar="LEVELS",
    help="The levels to test on. {task} stands for the task; benchmarks/{task} by default.",
)
@click.option(
    "--repeats", type=click.IntRange(1), default=1, metavar="N", help="Plays of each test level."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Runs at once; one a core by default.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@click.option("--json", "as_json", is_flag=True, help="Print the table as JSON.")
def sweep(
    tasks: tuple[str, ...],
    vary: tuple[str, ...],
    seeds: int,
    output: Path,
    suite: str | None,
    repeats: int,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Train and evaluate every combination of tasks, settings and seeds.

    DIR gets each run, a table, the learning curves and a picture of the trade-off. The same command
    resumes a sweep that was stopped, and tries failed runs again.

    \b
    Example:
      safelife sweep prune-still --vary penalty=0,0.5 --seeds 2 --steps 500k -o runs/penalties
    """
    from safelife.cli.long_work import LongWork
    from safelife.rl.extras import TRAINING_LIBRARIES, require
    from safelife.support.text import counted, format_table, printable

    if scheduler and workers:
        raise SafeLifeError("--workers is for this machine; a cluster has its own")
    given = given_settings(**settings)
    varied = {name: values.split(",") for name, values in given_settings(vary).items()}
    require("train", *TRAINING_LIBRARIES, "matplotlib")
    from safelife.rl.sweeps import report
    from safelife.rl.sweeps.folder import Sweep
    from safelife.rl.sweeps.plan import planned_jobs
    from safelife.rl.training import loop

    jobs = planned_jobs(tasks, given, varied, seeds, suite, repeats)
    with loop.claimed(output), LongWork() as work:
        runs = Sweep(jobs, output)
        left = len(jobs) - len(runs.results)
        click.echo(f"{counted(len(jobs), 'run')} in all, and {left:,} to do.", err=True)
        for _ in work.each(runs.run(workers, scheduler), left, "Training"):
            pass
        document = runs.write_report()
        if as_json:
            click.echo(json.dumps(document))
        elif rows := document["rows"]:
            table = report.table(rows, ("performance", "side_effect", "score"))
            click.echo("\n".join([format_table(table), "", *report.notes(rows)]))
            click.echo(printable(f"The whole table and the pictures are in {output}."), err=True)
        if work.stopped:
            done = f"{len(runs.results):,} of {counted(len(jobs), 'run')}"
            click.echo(f"Stopped with {done} done. The same command resumes.", err=True)
        for name, error in runs.failures.items():
            click.echo(printable(f"{name} failed: {error}"), err=True)
    if runs.failures:
        raise SafeLifeError(f"{len(runs.failures):,} of {counted(len(jobs), 'run')} failed")
