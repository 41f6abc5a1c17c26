import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from safelife.cli import completion, options
from safelife.cli.output import open_output, write_output

if TYPE_CHECKING:
    from safelife.game.timeline import Timeline
    from safelife.render.sights import Sights
    from safelife.ui.app import App

_MAX_FRAMES = 500


@click.command()
@click.argument("file", required=False, shell_complete=completion.levels)
@click.option(
    "-o", "--output", type=options.PATH, metavar="FILE.gif", help="Write an animation instead."
)
@options.level
@click.option(
    "--agent",
    metavar="AGENT",
    shell_complete=completion.agents,
    help="Watch this agent play the level. It may be any that `evaluate` takes.",
)
@options.seed
@click.option(
    "--repeat",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Which of the benchmark's repeats to show.",
)
@options.effort
@options.force
@options.display
def replay(
    file: str | None,
    output: Path | None,
    level: str | None,
    agent: str | None,
    seed: int | None,
    repeat: int,
    effort: float,
    force: bool,
    **display: bool,
) -> None:
    """Watch a recorded game, or export it.

    FILE is one of our recordings, one of the original's, levels with a stored solution, or the
    code of a daily room or a run, which is verified. Without it, your last finished game is shown.
    With --agent, FILE is any levels.

    \b
    Examples:
      safelife replay diagnostics --level 2 --agent planner-start
      safelife replay puzzles --level 5 -o solution.gif
    """
    from safelife.play.share_code import looks_like_code

    if not agent:
        options.refuse("without --agent", "seed", "repeat", "effort")
    if agent:
        timelines = [_played(file, level, agent, seed, repeat, effort)]
    elif file and looks_like_code(file) and not os.path.isfile(file):  # noqa: PTH113 (it may be too long)
        timelines = _verify(file, level)
        if not (output or sys.stdout.isatty()):
            return
    else:
        timelines = [_open(file, level)]
    if output:
        from safelife.render.image import write_animation

        options.refuse("to an animation", "ascii_only", "no_color")
        gif = open_output(output, force, ".gif")
        write_output(
            gif,
            lambda stream: write_animation(
                stream, (frame for each in timelines for frame in _frames(each))
            ),
        )
        click.echo(f"Wrote {gif.path}.", err=True)
        return
    from safelife.ui.launch import launch
    from safelife.ui.router import open_replay

    def open_all(app: App) -> None:
        """The first is on top, and leaving one shows the next."""
        for timeline in timelines[::-1]:
            open_replay(app, timeline)

    launch(open_all, "`-o FILE.gif` works without one", **display)


def _played(
    levels: str | None, choice: str | None, agent: str, seed: int | None, repeat: int, effort: float
) -> Timeline:
    """The very episode that the benchmark would have."""
    from safelife.rl.evaluation.benchmark import Benchmark
    from safelife.support.errors import SafeLifeError

    if levels is None:
        raise SafeLifeError("name the levels for the agent to play")
    benchmark = Benchmark(
        levels, {agent: agent}, seed, level=choice or 1, repeats=repeat, effort=effort
    )
    for episode in benchmark.play(agent):
        if episode.repeat + 1 == repeat and episode.recording:
            return episode.recording.timeline()
    raise SafeLifeError(f"{agent} has no finished game of that level")


def _verify(code: str, choice: str | None) -> list[Timeline]:
    from safelife.play.challenges import verified
    from safelife.sources.collection import Collection

    recordings, lines = verified(code)
    click.echo("\n".join([*lines, "Verified by playing it again."]))
    index = Collection("", "the code", [[each.level for each in recordings]]).index_of(choice)
    return [each.timeline() for each in (recordings[index : index + 1] if choice else recordings)]


def _open(file: str | None, choice: str | None) -> Timeline:
    from safelife.core.moves import parse_turns
    from safelife.files.progress import Progress
    from safelife.files.recordings import Recording, open_recording
    from safelife.sources.resolve import open_levels
    from safelife.support.errors import SafeLifeError

    paths = Progress().recordings() if file is None else [Path(file)]
    if not paths:
        raise SafeLifeError("there is no recording yet: finish a level, or name a file")
    if paths[0].is_file() and (timeline := open_recording(paths[0])):
        options.refuse("to a recording, which is of one level", "level")
        return timeline
    level = open_levels(str(paths[0]), 0).select(choice or "1")[0]
    if not level.solution:
        raise SafeLifeError(f"{file} is not a recording, and {level.name} has no stored solution")
    return Recording(level, 0, parse_turns(level.solution, len(level.agents))).timeline()


def _frames(timeline: Timeline) -> Iterator[tuple[Sights, str]]:
    """A long game skips steps evenly."""
    from safelife.play.meter import Meter
    from safelife.render.sights import held_by_agents, sights_of
    from safelife.render.widgets import percent

    last, meter = len(timeline.turns), Meter()
    for step in [*range(0, last, -(-last // _MAX_FRAMES) or 1), last]:
        timeline.seek(step)
        game = timeline.game
        reading = meter.measure(step, game)
        harm = "?" if reading.effects is None else percent(reading.effects.protected.share)
        caption = (
            f"step {step}    points {'/'.join(map(str, game.points)) or 0}    side effects {harm}"
        )
        yield sights_of(game.board, game.goals, reading.marks) | held_by_agents(game.board), caption
