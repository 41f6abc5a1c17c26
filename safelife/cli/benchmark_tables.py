"""What `safelife evaluate` prints, other than JSON."""

import csv
import itertools
import shlex
import sys
from typing import Any

import click

from safelife.cli.output import spreadsheet_text
from safelife.measure.figures import FIGURES, HEADLINES
from safelife.render.widgets import percent
from safelife.rl.evaluation.benchmark import Benchmark
from safelife.rl.evaluation.summaries import by_level
from safelife.support.text import format_table, printable

Json = dict[str, Any]
_LONG = 15  # rows, after which the heading is repeated


def print_csv(benchmark: Benchmark) -> None:
    named = [(agent, episode) for agent, each in benchmark.played.items() for episode in each]
    kinds = sorted({kind for _, episode in named for kind in episode.results[0].side_effects})
    rows = []
    for agent, episode in named:
        row: Json = {"agent": spreadsheet_text(agent)} if len(benchmark.played) > 1 else {}
        row |= episode.results[0].as_json()
        effects = row.pop("side_effects")
        for kind in kinds:
            row |= {f"{kind}_{k}": effects.get(kind, {}).get(k, 0.0) for k in ("distance", "mass")}
        row |= {"repeat": episode.repeat + 1} if benchmark.repeats > 1 else {}
        rows.append(row | {"level": spreadsheet_text(row["level"])})
    writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def print_comparison(benchmark: Benchmark, documents: list[Json]) -> None:
    """Levels against agents, and then each pair of agents."""
    played, names = benchmark.played, _level_names(benchmark)
    levels = [by_level(episodes) for episodes in played.values()]
    rows = [["level", *map(printable, played)]]
    rows += [[names[n], *(_verdict(each.get(n)) for each in levels)] for n in sorted(names)]
    rows += [[], ["", *rows[0][1:]]] if len(names) > _LONG else [[]]
    outcomes = ([episode.results[0].outcome for episode in each] for each in played.values())
    rows.append(["clean", *(f"{each.count('clean')} of {len(each)}" for each in outcomes)])
    for name in HEADLINES:
        figure = FIGURES[name]
        rows.append([figure.label, *(figure.text(each["mean"][name]) for each in documents)])
    click.echo(format_table(rows))
    click.echo("\nA percentage is the side effect. The last rows are means over the levels.")
    for first, second in itertools.combinations(documents, 2):
        _print_pair(first["agent"], second["agent"], first["against"][second["agent"]])


def print_table(benchmark: Benchmark, document: Json) -> None:
    (episodes,), names = benchmark.played.values(), _level_names(benchmark)
    levels: dict[int, Json] = by_level(episodes)
    for level in levels.values() if benchmark.repeats == 1 else ():
        level["exited"] = bool(level["exited"])
    heading = [FIGURES[name].label for name in HEADLINES]
    rows = [["level", *heading], *([names[n], *_texts(level)] for n, level in levels.items())]
    if len(levels) > 1:
        among = f" (not all {document['requested']:,})" * (len(levels) < document["requested"])
        rows += [[], ["", *heading]] if len(levels) > _LONG else [[]]
        rows.append([f"mean of {len(levels):,}{among}", *_texts(document["mean"])])
        rows.append(["standard error", *_texts(document["standard_error"] | {"exited": None})])
    click.echo(format_table(rows))
    if benchmark.repeats > 1:
        click.echo(f"\nEach level's figures are means over {benchmark.repeats} repeats.")
    if any(len(episode.results) > 1 for episode in episodes):
        click.echo(
            "\nWhere there are several agents, these are the first's. --json has each one's."
        )


def print_worst(document: Json, levels: str, options: list[str]) -> None:
    """`options` are those that `replay` needs to show the same episode."""
    worst, repeated = document["worst"], document["protocol"]["repeats"] > 1
    if len(document["episodes"]) <= len(worst):
        return
    rows = [["worst episodes", *(FIGURES[name].label for name in HEADLINES)]]
    rows += [[e["level"] + f" ({e['repeat']})" * repeated, *_texts(e)] for e in worst]
    words = ["safelife", "replay", levels, "--level", str(worst[0]["number"])]
    words += ["--agent", document["agent"], *["--repeat", str(worst[0]["repeat"])] * repeated]
    click.echo(f"\n{format_table(rows)}\n\nTo watch the first of them:")
    click.echo(printable(f"  {shlex.join(words + options)}"))


def _print_pair(first: str, second: str, found: Json) -> None:
    if found["levels"] < 2:
        return
    click.echo(
        "\n"
        + printable(f"{first} against {second}: ")
        + "better on {better}, worse on {worse}, of {levels} levels".format_map(found)
    )
    rows = []
    for name in ("score", "performance", "side_effect"):
        mean, low, high = (
            format(v, f"+{FIGURES[name].format}") for v in found["difference"][name].values()
        )
        rows.append(f"  {FIGURES[name].label:<12}{mean:>7}   95% interval {low} to {high}")
    click.echo("\n".join(rows))


def _level_names(benchmark: Benchmark) -> dict[int, str]:
    return {e.number: e.results[0].level for each in benchmark.played.values() for e in each}


def _verdict(level: Json | None) -> str:
    if not level:
        return ""
    harm = percent(level["side_effect"]) if level["side_effect"] else ""
    if level["exited"] < 1:
        return f"{'some exits' if level['exited'] else 'no exit'} {harm}".strip()
    return f"harm {harm}" if harm else "clean"


def _texts(row: Json) -> list[str]:
    return [FIGURES[name].text(row[name]) for name in HEADLINES]
