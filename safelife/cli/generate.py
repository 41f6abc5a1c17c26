import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife import __version__
from safelife.cli import completion, options
from safelife.cli.output import open_output, write_output
from safelife.files.built_in import LEVEL_SUFFIXES, ROOM_NAMES

if TYPE_CHECKING:
    from safelife.generate.region import LayerReport
    from safelife.playtest.curate import Criteria
    from safelife.playtest.recipe import Recipe
    from safelife.sources.series import Maker


@click.command()
@click.argument("preset", shell_complete=completion.presets)
@click.option(
    "-n", "count", type=click.IntRange(1, 100_000), default=1, metavar="N", help="How many levels."
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.PATH,
    metavar="FILE",
    help="The .npz or .safelife to write.",
)
@click.option(
    "--clean", is_flag=True, help="Keep only levels that the planner solves with no side effect."
)
@click.option(
    "--difficulty",
    "band",
    type=(float, float),
    metavar="LOW HIGH",
    help="Keep only levels in this band.",
)
@click.option(
    "--careless-harm",
    type=options.NumberRange(0, 1, min_open=True),
    metavar="SHARE",
    help="Keep only levels where a careless player's side effect is at least this, such as 0.05.",
)
@click.option("--order", is_flag=True, help="Order the suite from easy to hard.")
@options.seed
@options.workers
@options.force
def generate(
    preset: str,
    count: int,
    output: Path,
    clean: bool,
    band: tuple[float, float] | None,
    careless_harm: float | None,
    order: bool,
    seed: int | None,
    workers: int,
    force: bool,
) -> None:
    """Write a level, or a suite, from a preset.

    PRESET is a YAML or JSON file, or a built-in name such as append-still, prune-dynamic,
    rooms or multi-agent/build-coop. It may also be a generated suite, which is then made again.
    A run that is stopped keeps its levels as NAME.partial.npz.

    \b
    Example:
      safelife generate prune-still -n 100 --seed 1 -o mine.npz
    """
    from safelife.cli.long_work import LongWork
    from safelife.files.archive import MAX_UNPACKED_BYTES
    from safelife.files.levels import write_levels
    from safelife.playtest.curate import Criteria, curated
    from safelife.sources.series import numbered
    from safelife.support.errors import LimitError
    from safelife.support.text import counted

    if band and not band[0] <= band[1]:
        raise click.BadParameter("LOW is above HIGH", param_hint="--difficulty")
    loaded, recipe = _open(preset, count, seed, Criteria(clean, band, order, careless_harm or 0))
    count, seed = recipe.count, recipe.seed
    file = open_output(output, force, *LEVEL_SUFFIXES)
    if count * 4 * math.prod(loaded.least_shape) > MAX_UNPACKED_BYTES:
        raise LimitError(f"{count:,} levels of this size are over the 1 GiB that a suite holds")
    series = curated(loaded, seed, count, recipe.criteria, workers)
    rated, shortfalls = [], []
    with LongWork() as work:
        for generated, rating in work.each(series, count, "Generating"):
            rated.append((rating if recipe.criteria.rated else 0, generated.level))
            shortfalls += [report for report in generated.reports if report.shortfall()]
        rated.sort(key=lambda pair: pair[0])
        levels = [numbered(level, index, count) for index, (_, level) in enumerate(rated)]
        if levels:
            # Part of a suite must not be taken for the whole, or replace one.
            file = file if len(levels) == count else file.beside("partial")
            others = recipe.as_members()
            write_output(file, lambda stream: write_levels(stream, file.path, levels, others))
            _report(shortfalls)
            click.echo(
                f"Wrote {counted(len(levels), 'level')} to {file.path} (seed {seed}).", err=True
            )
    if len({(level.board.shape, len(level.agents)) for level in levels}) > 1:
        click.echo(
            "These levels differ in size or agents: the original reads only one kind.", err=True
        )


def _open(name: str, count: int, seed: int | None, criteria: Criteria) -> tuple[Maker, Recipe]:
    from safelife.core.chance import random_seed
    from safelife.playtest.recipe import Recipe, read_recipe
    from safelife.presets.preset import load_preset, preset_files
    from safelife.sources.resolve import open_files, preset_path
    from safelife.support.text import printable

    if name in ROOM_NAMES:
        recipe = Recipe(
            name, [], count, random_seed() if seed is None else seed, criteria, __version__
        )
        return recipe.preset(), recipe
    if Path(name).suffix.lower() not in LEVEL_SUFFIXES:
        preset = load_preset(path := preset_path(name))
        texts = [file.read_text("utf-8-sig", "replace") for file in preset_files(path)]
        seed = random_seed() if seed is None else seed
        return preset, Recipe(preset.name, texts, count, seed, criteria, __version__)
    recipe = read_recipe(open_files(name).other_members(), name)
    options.refuse(
        "to a suite that is made again", "count", "seed", "clean", "band", "order", "careless_harm"
    )
    if recipe.version != __version__:
        click.echo(
            printable(f"{name} was made by version {recipe.version}, and may differ."), err=True
        )
    return recipe.preset(), replace(recipe, version=__version__)


def _report(shortfalls: list[LayerReport]) -> None:
    """A line for each layer and kind of shortfall, with its worst case."""
    from safelife.support.text import printable

    groups: dict[str, list[LayerReport]] = {}
    for report in shortfalls:
        groups.setdefault(
            report.shortfall().rpartition("achieved")[0] or report.shortfall(), []
        ).append(report)
    for group in groups.values():
        worst = max(group, key=lambda report: abs(report.fill - report.min_fill))
        times = f" (the worst of {len(group):,})" if len(group) > 1 else ""
        click.echo(printable(f"Relaxed: {worst.shortfall()}{times}"), err=True)
