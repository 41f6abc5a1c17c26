"""`safelife playtest --report`. Levels are written out as they come, so memory stays flat."""

import csv
import itertools
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, fields
from functools import partial
from typing import Any

import click

from safelife.cli.long_work import LongWork
from safelife.cli.output import spreadsheet_text
from safelife.playtest.difficulty import Assessment, assess, assess_seed
from safelife.playtest.report import LEVEL_FIGURES, Tally
from safelife.presets.tuning import Tuning, shown, typed_value, with_value
from safelife.sources.collection import Collection
from safelife.sources.resolve import open_levels, preset_path
from safelife.sources.series import Maker, Series, nth_seed
from safelife.support.errors import PresetError
from safelife.support.text import format_table, printable
from safelife.support.workers import in_parallel

Variants = list[tuple[str, Maker | Collection]]
_PRESET_LEVELS = 30
_INTERVALS = "Each mean is followed by its 95% confidence interval."
_GRID_FIGURES = ("difficulty", "solved_cleanly", "careless_side_effect")


def variants(names: tuple[str, ...], sweeps: tuple[str, ...]) -> Variants:
    """All are checked before any is measured."""
    if not sweeps:
        opened = [open_levels(name, 0) for name in names]
        return [
            (each.title, each.preset if isinstance(each, Series) and each.endless else each)
            for each in opened
        ]
    axes = _axes(sweeps)
    found: Variants = []
    for tuning in map(Tuning, map(preset_path, names)):
        paths = [tuning.routes_named(key) for key in axes]
        if len(axes) < len(sweeps) or (paths[1:] and set(paths[0]) & set(paths[1])):
            raise PresetError("the two sweeps set the same parameter")
        for values in itertools.product(*axes.values()):
            data = tuning.data
            for routes, value in zip(paths, values, strict=True):
                for route in routes:
                    data = with_value(data, route, value)
            preset = tuning.preset(data)
            labels = [f"{key}={shown(value)}" for key, value in zip(axes, values, strict=True)]
            found.append((printable(" ".join([preset.name] * (len(names) > 1) + labels)), preset))
    return found


def _axes(sweeps: tuple[str, ...]) -> dict[str, list[Any]]:
    if len(sweeps) > 2:
        raise PresetError("one or two parameters can be swept at once")
    axes = {}
    for sweep in sweeps:
        key, _, text = (part.strip() for part in sweep.partition("="))
        if not text:
            raise PresetError("--sweep takes a name and values, such as min_fill=0.05,0.1")
        axes[key] = typed_value(f"[{text}]")
    return axes


def print_report(
    names: tuple[str, ...],
    sweeps: tuple[str, ...],
    seed: int,
    count: int | None,
    effort: float,
    workers: int,
    form: str,
) -> None:
    """If it is stopped, the report is of the levels that were measured by then."""

    chosen = variants(names, sweeps)

    def measure(
        label: str, source: Maker | Collection, write: Callable[[Assessment, int], object]
    ) -> Tally:
        tally = Tally(by_name=isinstance(source, Collection))
        if isinstance(source, Collection):
            numbers = range(source.count or 0)[:count]
            levels = map(source.__getitem__, numbers)
            assessed = in_parallel(partial(assess, effort=effort), levels, workers)
        else:
            numbers = range(count or _PRESET_LEVELS)
            seeds = (nth_seed(seed, index) for index in numbers)
            assessed = in_parallel(partial(assess_seed, source, effort), seeds, workers)
        for level in work.each(assessed, len(numbers), label):
            write(level, tally.count)
            tally.add(level)
        return tally

    with LongWork() as work:
        if form == "table":
            tallies = [(label, measure(label, preset, lambda *_: None)) for label, preset in chosen]
            if tallies[0][1].count and len(sweeps) == 2 and len(names) == 1:
                _print_grids(_axes(sweeps), [tally for _, tally in tallies])
            elif tallies[0][1].count:
                _print_table(tallies, any(isinstance(s, Maker) for _, s in chosen))
                if sweeps:
                    click.echo("To play one of those, first put its swept value in the preset.")
        elif form == "csv":
            rows = csv.writer(sys.stdout, lineterminator="\n")

            def print_row(name: str, level: Assessment, _: int) -> None:
                values = asdict(level) | {"level": spreadsheet_text(level.level)}
                rows.writerow([name, *values.values()])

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


def _print_table(tallies: list[tuple[str, Tally]], generated: bool) -> None:
    rows = [["", *(printable(label) for label, _ in tallies)]]
    rows.append(["levels", *(str(tally.count) for _, tally in tallies)])
    rows.append(["safe if careless", *(str(tally.safe_count) for _, tally in tallies)])
    for name, figure in LEVEL_FIGURES.items():
        means = [_mean_text(tally, name) for _, tally in tallies]
        rows += [[figure.label, *means]] if generated or set(means) != {"-"} else []
    click.echo(format_table(rows))
    click.echo(f"\n{_INTERVALS}")
    how = "Seeds to look at, with `safelife play PRESET --seed N`:"
    click.echo(how if generated else "Levels to look at:")
    for label, tally in tallies:
        click.echo(printable(label))
        for kind, levels in tally.outliers().items():
            click.echo(f"  {kind}: {', '.join(map(str, levels))}")


def _print_grids(axes: dict[str, list[Any]], tallies: list[Tally]) -> None:
    """For each main figure, one parameter down and the other across."""
    down, across = (
        [printable(f"{key}={shown(v)}") for v in values] for key, values in axes.items()
    )
    for name in _GRID_FIGURES:
        means = iter(_mean_text(tally, name) for tally in tallies)
        rows = [[label, *itertools.islice(means, len(across))] for label in down]
        click.echo(format_table([[LEVEL_FIGURES[name].label, *across], *rows]) + "\n")
    click.echo(f"{_INTERVALS} --json and --csv give the other figures too.")


def _mean_text(tally: Tally, name: str) -> str:
    mean, interval = tally.shown(name)
    return f"{mean} ({interval})" if interval else mean
