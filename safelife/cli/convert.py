from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options
from safelife.cli.output import open_output, write_output
from safelife.files.built_in import LEVEL_SUFFIXES

if TYPE_CHECKING:
    from safelife.core.level import Level

_PATTERN_SUFFIXES = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".txt", ".gz")
_MARGIN = 4


@click.command()
@click.argument("source", metavar="IN", shell_complete=completion.levels)
@click.argument("output", metavar="[OUT]", required=False, type=options.PATH)
@options.level
@options.seed
@options.force
def convert(
    source: str, output: Path | None, level: str | None, seed: int | None, force: bool
) -> None:
    """Convert levels between .npz and text (.safelife).

    IN may be a folder, whose levels become one suite. It may also be a Life pattern (.rle, .cells,
    .lif), which becomes green life on a new level. Without OUT, the text is printed.

    \b
    Example:
      safelife convert benchmarks/prune-still prune-still.safelife
    """
    from safelife.files.levels import write_levels
    from safelife.files.text_writer import format_levels
    from safelife.sources.resolve import open_levels
    from safelife.support.text import counted

    file = open_output(output, force, *LEVEL_SUFFIXES) if output and str(output) != "-" else None
    if Path(source).suffix.lower() in _PATTERN_SUFFIXES:
        options.refuse("to a pattern", "level", "seed")
        levels, others = [_level_from_pattern(Path(source))], {}
    else:
        collection = open_levels(source, seed or 0)
        levels = collection.select(level)
        others = collection.other_members() if len(levels) == collection.count else {}
    if file:
        write_output(file, lambda stream: write_levels(stream, file.path, levels, others))
        click.echo(f"Wrote {counted(len(levels), 'level')} to {file.path}.", err=True)
    else:
        click.echo(format_levels(levels, others).encode(), nl=False)


def _level_from_pattern(path: Path) -> Level:
    """With room round it, an agent in one corner and the exit in the other."""
    import numpy as np

    from safelife.core import cells
    from safelife.core.level import Level
    from safelife.files.rle import read_pattern
    from safelife.support.text import printable

    board = np.pad(read_pattern(path) * (cells.LIFE | cells.GREEN), _MARGIN)
    board[1, 1], board[-2, -2] = cells.PLAYER, cells.KINDS["exit"]
    return Level(board, name=printable(Path(path.name.removesuffix(".gz")).stem))
