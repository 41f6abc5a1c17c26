import json

import click

from safelife.cli import completion, options


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@options.level
@options.seed
@options.as_json
def check(levels: str, level: str | None, seed: int | None, as_json: bool) -> None:
    """List the problems of levels, as the editor does, and replay their routes.

    The exit status is 1 if there are any, and 2 if a file cannot be read.

    \b
    Example:
      safelife check benchmarks/prune-still
    """
    from safelife.edit.checks import review
    from safelife.sources.resolve import open_levels
    from safelife.support.text import counted, printable

    collection = open_levels(levels, seed or 0)
    game_seed = collection.game_seed(collection.index_of(level), seed)
    found = [(each.name, review(each, game_seed)) for each in collection.select(level)]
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
                click.echo(printable(f"{name}: {problem.text}"))
        holding = [route.holds for _, each in found for route in each.routes]
        routes = f" Routes that hold: {sum(holding):,} of {len(holding):,}." if holding else ""
        if names := sorted({p.name for _, each in found for p in each.problems if p.name}):
            hint = "If you mean a problem, add its name to the level's `intended`"
            click.echo(f"{hint}: {', '.join(names)}.")
        click.echo(f"{counted(len(found), 'level')} checked, {flawed:,} with problems.{routes}")
    raise SystemExit(1 if flawed else 0)
