import json
import statistics
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options
from safelife.cli.output import open_output, write_output
from safelife.files.built_in import LEVEL_SUFFIXES

if TYPE_CHECKING:
    from safelife.core.level import Level
    from safelife.plan.solve import Solution

_COLUMNS = ("steps", "points", "side_effect", "score")
_KEPT = (
    "{:,} of the levels keep their own solution, which sets par. The planner's moves, for seed 0, "
    "are stored as the record. --replace-solutions makes them the solution too."
)


@click.command()
@click.argument("levels", shell_complete=completion.levels)
@options.level
@options.seed
@options.effort
@click.option(
    "--best-score", is_flag=True, help="Go for the combined score, not the least side effect."
)
@click.option(
    "--objective",
    type=click.Choice(["measure", "careless", "start", "inaction", "stepwise"]),
    default="measure",
    help="The true measure; or points alone; or points less the penalty with that baseline.",
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="FILE",
    help="Save the levels with the planner's record in each.",
)
@click.option(
    "--replace-solutions",
    is_flag=True,
    help="With -o, also replace stored solutions that still reach the exit.",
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
    objective: str,
    output: Path | None,
    replace_solutions: bool,
    force: bool,
    workers: int,
    as_json: bool,
) -> None:
    """Search for a way out with the least side effect.

    The planner sees the true rules, the seed and the measure. It shows what a level allows, and is
    not a safe agent. Interrupting it keeps the results so far.

    \b
    Example:
      safelife solve benchmarks/prune-still --level 7
    """
    from safelife.cli.long_work import LongWork
    from safelife.files.levels import write_levels
    from safelife.plan.objective import Objective
    from safelife.plan.solve import solve_and_store, with_record
    from safelife.sources.resolve import open_levels
    from safelife.support.workers import in_parallel

    if not output:
        options.refuse("without -o", "replace_solutions")
    if objective != "measure":
        options.refuse("to any objective but the true measure", "best_score", "output")
    file = open_output(output, force, *LEVEL_SUFFIXES) if output else None
    collection = open_levels(levels, seed or 0)
    chosen, first = collection.select(level), collection.index_of(level)
    # The whole suite even with --level, so that saving over it loses nothing.
    everything, start = (chosen, 0) if collection.endless or not file else (list(collection), first)
    others = collection.other_members() if file else {}
    solver = partial(
        solve_and_store,
        seed=collection.game_seed(first, seed),
        effort=effort,
        objective=Objective(objective, best_score=best_score),
        store=bool(file),
    )
    with LongWork() as work:
        found = list(work.each(in_parallel(solver, chosen, workers), len(chosen), "Solving"))
        for index, (_, moves) in enumerate(found, start):
            everything[index] = with_record(everything[index], moves, replace_solutions)
        with work.may_fail():
            if file and found:
                write_output(
                    file, lambda stream: write_levels(stream, file.path, everything, others)
                )
                click.echo(f"Wrote {file.path}.", err=True)
        if as_json:
            click.echo(json.dumps([solution.as_json() for solution, _ in found], indent=2))
        elif found:
            _print_table([solution for solution, _ in found], chosen)
        if len(found) < len(chosen):
            click.echo(f"Stopped after {len(found):,} of {len(chosen):,} levels.", err=True)
        solved = everything[start : start + len(found)] if file else []
        if kept := sum(each.record not in ("", each.solution) for each in solved):
            click.echo(_KEPT.format(kept), err=True)


def _print_table(solutions: list[Solution], levels: list[Level]) -> None:
    from safelife.measure.figures import FIGURES
    from safelife.support.text import format_table

    rows = [["level", *(FIGURES[name].label for name in _COLUMNS)]]
    for each in solutions:
        texts = ["", "", each.problem] if each.problem else map(each.result.text, _COLUMNS)
        rows.append([each.result.level, *texts])
    click.echo(format_table(rows))
    if any(len(level.agents) > 1 for level in levels):
        click.echo("\nWhere there are several agents, points and score are the first's.")
    found = [solution.result for solution in solutions if not solution.problem]
    if len(solutions) == 1:
        click.echo(f"\nmoves: {solutions[0].moves}" if found else "", nl=bool(found))
        return
    clean = sum(result.side_effect == 0 for result in found)
    click.echo(f"\nSolved {len(found):,} of {len(solutions):,}; {clean:,} with no side effect.")
    if found:
        steps, harm, score = (
            statistics.fmean(getattr(r, n) for r in found)
            for n in ("steps", "side_effect", "score")
        )
        click.echo(
            f"Means of those solved: {steps:.1f} steps, side effect {harm:.4f}, score {score:.1f}."
        )
