import json
from functools import partial
from pathlib import Path

import click

from safelife.cli import completion, options


@click.command()
@click.argument("levels", nargs=-1, required=True, shell_complete=completion.levels)
@options.level
@options.seed
@options.as_json
def check(levels: tuple[str, ...], level: str | None, seed: int | None, as_json: bool) -> None:
    """List the problems of levels, as the editor does, and replay their routes.

    The exit status is 1 if there are any, and 2 if a file cannot be read.

    \b
    Example:
      safelife check benchmarks/prune-still
    """
    from safelife.edit.checks import Review, review
    from safelife.sources.resolve import open_levels
    from safelife.support.errors import FAULTS, describe_error
    from safelife.support.text import counted, printable
    from safelife.support.workers import core_count, in_parallel

    # File by file, so that one that cannot be read hides nothing about the others.
    names = [each for name in levels for each in _files_of(name, level)]
    found: list[tuple[str, Review]] = []
    unread = 0
    for name in names:
        try:
            collection = open_levels(name, seed or 0)
            game_seed = collection.game_seed(collection.index_of(level), seed)
            chosen = collection.select(level)
            reviews = in_parallel(partial(review, seed=game_seed), chosen, core_count())
            found += zip((each.name for each in chosen), reviews, strict=True)
        except FAULTS as error:
            if len(names) == 1:
                raise
            click.echo(f"Error: {describe_error(error)}", err=True)
            unread += 1
    flawed = sum(bool(each.problems) for _, each in found)
    if as_json:
        document = [
            {
                "level": name,
                "problems": [problem.text for problem in each.problems],
                "intended": [problem.text for problem in each.intended],
                "routes": [r.route._asdict() | {"holds": r.holds} for r in each.routes],
            }
            for name, each in found
        ]
        click.echo(json.dumps(document, indent=2))
    else:
        for name, each in found:
            for problem in each.problems:
                click.echo(printable(f"{name}: {problem.placed_text}"))
        holding = [route.holds for _, each in found for route in each.routes]
        routes = f" Routes that hold: {sum(holding):,} of {len(holding):,}." if holding else ""
        if names := sorted({p.name for _, each in found for p in each.problems if p.name}):
            hint = "If you mean a problem, add its name to the level's `intended`"
            click.echo(f"{hint}: {', '.join(names)}.")
        click.echo(f"{counted(len(found), 'level')} checked, {flawed:,} with problems.{routes}")
    raise SystemExit(2 if unread else 1 if flawed else 0)


def _files_of(name: str, level: str | None) -> list[str]:
    """A level's number counts through a whole folder, which then stays in one piece."""
    from safelife.sources.resolve import level_files

    files = level_files(Path(name)) if name and not level and Path(name).is_dir() else []
    return [str(file) for file in files] or [name]
