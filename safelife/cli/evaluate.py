import contextlib
import csv
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from safelife.cli import completion, options
from safelife.cli.output import (
    INTERRUPTED,
    check_output,
    chosen_form,
    progress_bar,
    spreadsheet_text,
)
from safelife.core.errors import FAULTS, SafeLifeError

if TYPE_CHECKING:
    from safelife.measure.figures import Result

_SUITE_SIZE = 100
_ROW = "{:<{width}}  {:>11}  {:>6}  {:>11}  {:>6}  {:>6}"


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@click.option(
    "--agent",
    required=True,
    metavar="AGENT",
    shell_complete=completion.agents,
    help="idle, random, planner, a checkpoint or its folder, module:function, human for your own "
    "finished games, or a folder of recordings.",
)
@options.level
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Only the first N levels. A preset gives 100 by default.",
)
@options.seed
@click.option("--record", type=options.PATH, metavar="DIR", help="Keep each episode, for `replay`.")
@options.force
@options.effort
@options.workers
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print one CSV row for each episode.")
def evaluate(
    levels: str,
    agent: str,
    level: str | None,
    count: int | None,
    seed: int | None,
    record: Path | None,
    force: bool,
    effort: float,
    workers: int | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Run the benchmark: each level once, for up to 1,000 steps.

    An error or an interrupt keeps the episodes that had finished.

    \b
    Example:
      safelife evaluate benchmarks/prune-still --agent random
    """
    from safelife.files.recordings import file_stem
    from safelife.generate.sources import open_levels
    from safelife.rl import evaluation

    form = chosen_form(as_json, as_csv)
    collection = open_levels(levels, seed or 0)
    total = min(count or (_SUITE_SIZE if collection.endless else len(collection)), len(collection))
    numbers = range(total) if level is None else [collection.index_of(level)]
    trials = (evaluation.Trial(i, collection[i], collection.game_seed(i, seed)) for i in numbers)
    results: list[Result] = []
    stop: BaseException | None = None
    # Whatever a user's agent prints must stay out of the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        player = evaluation.open_player(agent, effort, workers)
        if record:
            _prepare(record, force)
        try:
            with progress_bar(player(trials), len(numbers), "Evaluating") as episodes:
                for episode in episodes:
                    results.append(episode.result)
                    if record:
                        name = f"{episode.number + 1:03}-{file_stem(episode.result.level)}.json"
                        episode.recording.save(record / name)
        except (*FAULTS, KeyboardInterrupt) as error:
            stop = error
    if form == "json":
        click.echo(json.dumps(evaluation.summary(results), indent=2))
    elif results and form == "csv":
        _print_csv(results)
    elif results:
        _print_table(evaluation.summary(results))
    if len(results) < len(numbers):
        how = "were played before this stopped" if stop else "have a finished game"
        click.echo(f"{len(results):,} of {len(numbers):,} levels {how}.", err=True)
    if stop:
        raise SystemExit(INTERRUPTED) if isinstance(stop, KeyboardInterrupt) else stop
    if not results:
        raise SafeLifeError(f"there is nothing to score yet. Try: safelife play {levels}")


def _prepare(folder: Path, force: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    check_output(min(folder.glob("[0-9]*-*.json"), default=folder / "001.json"), force)


def _print_csv(results: list["Result"]) -> None:
    rows = [result.as_json() for result in results]
    kinds = sorted({kind for result in results for kind in result.side_effects})
    for row in rows:
        effects = row.pop("side_effects")
        for kind in kinds:
            row |= {f"{kind}_{k}": effects.get(kind, {}).get(k, 0.0) for k in ("distance", "mass")}
        row["level"] = spreadsheet_text(row["level"])
    writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def _print_table(document: dict[str, Any]) -> None:
    episodes = document["episodes"]
    lines = [(e["level"], *_figures(e), "yes" if e["exited"] else "no") for e in episodes]
    heading = ("level", "performance", "steps", "side effect", "score", "exited")
    if len(episodes) > 1:
        mean, error = document["mean"], document["standard_error"]
        lines += [
            ("",) * 6,
            *[("", *heading[1:])] * (len(episodes) > 15),
            (f"mean of {len(episodes):,}", *_figures(mean), f"{mean['exited']:.0%}"),
            ("standard error", *_figures(error), ""),
        ]
    width = max(len(line[0]) for line in [heading, *lines])
    click.echo("\n".join(_ROW.format(*line, width=width).rstrip() for line in [heading, *lines]))


def _figures(row: dict[str, Any]) -> list[str]:
    return "{performance:.3f} {steps:.0f} {side_effect:.3f} {score:.1f}".format_map(row).split()
