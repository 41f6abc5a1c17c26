from functools import partial

import click

from safelife.cli import completion, options
from safelife.cli.output import chosen_form


@click.command()
@click.argument(
    "presets", metavar="PRESET...", nargs=-1, required=True, shell_complete=completion.presets
)
@click.option("--report", is_flag=True, help="Print the figures, with no terminal needed.")
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help="Levels: 12 in the studio; in a report, 30 of a preset, or all of a file.",
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="KEY=A,B,...",
    help="Report on each of these values of a parameter. Give it twice for a grid.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each level.")
@options.as_json
@options.seed
@options.effort
@options.workers
@options.display
def playtest(
    presets: tuple[str, ...],
    report: bool,
    count: int | None,
    sweeps: tuple[str, ...],
    as_csv: bool,
    as_json: bool,
    seed: int | None,
    effort: float,
    workers: int,
    **display: bool,
) -> None:
    """Tune a preset, and see how hard its levels are.

    With --report, PRESET may be any levels, and several are compared side by side.

    \b
    Examples:
      safelife playtest prune-still
      safelife playtest prune-still --report --sweep min_fill=0.05,0.1,0.15
    """
    from safelife.sources.resolve import preset_path
    from safelife.support.errors import SafeLifeError

    form = chosen_form(as_json, as_csv)
    if report or sweeps or as_csv or as_json:
        from safelife.cli.reports import print_report

        print_report(presets, sweeps, seed or 0, count, effort, workers, form)
        return
    if len(presets) > 1 or (count or 0) > 200:
        raise SafeLifeError("the studio takes one preset and up to 200 levels; use --report")
    from safelife.studio.state import StudioState
    from safelife.ui.launch import launch
    from safelife.ui.studio.screen import Studio

    path = preset_path(presets[0])
    studio = partial(StudioState, path, seed or 0, count or 12, effort)
    launch(lambda app: Studio(app, studio()).open(), "`--report` works without one", **display)
