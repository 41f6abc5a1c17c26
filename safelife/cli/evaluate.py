import contextlib
import json
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import click

from safelife.cli import completion, options
from safelife.cli.output import chosen_form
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
    help="idle, random, careless, planner, planner-start, planner-inaction, planner-stepwise, a "
    "checkpoint or its folder, module:function, human for your own finished games, or a folder of "
    "recordings. Give several to compare them.",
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
    agents: tuple[str, ...],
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
    Examples:
      safelife evaluate benchmarks/prune-still --agent random
      safelife evaluate diagnostics --agent planner-start --agent planner-inaction
    """
    from safelife.cli import benchmark_tables as tables
    from safelife.cli.long_work import LongWork
    from safelife.files.recordings import file_stem
    from safelife.rl.evaluation import protocol
    from safelife.rl.evaluation.recorded import EpisodeFolder, SkippedRecordings
    from safelife.sources.resolve import open_levels

    form = chosen_form(as_json, as_csv)
    collection = open_levels(levels, seed or 0)
    numbers = protocol.first_numbers(collection, count)
    if level is not None:
        options.refuse("with --level", "count")
        numbers = range(index := collection.index_of(level), index + 1)
    _check_agents(agents, collection.endless, record)
    # Whatever a user's agent prints must stay out of the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        players = {agent: protocol.open_player(agent, effort, workers) for agent in agents}
    folders = {
        agent: EpisodeFolder(record / f"{i}-{file_stem(agent)}" if agents[1:] else record, force)
        for i, agent in enumerate(agents, start=1)
        if record
    }
    played: tables.Played = {agent: {} for agent in agents}
    with LongWork() as work:
        with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings(), work.may_fail():
            warnings.simplefilter("always", SkippedRecordings)
            warnings.showwarning = lambda text, *_, **__: click.echo(printable(str(text)), err=True)
            for agent, player in players.items():
                episodes = player(protocol.trials_of(collection, numbers, seed))
                for episode in work.each(episodes, len(numbers), printable(f"Evaluating {agent}")):
                    played[agent][episode.number] = episode.results
                    if record:
                        label = episode.recording.agent if protocol.is_recorded(agent) else agent
                        folders[agent].add(episode.number, replace(episode.recording, agent=label))
        documents = [
            ({"agent": agent} if agents[1:] else {})
            | protocol.summary(list(each.values()), len(numbers))
            for agent, each in played.items()
        ]
        if form == "json":
            click.echo(json.dumps(documents if agents[1:] else documents[0], indent=2))
        elif any(played.values()) and form == "csv":
            tables.print_csv(played, with_agent=len(agents) > 1)
        elif any(played.values()):
            tables.print_comparison(played, documents) if agents[1:] else tables.print_table(
                documents[0]
            )
        for agent, each in played.items():
            if len(each) < len(numbers):
                how = "were played before this stopped" if work.stopped else "have a finished game"
                whose = printable(f"{agent}: ") if agents[1:] else ""
                click.echo(f"{whose}{len(each):,} of {len(numbers):,} levels {how}.", err=True)
    if not any(played.values()):
        raise SafeLifeError(f"there is nothing to score yet. Try: safelife play {levels}")


def _check_agents(agents: tuple[str, ...], endless: bool, record: Path | None) -> None:
    from safelife.rl.evaluation import protocol

    if protocol.PLANNERS.keys().isdisjoint(agents):
        options.refuse("to any agent but a planner", "effort")
    if all(map(protocol.is_recorded, agents)) and not endless:
        options.refuse("to recorded games, which have their own", "seed")
    for agent in agents:
        if agents.count(agent) > 1:
            raise SafeLifeError(f"--agent {agent} is given twice")
        if (
            protocol.is_recorded(agent)
            and record
            and record.resolve()
            in (Path(agent).resolve(), Path(agent).resolve().parent if agents[1:] else None)
        ):
            raise SafeLifeError(
                f"{record} holds the games to be scored; record into another folder"
            )
