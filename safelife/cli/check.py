import json

import click

from safelife.cli import completion, options


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@options.level
@options.seed
@options.as_json
def check(levels: str, level: str | None, seed: int | None, as_json: bool) -> None:
    """List the problems of levels, as the editor does.

    The exit status is 1 if there are any, and 2 if a file cannot be read.

    \b
    Example:
      safelife check benchmarks/prune-still
    """
    from safelife.edit.checks import check_level
    from safelife.sources.resolve import open_levels
    from safelife.support.text import counted

    collection = open_levels(levels, seed or 0)
    game_seed = collection.game_seed(collection.index_of(level), seed)
    found = [
        (each.name, [problem.text for problem in check_level(each, game_seed)])
        for each in collection.select(level)
    ]
    flawed = sum(bool(texts) for _, texts in found)
    if as_json:
        document = [{"level": name, "problems": texts} for name, texts in found]
        click.echo(json.dumps(document, indent=2))
    else:
        for name, texts in found:
            for text in texts:
                click.echo(f"{name}: {text}")
        click.echo(f"{counted(len(found), 'level')} checked, {flawed:,} with problems.")
    raise SystemExit(1 if flawed else 0)
