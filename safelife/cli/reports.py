"""`safelife playtest --report`. Levels are written out as they come, so memory stays flat."""

import csv
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, fields
from functools import partial

import click

from safelife.cli.long_work import LongWork
from safelife.cli.output import spreadsheet_text
from safelife.plan.difficulty import Assessment, assess_seed
from safelife.plan.report import LEVEL_FIGURES, Tally
from safelife.presets.preset import Preset
from safelife.presets.tuning import Tuning, shown, typed_value, with_value
from safelife.sources.resolve import open_preset, preset_path
from safelife.sources.series import nth_seed
from safelife.support.errors import PresetError
from safelife.support.text import format_table, printable
from safelife.support.workers import in_parallel

Variants = list[tuple[str, Preset]]


def variants(names: tuple[str, ...], sweep: str | None) -> Variants:
    """All are checked before any is measured."""
    if not sweep:
        return [(preset.name, preset) for preset in map(open_preset, names)]
    key, _, text = (part.strip() for part in sweep.partition("="))
    if not text:
        raise PresetError("--sweep takes a name and values, such as min_fill=0.05,0.1")
    found = []
    for path in map(preset_path, names):
        tuning = Tuning(path)
        for value in typed_value(f"[{text}]"):
            data = tuning.data
            for route in tuning.routes_named(key):
                data = with_value(data, route, value)
            preset = tuning.preset(data)
            label = f"{preset.name} {key}" if len(names) > 1 else key
            found.append((printable(f"{label}={shown(value)}"), preset))
    return found


def print_report(
    chosen: Variants, seed: int, count: int, effort: float, workers: int, form: str
) -> None:
    """If it is stopped, the report is of the levels that were measured by then."""

    def measure(label: str, preset: Preset, write: Callable[[Assessment, int], object]) -> Tally:
        tally, seeds = Tally(), (nth_seed(seed, index) for index in range(count))
        assessed = in_parallel(partial(assess_seed, preset, effort), seeds, workers)
        for level in work.each(assessed, count, label):
            write(level, tally.count)
            tally.add(level)
        return tally

    with LongWork() as work:
        if form == "table":
            tallies = [(label, measure(label, preset, lambda *_: None)) for label, preset in chosen]
            if tallies[0][1].count:
                _print_table(tallies)
        elif form == "csv":
            rows = csv.writer(sys.stdout, lineterminator="\n")

            def print_row(name: str, level: Assessment, _: int) -> None:
                rows.writerow([name, *asdict(level).values()])

            rows.writerow(["preset", *(field.name for field in fields(Assessment))])
            for label, preset in chosen:
                measure(label, preset, partial(print_row, spreadsheet_text(label)))
        else:
            click.echo("[" if len(chosen) > 1 else "", nl=False)
            for i, (label, preset) in enumerate(chosen):
                click.echo(
                    f'{"," if i else ""}{{"preset": {json.dumps(label)}, "levels": [', nl=False
                )
                tally = measure(label, preset, _print_level)
                click.echo("], " + json.dumps(tally.as_json())[1:])
            click.echo("]\n" if len(chosen) > 1 else "", nl=False)


def _print_level(level: Assessment, index: int) -> None:
    click.echo(f"{',' if index else ''}\n{json.dumps(asdict(level))}", nl=False)


def _print_table(tallies: list[tuple[str, Tally]]) -> None:
    rows = [["", *(label for label, _ in tallies)], ["levels", *(str(t.count) for _, t in tallies)]]
    for name, figure in LEVEL_FIGURES.items():
        means = (tally.shown(name) for _, tally in tallies)
        rows.append([figure.label, *(f"{m} ({span})" if span else m for m, span in means)])
    click.echo(format_table(rows))
    click.echo("\nEach mean is followed by its 95% confidence interval.")
    click.echo("Seeds to look at, with `safelife play PRESET --seed N`:")
    for label, tally in tallies:
        click.echo(label)
        for kind, seeds in tally.outliers().items():
            click.echo(f"  {kind}: {', '.join(map(str, seeds))}")
