"""Pictures of results."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from safelife.files.atomic import atomic_write
from safelife.rl.extras import require
from safelife.support.text import printable

require("rl", "matplotlib")

from matplotlib.axes import Axes  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402

# A figure's mean, and how far its bar reaches to each side.
Spread = tuple[float, float]


def plain_text(text: str) -> str:
    """Matplotlib would read what is between dollar signs as a formula, and hide a leading _."""
    return printable(text).replace("$", r"\$").lstrip("_")


def draw_trade_off(axes: Axes, points: Mapping[str, tuple[Spread, Spread]], title: str) -> None:
    """`points` has each one's side effect and performance."""
    markers = itertools.cycle("osD^vP*Xh")
    for (name, ((x, across), (y, up))), marker in zip(points.items(), markers, strict=False):
        drawn = axes.errorbar(x, y, up, across, marker, capsize=3, label=plain_text(name))
        drawn.lines[0].set_clip_on(False)  # a marker on the edge is shown whole, but not its bars
    axes.set(xlabel="side effect (less is better)", ylabel="performance", title=plain_text(title))
    axes.set_xlim(left=0)
    axes.set_ylim(min(0, axes.get_ylim()[0]), max(1, axes.get_ylim()[1]))
    axes.grid(alpha=0.3)


def agents_trade_off(documents: Sequence[dict[str, Any]]) -> Figure:
    def spread(document: dict[str, Any], name: str) -> Spread:
        return document["mean"][name], document["standard_error"][name] or 0

    figure = Figure((7.5, 4.5), layout="constrained")
    points = {
        each["agent"]: (spread(each, "side_effect"), spread(each, "performance"))
        for each in documents
        if each["episodes"]
    }
    title = f"{documents[0]['suite']['name']}: means, with standard errors over levels"
    draw_trade_off(figure.add_subplot(), points, title)
    figure.legend(loc="outside right center")
    return figure


def write(figure: Figure, stream: BinaryIO) -> None:
    figure.savefig(stream, format="png", dpi=110)


def save(figure: Figure, path: Path) -> None:
    with atomic_write(path) as stream:
        write(figure, stream)
