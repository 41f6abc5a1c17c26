import os
from pathlib import Path

import click

from safelife.cli import completion

# Git gives a name, then a file, a hash and a mode for each side, and two more for a rename.
_FROM_GIT = (7, 9)


@click.command()
@click.argument("names", metavar="A B", nargs=-1, required=True, shell_complete=completion.levels)
def diff(names: tuple[str, ...]) -> None:
    """List the levels, cells and properties that differ.

    The exit status is 1 if any do, and 2 if a file cannot be read.

    \b
    Example:
      safelife diff old.npz new.safelife
    \b
    To have `git diff` use it:
      git config diff.safelife.command "safelife diff"
      echo "*.npz diff=safelife" >> .gitattributes
    """
    from safelife.edit.differences import differences
    from safelife.sources.resolve import open_levels
    from safelife.support.errors import SafeLifeError
    from safelife.support.text import printable

    if len(names) not in (2, *_FROM_GIT):
        raise SafeLifeError(f"diff compares two sets of levels, not {len(names)}")
    from_git = len(names) > 2
    sides = (names[1], names[4]) if from_git else names
    old, new = (
        [] if name in (os.devnull, "/dev/null") else open_levels(name, 0).select(None)
        for name in sides
    )
    lines = list(differences(old, new, [Path(name).stem for name in sides]))
    for line in [f"Levels in {names[0]}"] * from_git + lines:
        click.echo(printable(line))
    # Git takes any other status for a crash.
    raise SystemExit(1 if lines and not from_git else 0)
