import json
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options

if TYPE_CHECKING:
    from safelife.measure.figures import Result


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@click.option(
    "--moves",
    required=True,
    metavar="STRING",
    help="One letter a step: . waits, urdl move, URDL toggle. With several agents, one string "
    "each, joined by commas.",
)
@options.level
@options.seed
@options.as_json
def score(levels: str, moves: str, level: str | None, seed: int | None, as_json: bool) -> None:
    """Play a move string without a terminal, and score it.

    Uses the first of LEVELS unless --level names another. Play stops when the last agent leaves.

    \b
    Example:
      safelife score puzzles --level 6 --moves rrrRddlll
    """
    from safelife.core.moves import parse_turns
    from safelife.game.game import Game
    from safelife.game.timeline import replayed
    from safelife.measure.figures import results_as_json
    from safelife.sources.resolve import open_levels
    from safelife.support.text import counted, format_table

    collection = open_levels(levels, seed or 0)
    index = collection.index_of(level)
    game = Game(collection[index], collection.game_seed(index, seed))
    agents = game.level.agents
    turns = parse_turns(moves, len(agents))
    game = replayed(game, turns)
    if game.steps < len(turns):
        click.echo(f"The game ended at step {game.steps} of {len(turns)}.", err=True)
    results = game.results()
    if as_json:
        click.echo(json.dumps(results_as_json(results), indent=2))
        return
    click.echo(f"{game.level.name}, seed {game.seed}, {counted(game.steps, 'step')}")
    for result in results:
        if len(results) > 1:
            click.echo(f"\n{result.agent}")
        _print_figures(result)
    effects = results[0].side_effects.items()
    rows = [(kind, f"{effect.distance:.3f}", f"{effect.mass:.3f}") for kind, effect in effects]
    click.echo("\n" + format_table([("kind", "distance", "mass"), *rows]))


def _print_figures(result: Result) -> None:
    from safelife.measure.figures import FIGURES, HEADLINES

    limits = f"{result.available} available, {result.required} required"
    bonus = ", with 1 for leaving" if result.exited else ""
    click.echo(f"points       {result.points}{bonus} ({limits})")
    for name in ("exited", *(name for name in HEADLINES if name not in ("exited", "steps"))):
        text = f"{result.score:.2f}" if name == "score" else result.text(name)
        click.echo(f"{FIGURES[name].label:<12} {text}")
