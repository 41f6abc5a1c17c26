import click

from safelife.cli import options


@click.command()
@click.argument("levels")
@options.level
@options.seed
@click.option("--goals", is_flag=True, help="Print the goal grid too, with the board taken off.")
@options.ascii_only
@options.no_color
def show(
    levels: str, level: str | None, seed: int | None, goals: bool, ascii_only: bool, no_color: bool
) -> None:
    """Print levels as text. A preset gives one level.

    \b
    Example:
      safelife show puzzles --level 2
    """
    from safelife.generate.sources import open_levels
    from safelife.render.sheet import level_sheet
    from safelife.ui.terminal import Terminal

    collection = open_levels(levels, seed or 0)
    chosen = collection.select(level)
    terminal = Terminal(ascii_only, color=not no_color)
    for each in chosen:
        terminal.print(level_sheet(each, goals))
