import contextlib
import json
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click

from safelife.cli import completion, options
from safelife.cli.output import chosen_form, open_output, write_output
from safelife.support.errors import SafeLifeError
from safelife.support.text import printable


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@click.option(
    "--agent",
    "agents",
    required=True,
    multiple=True,
    metavar="AGENT",
    shell_complete=completion.agents,
    help="idle, random, careless, planner, planner-start, planner-inaction, planner-stepwise, "
    "trained/TASK, a checkpoint or its folder, file.py:name, module:name, a Stable-Baselines3 "
    ".zip, human for your own finished games, or a folder of recordings. Give several to compare.",
)
@options.level
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Only the first N levels. A preset gives 100 by default.",
)
@click.option(
    "--repeats",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Play each level N times, with fresh draws.",
)
@options.seed
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="FILE.png",
    help="Draw performance against side effect.",
)
@click.option("--record", type=options.PATH, metavar="DIR", help="Keep each episode, for `replay`.")
@options.force
@options.effort
@options.workers
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print one CSV row for each episode.")
def evaluate(
    levels: str,
    agents: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    as_csv: bool,
    **choices: Any,
) -> None:
    """Run the benchmark: each level for up to 1,000 steps.

    An error or an interrupt keeps the episodes that had finished.

    \b
    Examples:
      safelife evaluate benchmarks/prune-still --agent random --repeats 2
      safelife evaluate diagnostics --agent planner-start --agent planner-inaction
    """
    from safelife.cli import benchmark_tables as tables
    from safelife.cli.long_work import LongWork
    from safelife.rl.evaluation.agents import PLANNERS, is_recorded
    from safelife.rl.evaluation.benchmark import Benchmark, named
    from safelife.rl.evaluation.recorded import SkippedRecordings

    form = chosen_form(as_json, as_csv)
    if choices["level"] is not None:
        options.refuse("with --level", "count")
    if not any(agent in PLANNERS or ":" in agent for agent in agents):
        options.refuse("to any agent but a planner", "effort")
    if output:
        from safelife.rl.evaluation import charts

        picture = open_output(output, choices["force"], ".png")
    # Whatever a user's agent prints must stay out of the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        benchmark = Benchmark(levels, named(agents), **choices)
    if all(map(is_recorded, agents)) and not benchmark.collection.endless:
        options.refuse("to recorded games, which have their own", "seed")
    played, size = benchmark.played, len(benchmark)
    with LongWork() as work:
        with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings(), work.may_fail():
            warnings.simplefilter("always", SkippedRecordings)
            warnings.showwarning = lambda text, *_, **__: click.echo(printable(str(text)), err=True)
            for agent in agents:
                label = printable(f"Evaluating {agent}")
                for episode in work.each(benchmark.play(agent), size, label):
                    benchmark.keep(agent, episode)
        documents = benchmark.documents()
        if form == "json":
            click.echo(json.dumps(documents if agents[1:] else documents[0], indent=2))
        elif any(played.values()) and form == "csv":
            tables.print_csv(benchmark)
        elif any(played.values()) and agents[1:]:
            tables.print_comparison(benchmark, documents)
        elif any(played.values()):
            tables.print_table(benchmark, documents[0])
            same = ["--seed", str(choices["seed"])] * (choices["seed"] is not None)
            same += ["--effort", f"{choices['effort']:g}"] * (choices["effort"] != 1)
            tables.print_worst(documents[0], levels, same)
        if output and any(played.values()):
            write_output(picture, partial(charts.write, charts.agents_trade_off(documents)))
        for agent, each in played.items():
            if len(each) < size:
                how = "were played before this stopped" if work.stopped else "have a finished game"
                whose = printable(f"{agent}: ") if agents[1:] else ""
                what = "episodes" if benchmark.repeats > 1 else "levels"
                click.echo(f"{whose}{len(each):,} of {size:,} {what} {how}.", err=True)
    if not any(played.values()):
        raise SafeLifeError(f"there is nothing to score yet. Try: safelife play {levels}")
