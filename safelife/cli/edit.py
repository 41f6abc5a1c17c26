from pathlib import Path

import click

from safelife.cli import completion, options


@click.command()
@click.argument("file", shell_complete=completion.levels)
@click.option("--size", metavar="ROWSxCOLS", help="The size of a new level; 15x20 by default.")
@options.level
@options.seed
@options.ascii_only
@options.no_color
def edit(
    file: str,
    size: str | None,
    level: str | None,
    seed: int | None,
    ascii_only: bool,
    no_color: bool,
) -> None:
    """Edit a level or a suite.

    A missing FILE is a new level. Built-in levels and presets open as a copy.

    \b
    Example:
      safelife edit garden.npz --size 12x18
    """
    from safelife.cli.output import open_output
    from safelife.core.errors import MissingLevels, SafeLifeError
    from safelife.core.grids import parse_size
    from safelife.edit.store import DEFAULT_SIZE, LevelWork, new_level, open_for_editing
    from safelife.files.work import origin_of
    from safelife.generate.sources import open_levels
    from safelife.ui.launch import launch
    from safelife.ui.play.screen import open_editor
    from safelife.ui.terminal import Terminal

    try:
        collection = open_levels(file, seed)
    except MissingLevels:
        if level:
            raise
        new = open_output(Path(file), force=False, suffix=".npz")
        shape = parse_size(size) if size else DEFAULT_SIZE
        work = LevelWork([new_level(new.path.stem, shape)], new, origin_of(new.path))
    else:
        work = open_for_editing(collection, collection.index_of(level) if level else 0)
        if size and parse_size(size) != work.document.level.board.shape:
            raise SafeLifeError(
                f"{file} exists, and --size is for a new level; P resizes in the editor"
            )
    terminal = Terminal(ascii_only, color=not no_color)
    terminal.require_screen("`safelife check` works without one")
    launch(terminal, lambda app: open_editor(app, work))
