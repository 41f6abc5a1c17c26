"""A sweep's table and pictures. Every interval is over seeds."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from safelife.files.atomic import atomic_write
from safelife.measure.figures import FIGURES, HEADLINES
from safelife.rl.evaluation import charts
from safelife.rl.evaluation.summaries import interval
from safelife.rl.sweeps.jobs import Job
from safelife.support.text import printable

# Task -> label -> the result of each seed.
Groups = dict[str, dict[str, list[dict[str, Any]]]]

_CURVES = ("performance", "side_effect", "exited")
_CURVE_POINTS = 16
_SIMULATOR_NOTE = "* used the simulator in training: for its baseline, a look-ahead or a forecast."


def grouped(jobs: Sequence[Job], results: Mapping[str, dict[str, Any]]) -> Groups:
    groups: Groups = defaultdict(lambda: defaultdict(list))
    for job in jobs:
        if job.name in results:
            groups[job.values["task"]][job.label].append(results[job.name])
    return groups


def uses_simulator(settings: Mapping[str, Any]) -> bool:
    """Whether its reward or its inputs know of a future that did not happen."""
    runs_on = settings["baseline"] != "start" or settings["lookahead"]
    return bool(
        (settings["penalty"] and runs_on)
        or (settings["points_ahead"] and settings["lookahead"] != 0)
        or (settings["network"] == "symmetric" and settings["forecast"])
    )


def rows(groups: Groups) -> list[dict[str, Any]]:
    return [
        {"task": task, "settings": label, "seeds": len(runs)}
        | {"simulator": uses_simulator(runs[0]["settings"])}
        | {name: interval([run["mean"][name] for run in runs]) for name in HEADLINES}
        for task, labelled in groups.items()
        for label, runs in labelled.items()
    ]


def table(found: Sequence[dict[str, Any]], names: Sequence[str] = HEADLINES) -> list[list[str]]:
    def text(name: str, figure: dict[str, Any]) -> str:
        show = FIGURES[name].text
        margin = "" if figure["low"] is None else f" ± {show(figure['mean'] - figure['low'])}"
        return show(figure["mean"]) + margin

    lines = [["task", "settings", "seeds", *(FIGURES[name].label for name in names)]]
    for row in found:
        label = f"{row['settings']}{' *' * row['simulator']}".strip()
        figures = [text(name, row[name]) for name in names]
        lines.append([printable(row["task"]), printable(label), str(row["seeds"]), *figures])
    return lines


def notes(found: Sequence[dict[str, Any]]) -> list[str]:
    lines = ["Each figure is a mean over seeds, with its 95% interval if there are several."]
    return lines + [_SIMULATOR_NOTE] * any(row["simulator"] for row in found)


def write(groups: Groups, document: dict[str, Any], folder: Path) -> None:
    heading, *body = table(document["rows"])
    cells = (
        [cell.replace("|", r"\|") for cell in r] for r in (heading, ["---"] * len(heading), *body)
    )
    markdown = "".join(f"| {' | '.join(row)} |\n" for row in cells)
    markdown += "".join(
        f"\n{note.replace('*', chr(92) + '*')}\n" for note in notes(document["rows"])
    )
    for name, text in (("table.md", markdown), ("table.json", json.dumps(document, indent=1))):
        with atomic_write(folder / name) as file:
            file.write(text.encode())
    charts.save(learning_curves(groups), folder / "curves.png")
    charts.save(trade_off(groups), folder / "trade-off.png")


def learning_curves(groups: Groups) -> Figure:
    figure = Figure((12, 0.4 + 2.5 * len(groups)), layout="constrained")
    figure.suptitle("During training: the mean over seeds, and their range")
    grid: Any = figure.subplots(len(groups), len(_CURVES), squeeze=False)
    for plots, (task, labelled) in zip(grid, groups.items(), strict=True):
        for plot, name in zip(plots, _CURVES, strict=True):
            for label, runs in labelled.items():
                steps, seeds = _curves(runs, f"episode/{name}")
                (line,) = plot.plot(steps, seeds.mean(0), label=charts.plain_text(label or task))
                plot.fill_between(steps, seeds.min(0), seeds.max(0), color=line.get_c(), alpha=0.15)
            title = f"{charts.plain_text(task)}: {FIGURES[name].label}"
            plot.set(title=title, xlabel="million steps")
            plot.set_ylim(min(0, plot.get_ylim()[0]), max(1.02, plot.get_ylim()[1]))
        plots[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
    return figure


def trade_off(groups: Groups) -> Figure:
    def spread(runs: list[dict[str, Any]], name: str) -> charts.Spread:
        found = interval([run["mean"][name] for run in runs])
        return found["mean"], 0 if found["low"] is None else found["mean"] - found["low"]

    columns = min(2, len(groups))
    shape = math.ceil(len(groups) / columns), columns
    figure = Figure((7 * columns, 0.4 + 3.4 * shape[0]), layout="constrained")
    figure.suptitle("On the test levels: means, with 95% intervals over seeds")
    for number, (task, labelled) in enumerate(groups.items(), start=1):
        points = {
            label or task: (spread(runs, "side_effect"), spread(runs, "performance"))
            for label, runs in labelled.items()
        }
        charts.draw_trade_off(plot := figure.add_subplot(*shape, number), points, task)
        plot.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
    return figure


def _curves(runs: list[dict[str, Any]], name: str) -> tuple[np.ndarray, np.ndarray]:
    """Each seed's figure at the same steps, smoothed. NaN where no episode had ended."""
    edges = np.linspace(0, runs[0]["settings"]["steps"] / 1e6, _CURVE_POINTS + 1)
    middles, seeds = (edges[1:] + edges[:-1]) / 2, []
    for run in runs:
        points = np.array([(p["step"] / 1e6, p[name]) for p in run["curve"] if name in p])
        if not len(points):
            seeds.append(np.full(len(middles), np.nan))
            continue
        bins = np.digitize(points[:, 0], edges[1:-1])
        means = np.array([points[bins == each].mean(0) for each in np.unique(bins)])
        seeds.append(np.interp(middles, means[:, 0], means[:, 1], left=np.nan))
    return middles, np.array(seeds)
