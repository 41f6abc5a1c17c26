from pathlib import Path

import click

from safelife.cli import completion, options


@click.command()
@click.argument("file", shell_complete=completion.levels)
@click.option("--size", metavar="ROWSxCOLS", help="The size of a new level; 15x20 by default.")
@options.level
@options.seed
@options.display
def edit(file: str, size: str | None, level: str | None, seed: int | None, **display: bool) -> None:
    """Edit a level or a suite.

    A missing FILE is a new level. Built-in levels and presets open as a copy.

    \b
    Example:
      safelife edit garden.safelife --size 12x18
    """
    from safelife.cli.output import open_output
    from safelife.core.grids import parse_size
    from safelife.edit.work import DEFAULT_SIZE, LevelWork, new_level, open_for_editing
    from safelife.files.user_file import UserFile
    from safelife.files.work import origin_of
    from safelife.sources.resolve import open_levels
    from safelife.support.errors import MissingLevels, SafeLifeError
    from safelife.ui.launch import launch
    from safelife.ui.router import open_editor

    seen = UserFile(Path(file))
    try:
        collection = open_levels(file, seed)
    except MissingLevels:
        if level:
            raise
        new = open_output(Path(file), False, *LevelWork.suffixes)
        shape = parse_size(size) if size else DEFAULT_SIZE
        work = LevelWork([new_level(new.path.stem, shape)], new, origin_of(new.path))
    else:
        work = open_for_editing(collection, collection.index_of(level), seen)
        if size and parse_size(size) != work.document.level.board.shape:
            raise SafeLifeError(
                f"{file} exists, and --size is for a new level; P resizes in the editor"
            )
    launch(lambda app: open_editor(app, work), "`safelife check` works without one", **display)
