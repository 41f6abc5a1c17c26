import os
from pathlib import Path

import click

from safelife.cli import completion, options


@click.command()
@click.argument("levels", required=False, shell_complete=completion.levels)
@options.level
@options.seed
@options.display
def play(levels: str | None, level: str | None, seed: int | None, **display: bool) -> None:
    """Play, with live score and live side effects.

    LEVELS is a file, a folder, a built-in name, or a preset for endless levels. Without it, the
    menu opens. `rooms` is endless small puzzles, `daily` is the same room for everyone today, and
    `run` is a climb with no undo.

    \b
    Example:
      safelife play puzzles --level 3
    """
    from safelife.sources.resolve import open_levels
    from safelife.ui.launch import launch

    instead = "`safelife show` and `safelife score` work without one"
    if levels is None and not level:
        from safelife.ui.menu import Menu

        launch(lambda app: app.push(Menu(app, seed)), instead, **display)
    if levels == "run" and not Path(levels).is_file():
        from safelife.ui.play.run import open_run

        options.refuse("to a run", "level")
        launch(lambda app: open_run(app, seed), instead, **display)
    from safelife.play.share_code import looks_like_code
    from safelife.ui.router import open_game

    if levels and looks_like_code(levels) and not os.path.exists(levels):  # noqa: PTH110 (it may be too long)
        raise click.ClickException("this is a share code; watch it with `safelife replay CODE`")
    collection = open_levels("puzzles" if levels is None else levels, seed)
    index = None if level is None else collection.index_of(level)
    launch(lambda app: open_game(app, collection, index, seed), instead, **display)
