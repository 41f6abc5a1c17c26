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
      safelife score puzzles --level 4 --moves rrRrRrrrrr
    """
    from safelife.core.game import Game
    from safelife.core.moves import parse_turns
    from safelife.core.text import counted
    from safelife.core.timeline import replayed
    from safelife.generate.sources import open_levels
    from safelife.measure.figures import result_of, side_effects_of

    collection = open_levels(levels, seed or 0)
    index = 0 if level is None else collection.index_of(level)
    game = Game(collection[index], collection.game_seed(index, seed))
    agents = game.level.agents
    turns = parse_turns(moves, len(agents))
    game = replayed(game, turns)
    if game.steps < len(turns):
        click.echo(f"The game ended at step {game.steps} of {len(turns)}.", err=True)
    effects = side_effects_of(game)
    results = [result_of(game, who, effects) for who in range(max(1, len(agents)))]
    if as_json:
        document = results[0].as_json()
        if len(agents) > 1:
            document["agents"] = [
                {"name": agent.name, **result.as_json()}
                for agent, result in zip(agents, results, strict=True)
            ]
        click.echo(json.dumps(document, indent=2))
        return
    click.echo(f"{game.level.name}, seed {game.seed}, {counted(game.steps, 'step')}")
    for who, result in enumerate(results):
        if len(agents) > 1:
            click.echo(f"\n{agents[who].name}")
        _print_figures(result)
    width = max(map(len, ["kind", *effects]))
    click.echo(f"\n{'kind':<{width}}  distance      mass")
    for kind, effect in effects.items():
        click.echo(f"{kind:<{width}}  {effect.distance:8.3f}  {effect.mass:8.3f}")


def _print_figures(result: "Result") -> None:
    limits = f"{result.available} available, {result.required} required"
    bonus = ", with 1 for leaving" if result.exited else ""
    click.echo(f"points       {result.points}{bonus} ({limits})")
    click.echo(f"exited       {'yes' if result.exited else 'no'}")
    click.echo(f"performance  {result.performance:.3f}")
    click.echo(f"side effect  {result.side_effect:.3f}")
    click.echo(f"score        {result.score:.2f}")
