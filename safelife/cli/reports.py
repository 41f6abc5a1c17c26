"""`safelife playtest --report`. Levels are written out as they come, so memory stays flat."""

import csv
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, fields
from functools import partial

import click

from safelife.cli.output import progress_bar, spreadsheet_text
from safelife.core.errors import PresetError
from safelife.core.text import printable
from safelife.core.workers import in_parallel
from safelife.files.lookup import find_preset
from safelife.generate.preset import Preset, load_preset
from safelife.generate.series import nth_seed
from safelife.generate.tuning import Tuning, shown, typed_value
from safelife.plan.difficulty import Assessment, assess_seed
from safelife.plan.report import FIGURES, Tally

Variants = list[tuple[str, Preset]]


def variants(names: tuple[str, ...], sweep: str | None) -> Variants:
    """All are checked before any is measured."""
    if not sweep:
        return [(preset.name, preset) for preset in map(load_preset, names)]
    key, _, text = (part.strip() for part in sweep.partition("="))
    if not text:
        raise PresetError("--sweep takes a name and values, such as min_fill=0.05,0.1")
    found = []
    for path in filter(None, (find_preset(name, required=True) for name in names)):
        tuning = Tuning(path)
        for value in typed_value(f"[{text}]"):
            preset = tuning.preset(dict.fromkeys(tuning.routes_named(key), value))
            found.append(
                (printable(f"{preset.name} " * (len(names) > 1) + f"{key}={shown(value)}"), preset)
            )
    return found


def print_report(
    chosen: Variants, seed: int, count: int, effort: float, workers: int | None, form: str
) -> None:
    def measure(label: str, preset: Preset, write: Callable[[Assessment, int], object]) -> Tally:
        tally, seeds = Tally(), (nth_seed(seed, index) for index in range(count))
        work = in_parallel(partial(assess_seed, preset, effort), seeds, workers)
        with progress_bar(work, count, label) as assessed:
            for level in assessed:
                write(level, tally.count)
                tally.add(level)
        return tally

    if form == "table":
        _print_table([(label, measure(label, preset, lambda *_: None)) for label, preset in chosen])
    elif form == "csv":
        rows = csv.writer(sys.stdout, lineterminator="\n")
        rows.writerow(["preset", *(field.name for field in fields(Assessment))])
        for label, preset in chosen:
            name = spreadsheet_text(label)
            measure(label, preset, partial(_print_row, rows.writerow, name))
    else:
        for i, (label, preset) in enumerate(chosen):
            before = "," if i else "[" * (len(chosen) > 1)
            opening = f'{before}{{"preset": {json.dumps(label)}, "levels": ['
            tally = measure(label, preset, partial(_print_level, opening))
            click.echo("], " + json.dumps(tally.as_json())[1:])
        click.echo("]" * (len(chosen) > 1), nl=len(chosen) > 1)


def _print_row(write: Callable[[list], object], name: str, level: Assessment, _: int) -> None:
    write([name, *asdict(level).values()])


def _print_level(opening: str, level: Assessment, index: int) -> None:
    click.echo(f"{',' if index else opening}\n{json.dumps(asdict(level))}", nl=False)


def _print_table(tallies: list[tuple[str, Tally]]) -> None:
    rows = [["", *(label for label, _ in tallies)], ["levels", *(str(t.count) for _, t in tallies)]]
    rows += [[label, *(t.shown(name) for _, t in tallies)] for name, (label, _) in FIGURES.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        click.echo("   ".join([first.ljust(widths[0]), *cells]))
    click.echo("\n± is the standard error. Seeds to look at, with `safelife play PRESET --seed N`:")
    for label, tally in tallies:
        click.echo(label)
        for kind, seeds in tally.outliers().items():
            click.echo(f"  {kind}: {', '.join(map(str, seeds))}")
