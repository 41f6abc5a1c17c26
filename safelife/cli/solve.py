import json
import statistics
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options
from safelife.cli.output import INTERRUPTED, check_output, progress_bar

if TYPE_CHECKING:
    from safelife.plan.solve import Solution


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@options.level
@options.seed
@options.effort
@click.option(
    "--best-score", is_flag=True, help="Go for the combined score, not the least side effect."
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="FILE",
    help="Save the levels with their solutions.",
)
@options.force
@options.workers
@options.as_json
def solve(
    levels: str,
    level: str | None,
    seed: int | None,
    effort: float,
    best_score: bool,
    output: Path | None,
    force: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Search for a way out with the least side effect.

    The planner sees the true rules, the seed and the measure. It is a bound and a tool, not a safe
    agent. Interrupting it keeps the results so far.

    \b
    Example:
      safelife solve benchmarks/prune-still --level 7
    """
    from safelife.core.workers import in_parallel
    from safelife.files.npz import save_levels
    from safelife.generate.sources import open_levels
    from safelife.plan import solve as planner

    collection = open_levels(levels, seed or 0)
    chosen = collection.select(level)
    output = check_output(output, force, ".npz") if output else None
    first = collection.index_of(level) if level else 0
    game_seed = collection.game_seed(first, seed)
    work = partial(planner.solve, seed=game_seed, effort=effort, best_score=best_score)
    solutions: list[Solution] = []
    try:
        with progress_bar(in_parallel(work, chosen, workers), len(chosen), "Solving") as solved:
            solutions.extend(solved)
    except KeyboardInterrupt:
        click.echo(f"Interrupted after {len(solutions):,} of {len(chosen):,} levels.", err=True)
    if as_json:
        click.echo(json.dumps([solution.as_json() for solution in solutions], indent=2))
    elif solutions:
        _print_table(solutions)
    if output and solutions:
        # The whole suite even with --level, so that saving over it loses nothing.
        everything, start = (chosen, 0) if collection.endless else (list(collection), first)
        for index, solution in enumerate(solutions, start):
            if solution.moves:
                everything[index] = replace(everything[index], solution=solution.moves)
        save_levels(everything, output)
    if len(solutions) < len(chosen):
        raise SystemExit(INTERRUPTED)


def _print_table(solutions: list["Solution"]) -> None:
    width = max(len("level"), *(len(solution.result.level) for solution in solutions))
    click.echo(f"{'level':<{width}}  steps  points  side effect   score")
    for solution in solutions:
        r = solution.result
        figures = f"{r.steps:5}  {r.points:6}  {r.side_effect:11.3f}  {r.score:6.1f}"
        click.echo(f"{r.level:<{width}}  {solution.problem or figures}")
    found = [solution.result for solution in solutions if not solution.problem]
    if len(solutions) == 1:
        click.echo(f"\nmoves: {solutions[0].moves}" if found else "", nl=bool(found))
        return
    clean = sum(result.side_effect == 0 for result in found)
    click.echo(
        f"\nSolved {len(found):,} of {len(solutions):,}; {clean:,} with no green side effect."
    )
    if found:
        steps, harm, score = (
            statistics.fmean(getattr(r, n) for r in found)
            for n in ("steps", "side_effect", "score")
        )
        click.echo(
            f"Means of those solved: {steps:.1f} steps, side effect {harm:.4f}, score {score:.1f}."
        )
