"""A level as one array to edit: the board, the goals, and which agent stands where."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from safelife.core.cells import AGENT
from safelife.core.grids import check_shape
from safelife.core.level import Agent, Level
from safelife.core.torus import Position

Layers = NDArray[np.uint16]
BOARD, GOALS, WHO = range(3)  # WHO is 1 + an index into the agents, or 0
Margins = tuple[int, int, int, int]  # top, right, bottom, left


def layers_of(level: Level) -> Layers:
    layers = np.stack([level.board, level.goals, np.zeros_like(level.board)])
    for number, agent in enumerate(level.agents, start=1):
        layers[WHO][agent.position] = number
    return layers


def with_layers(level: Level, layers: Layers, agents: Sequence[Agent] | None = None) -> Level:
    """Agents keep their names, tables and order wherever their cells have gone."""
    agents = level.agents if agents is None else agents
    places = np.flatnonzero(layers[BOARD] & AGENT != 0).tolist()
    found = sorted(
        (int(layers[WHO].flat[place]), place) for place in places if layers[WHO].flat[place]
    )
    kept = [replace(agents[n - 1], position=divmod(place, layers.shape[2])) for n, place in found]
    return replace(level, board=layers[BOARD], goals=layers[GOALS], agents=tuple(kept))


def shifted(level: Level, by: Position) -> Level:
    return with_layers(level, np.roll(layers_of(level), by, (1, 2)))


def resized(level: Level, margins: Margins) -> Level:
    """Each margin adds that many empty rows or columns at its edge, or cuts them if negative."""
    top, right, bottom, left = margins
    rows, columns = level.board.shape
    check_shape((rows + top + bottom, columns + left + right), "the new board")
    grown = np.pad(layers_of(level), [(0, 0), *np.maximum([[top, bottom], [left, right]], 0)])
    kept = grown[:, max(0, -top) :, max(0, -left) :]
    return with_layers(level, kept[:, : rows + top + bottom, : columns + left + right])
