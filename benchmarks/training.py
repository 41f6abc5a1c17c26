"""Times `safelife train` on one core, beside an earlier checkout's. See docs/performance.md.

.venv/bin/python benchmarks/training.py [--earlier FOLDER] [TASK ...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import workloads as w
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def trained(checkout: Path, task: str, *options: str) -> tuple[float, float, float]:
    """Steps a second from the run's own log, then the whole command's seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "safelife", "train", task, "--threads", "1", "-o", folder]
        start = time.monotonic()
        process = subprocess.Popen([*command, *options], cwd=checkout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise click.ClickException(f"training failed in {checkout}")
        seconds = time.monotonic() - start
        # The first point includes loading the kernels.
        points = EventAccumulator(folder).Reload().Scalars("speed/steps_per_second")[1:]
    speed = statistics.harmonic_mean([point.value for point in points])
    return speed, seconds, usage.ru_maxrss / w.RSS_PER_MB


@click.command()
@click.argument("tasks", nargs=-1)
@click.option("--earlier", type=Path, help="A checkout of commit f1b1255.")
def main(tasks: tuple[str, ...], earlier: Path | None) -> None:
    here = Path(__file__).resolve().parents[1]
    tasks = tasks or ("prune-still", "append-spawn", "navigation")
    cases = [[task] for task in tasks] + [[tasks[0], "--set", "precision=float32"]]
    click.echo(
        "| Task | Earlier trainer | Ours | Ratio | The command | Memory |\n" + "|---" * 6 + "|"
    )
    for task, *options in cases:
        speed, seconds, memory = trained(here, task, "--steps", "1M", *options)
        beside = ["", ""]
        if earlier:
            other = trained(earlier, task, "--steps", "40k", "--penalty", "1")[0]
            beside = [f"{other:,.0f} steps/s", f"{speed / other:.1f}×"]
        cells = [" ".join([task, *options[1:]]), beside[0], f"{speed:,.0f} steps/s", beside[1]]
        click.echo(f"| {' | '.join(cells)} | {seconds:.0f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    main()
