"""What `safelife evaluate` prints, other than JSON."""

import csv
import sys
from typing import Any

import click

from safelife.cli.output import spreadsheet_text
from safelife.measure.figures import FIGURES, HEADLINES, Result
from safelife.render.widgets import percent
from safelife.support.text import format_table, printable

# For each agent: a level's number -> the result of each of its agents.
Played = dict[str, dict[int, list[Result]]]


def print_csv(played: Played, with_agent: bool) -> None:
    named = [(agent, results[0]) for agent, each in played.items() for results in each.values()]
    kinds = sorted({kind for _, result in named for kind in result.side_effects})
    rows = []
    for agent, result in named:
        row: dict[str, Any] = {"agent": spreadsheet_text(agent)} if with_agent else {}
        row |= result.as_json()
        effects = row.pop("side_effects")
        for kind in kinds:
            row |= {f"{kind}_{k}": effects.get(kind, {}).get(k, 0.0) for k in ("distance", "mass")}
        rows.append(row | {"level": spreadsheet_text(result.level)})
    writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def print_comparison(played: Played, documents: list[dict[str, Any]]) -> None:
    """Levels against agents."""
    names = {n: results[0].level for each in played.values() for n, results in each.items()}
    rows = [["level", *map(printable, played)]]
    for number in sorted(names):
        results = (each.get(number) for each in played.values())
        rows.append([names[number], *(_verdict(found[0]) if found else "" for found in results)])
    rows += [[], ["", *rows[0][1:]]] if len(names) > 15 else [[]]
    outcomes = ([results[0].outcome for results in each.values()] for each in played.values())
    rows.append(["clean", *(f"{each.count('clean')} of {len(each)}" for each in outcomes)])
    for name in HEADLINES:
        figure = FIGURES[name]
        rows.append([figure.label, *(figure.text(each["mean"][name]) for each in documents)])
    click.echo(format_table(rows))
    click.echo("\nA percentage is the side effect. The last rows are means over the levels.")


def _verdict(result: Result) -> str:
    harm = percent(result.side_effect) if result.side_effect else ""
    return f"no exit {harm}".strip() if not result.exited else f"harm {harm}" if harm else "clean"


def print_table(document: dict[str, Any]) -> None:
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
    return [FIGURES[name].text(row[name]) for name in HEADLINES]
