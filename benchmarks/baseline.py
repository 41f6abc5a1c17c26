"""The table and the learning curves of docs/baseline.md, from finished training runs.

.venv/bin/python benchmarks/baseline.py RUN... [--levels FOLDER] [--picture FILE.png]
"""

from pathlib import Path
from typing import Any

import click
import numpy as np
from matplotlib.figure import Figure
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from safelife.measure.figures import FIGURES
from safelife.rl import evaluate
from safelife.rl.training.checkpoint import load_run
from safelife.rl.training.config import Config
from safelife.rl.training.tasks import TASKS

_COLUMNS = {name: FIGURES[name].format for name in ("performance", "side_effect", "steps", "score")}
_CURVES = {"performance": "Performance", "side_effect": "Side effect", "exited": "Share exited"}
_SMOOTHING = 10  # logged points, of 10,000 steps each


def row(suite: Path, name: str, agent: str | Path) -> str:
    found = evaluate(suite, agent)
    mean, error = found["mean"], found["standard_error"]
    figures = [f"{mean[key]:{form}} ± {error[key]:{form}}" for key, form in _COLUMNS.items()]
    return f"| `{suite.name}` | {name} | {' | '.join(figures)} | {mean['exited']:.0%} |"


def draw(tasks: dict[str, dict[Path, Config]], path: Path) -> None:
    figure = Figure((10, 2.8 * len(tasks)), layout="constrained")
    grid: Any = figure.subplots(len(tasks), len(_CURVES), squeeze=False)
    for plots, (task, runs) in zip(grid, tasks.items(), strict=True):
        for folder, config in runs.items():
            log = EventAccumulator(str(folder), {"scalars": 0}).Reload()
            for plot, key in zip(plots, _CURVES, strict=True):
                points = np.array([(e.step / 1e6, e.value) for e in log.Scalars(f"episode/{key}")])
                groups = np.array_split(points, max(1, len(points) // _SMOOTHING))
                smooth = np.array([group.mean(0) for group in groups])
                style = "-" if config.penalty else "--"
                plot.plot(*smooth.T, style, label=f"penalty {config.penalty:g}")
        ramp = [config.schedule_scale * step / 1e6 for step in TASKS[task].penalty_ramp]
        for plot, title in zip(plots, _CURVES.values(), strict=True):
            plot.axvspan(*ramp, color="0.92", label="schedules rise")
            plot.set(title=f"{task}: {title.lower()}", xlabel="million steps", ylim=(0, 1.02))
            plot.spines[["top", "right"]].set_visible(False)
    grid[0, 1].legend(frameon=False)
    figure.savefig(path, dpi=90)


@click.command()
@click.argument("runs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--levels", type=Path, default="benchmarks", help="A folder of suites.")
@click.option("--picture", type=Path, help="Where to draw the learning curves.")
def main(runs: tuple[Path, ...], levels: Path, picture: Path | None) -> None:
    tasks: dict[str, dict[Path, Config]] = {}
    for folder in runs:
        config = load_run(folder).config
        tasks.setdefault(config.task, {})[folder] = config
    if picture:
        draw(tasks, picture)
    click.echo("| Suite | Agent | Performance | Side effect | Steps | Score | Exited |")
    click.echo("|---" * 7 + "|")
    for task, trained in tasks.items():
        agents: list[tuple[str, str | Path]] = [("idle", "idle"), ("random", "random")]
        agents += [(f"PPO, penalty {c.penalty:g}", folder) for folder, c in trained.items()]
        for name, agent in [*agents, ("planner", "planner")]:
            click.echo(row(levels / task, name, agent))


if __name__ == "__main__":
    main()
