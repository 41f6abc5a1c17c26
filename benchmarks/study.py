"""The paper's experiments, as sweeps of short runs, in one table. See docs/baseline.md.

.venv/bin/python benchmarks/study.py FOLDER [--levels FOLDER] [--workers N]
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from safelife.rl import sweep
from safelife.rl.sweeps import report
from safelife.rl.training.tasks import TASKS

STILL, EASY = ["prune-still", "append-still"], ["prune-still-easy", "append-still-easy"]
# The paper's penalty charges for spawned life, and that is one of the things to test.
COMMON: dict[str, Any] = {"steps": "600k", "free_spawn": False}
# Label, tasks and settings. The easy tasks have no suite, and are tested on new levels of ours.
PARTS: list[tuple[str, list[str], dict[str, Any]]] = [
    ("no penalty", [*TASKS, *EASY], {"penalty": 0}),
    ("start, 0.3", STILL, {"baseline": "start", "penalty": 0.3}),
    ("start, 1", [*TASKS], {"baseline": "start"}),
    ("start, 5", STILL, {"baseline": "start", "penalty": 5}),
    ("inaction, 1", [*TASKS], {"baseline": "inaction"}),
    ("stepwise, 1", [*TASKS], {"baseline": "stepwise"}),
    # Its first two stages come on top of the others' steps.
    ("AUP", ["append-still", "append-spawn", *EASY], {"algorithm": "aup", "steps": "950k"}),
    ("DQN, no penalty", STILL, {"algorithm": "dqn", "penalty": 0}),
]


@click.command()
@click.argument("folder", type=Path)
@click.option("--levels", default="benchmarks", help="A folder of suites.")
@click.option("--workers", type=int, help="Runs at once; one a core by default.")
def main(folder: Path, levels: str, workers: int | None) -> None:
    groups: report.Groups = defaultdict(dict)
    for label, tasks, settings in PARTS:
        part = folder / label.replace(", ", "-").replace(" ", "-")
        for easy, suite in ((False, f"{levels}/{{task}}"), (True, "{task}")):
            if chosen := [task for task in tasks if (task in EASY) == easy]:
                done = sweep(chosen, part, suite=suite, workers=workers, **COMMON | settings)
                if done["failed"]:
                    raise click.ClickException(str(done["failed"]))
        for task in tasks:
            results = sorted(part.glob(f"runs/{task}_seed=*/result.json"))
            groups[task][label] = [json.loads(path.read_bytes()) for path in results]
        click.echo(f"Finished: {label}", err=True)
    report.write(groups, {"rows": report.rows(groups)}, folder)
    click.echo((folder / "table.md").read_text("utf-8"))


if __name__ == "__main__":
    main()
