from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options
from safelife.cli.output import open_output, write_output
from safelife.files.user_file import UserFile

if TYPE_CHECKING:
    from safelife.core.level import Level

_MAX_PICTURED = 400


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@options.level
@options.seed
@click.option("--goals", is_flag=True, help="Print the goal grid too, with the board taken off.")
@click.option(
    "-o", "--output", type=options.PATH, metavar="FILE.png", help="Write a picture instead."
)
@options.force
@options.display
def show(
    levels: str,
    level: str | None,
    seed: int | None,
    goals: bool,
    output: Path | None,
    force: bool,
    **display: bool,
) -> None:
    """Print levels as text, or draw them on one sheet. A preset gives one level.

    \b
    Example:
      safelife show puzzles --level 2
    """
    from safelife.render.sheet import level_sheet
    from safelife.sources.resolve import open_levels
    from safelife.ui.terminal import Terminal

    collection = open_levels(levels, seed or 0)
    chosen = collection.select(level)
    if output:
        options.refuse("to a picture", "ascii_only", "no_color")
        _draw(chosen, open_output(output, force, ".png"))
        return
    terminal = Terminal(**display)
    for each in chosen:
        terminal.print(level_sheet(each, terminal.theme, goals))


def _draw(levels: list[Level], output: UserFile) -> None:
    from safelife.game.game import Game
    from safelife.render.image import write_sheet
    from safelife.render.sights import sights_of
    from safelife.support.errors import LimitError

    if len(levels) > _MAX_PICTURED:
        raise LimitError(f"a sheet holds up to {_MAX_PICTURED} levels, not {len(levels):,}")
    items = [
        (sights_of(Game(level).board, level.goals), level.title or level.name) for level in levels
    ]
    write_output(output, lambda stream: write_sheet(stream, items))
    click.echo(f"Wrote {output.path}.", err=True)
