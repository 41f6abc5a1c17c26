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

    The exit status is 0 unless a file cannot be read.

    \b
    Example:
      safelife check benchmarks/prune-still
    """
    from safelife.core.text import counted
    from safelife.edit.checks import check_level
    from safelife.generate.sources import open_levels

    chosen = open_levels(levels, seed or 0).select(level)
    found = [(each.name, [problem.text for problem in check_level(each)]) for each in chosen]
    if as_json:
        click.echo(
            json.dumps([{"level": name, "problems": texts} for name, texts in found], indent=2)
        )
        return
    for name, texts in found:
        for text in texts:
            click.echo(f"{name}: {text}")
    flawed = sum(bool(texts) for _, texts in found)
    click.echo(f"{counted(len(found), 'level')} checked, {flawed:,} with problems.")
