import contextlib
import csv
import json
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from safelife.cli import completion, options
from safelife.cli.output import chosen_form, spreadsheet_text
from safelife.support.errors import SafeLifeError
from safelife.support.text import format_table, printable

if TYPE_CHECKING:
    from safelife.measure.figures import Result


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
    workers: int,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Run the benchmark: each level once, for up to 1,000 steps.

    An error or an interrupt keeps the episodes that had finished.

    \b
    Example:
      safelife evaluate benchmarks/prune-still --agent random
    """
    from safelife.cli.long_work import LongWork
    from safelife.rl.evaluation import protocol
    from safelife.rl.evaluation.recorded import EpisodeFolder, SkippedRecordings
    from safelife.sources.resolve import open_levels

    form = chosen_form(as_json, as_csv)
    collection = open_levels(levels, seed or 0)
    numbers = protocol.first_numbers(collection, count)
    if level is not None:
        options.refuse("with --level", "count")
        numbers = range(index := collection.index_of(level), index + 1)
    recorded = protocol.is_recorded(agent)
    if agent != "planner":
        options.refuse("to any agent but the planner", "effort")
    if recorded and not collection.endless:
        options.refuse("to recorded games, which have their own", "seed")
    if recorded and record and record.resolve() == Path(agent).resolve():
        raise SafeLifeError(f"{record} holds the games to be scored; record into another folder")
    episodes: list[list[Result]] = []
    # Whatever a user's agent prints must stay out of the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        player = protocol.open_player(agent, effort, workers)
    folder = EpisodeFolder(record, force) if record else None

    played = player(protocol.trials_of(collection, numbers, seed))
    with LongWork() as work:
        with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings(), work.may_fail():
            warnings.simplefilter("always", SkippedRecordings)
            warnings.showwarning = lambda text, *_, **__: click.echo(printable(str(text)), err=True)
            for episode in work.each(played, len(numbers), "Evaluating"):
                episodes.append(episode.results)
                if folder:
                    label = episode.recording.agent if recorded else agent
                    folder.add(episode.number, replace(episode.recording, agent=label))
        document = protocol.summary(episodes, len(numbers))
        if form == "json":
            click.echo(json.dumps(document, indent=2))
        elif episodes and form == "csv":
            _print_csv([results[0] for results in episodes])
        elif episodes:
            _print_table(document)
        if not document["complete"]:
            how = "were played before this stopped" if work.stopped else "have a finished game"
            click.echo(f"{len(episodes):,} of {len(numbers):,} levels {how}.", err=True)
    if not episodes:
        raise SafeLifeError(f"there is nothing to score yet. Try: safelife play {levels}")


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
    from safelife.measure.figures import FIGURES, HEADLINES

    episodes = document["episodes"]
    heading = [FIGURES[name].label for name in HEADLINES]
    rows = [["level", *heading], *([episode["level"], *_texts(episode)] for episode in episodes)]
    if len(episodes) > 1:
        mean, error = document["mean"], document["standard_error"]
        among = "" if document["complete"] else f" (not all {document['requested']:,})"
        rows += [[], ["", *heading]] if len(episodes) > 15 else [[]]
        rows.append([f"mean of {len(episodes):,}{among}", *_texts(mean)])
        rows.append(["standard error", *_texts(error | {"exited": None})])
    click.echo(format_table(rows))
    if any("agents" in episode for episode in episodes):
        click.echo(
            "\nWhere there are several agents, these are the first's. --json has each one's."
        )


def _texts(row: dict[str, Any]) -> list[str]:
    from safelife.measure.figures import FIGURES, HEADLINES

    return [FIGURES[name].text(row[name]) for name in HEADLINES]
