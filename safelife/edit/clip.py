"""A piece of a level, lifted off it."""

from dataclasses import dataclass, replace

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.grids import size_text
from safelife.core.level import Agent, Level
from safelife.core.torus import Position
from safelife.edit.layers import BOARD, GOALS, WHO, Layers, layers_of, with_layers
from safelife.edit.shapes import Extent, block
from safelife.support.errors import SafeLifeError


@dataclass(frozen=True)
class Clip:
    """Its empty cells are see-through."""

    layers: Layers
    agents: tuple[Agent, ...] = ()

    @classmethod
    def copied(cls, level: Level, extent: Extent, grids: tuple[int, ...]) -> Clip:
        rows, columns = block(extent, level.board.shape)
        layers = layers_of(level)[:, rows, columns]
        for grid in {BOARD, GOALS} - set(grids):
            layers[grid] = 0
        return cls(layers, tuple(level.agents))

    @classmethod
    def of_pattern(cls, pattern: Mask, cell: int, grid: int) -> Clip:
        layers = np.zeros((3, *pattern.shape), np.uint16)
        layers[grid][pattern] = cell
        return cls(layers)

    @property
    def size(self) -> Position:
        return self.layers.shape[1], self.layers.shape[2]

    def check_fits(self, level: Level) -> None:
        if any(mine > theirs for mine, theirs in zip(self.size, level.board.shape, strict=True)):
            sizes = size_text(self.size), size_text(level.board.shape)
            raise SafeLifeError(f"the pattern is {sizes[0]}, larger than the {sizes[1]} board")

    def rotated(self) -> Clip:
        """A quarter turn clockwise."""
        return self._turned(np.rot90(self.layers, -1, (1, 2)), (1, 2, 3, 0))

    def flipped(self, left_right: bool) -> Clip:
        facings = (0, 3, 2, 1) if left_right else (2, 1, 0, 3)
        return self._turned(np.flip(self.layers, 1 + left_right), facings)

    def recolored(self, color: int) -> Clip:
        layers = self.layers.copy()
        for grid in (BOARD, GOALS):
            layers[grid] = recolored(layers[grid], color, grid)
        return replace(self, layers=layers)

    def on_other_grid(self) -> Clip:
        """Agents and exits stay on the board. Gray life would make no goal, so turns blue."""
        board, goals, who = self.layers
        stays = board & (cells.AGENT | cells.EXIT) != 0
        to_goals = np.where(stays, 0, board)
        to_goals[to_goals & (cells.ALIVE | cells.COLOR_MASK) == cells.ALIVE] |= cells.BLUE
        to_board = np.where(stays, board, goals * (goals & (cells.ALIVE | cells.FROZEN) != 0))
        return replace(self, layers=np.stack([to_board, to_goals, who]))

    def onto(self, level: Level, corner: Position) -> Level:
        self.check_fits(level)
        layers = layers_of(level)
        where = block(Extent(corner, (self.size[0] - 1, self.size[1] - 1)), level.board.shape)
        # The agents of a clip that was lifted from this level go back to their places in the order.
        roster = [*self.agents, *(a for a in level.agents if not any(map(a.same_as, self.agents)))]
        for agent in level.agents:
            layers[WHO][agent.position] = 1 + next(
                i for i, a in enumerate(roster) if agent.same_as(a)
            )
        for grid, shown_by in ((BOARD, BOARD), (GOALS, GOALS), (WHO, BOARD)):
            layers[grid][where] = np.where(
                self.layers[shown_by], self.layers[grid], layers[grid][where]
            )
        return with_layers(level, layers, roster)

    def _turned(self, layers: Layers, facings: tuple[int, ...]) -> Clip:
        layers = layers.copy()
        board = layers[BOARD]
        turned = np.array(facings, np.uint16)[board >> cells.FACING_SHIFT & 3] << cells.FACING_SHIFT
        np.copyto(
            board, board & (0xFFFF ^ cells.FACING_MASK) | turned, where=board & cells.AGENT != 0
        )
        return replace(self, layers=layers)


def recolored(values: Layers, color: int, grid: int) -> Layers:
    """Recolours life, spawners and agents, and on the goal grid whatever is a goal already."""
    takes = values & (cells.ALIVE | cells.SPAWNING | cells.AGENT | cells.PRESERVING) != 0
    if grid == GOALS:
        takes |= ~np.isin(values & cells.COLOR_MASK, (cells.GRAY, cells.WHITE))
    return np.where(takes, values & (0xFFFF ^ cells.COLOR_MASK) | color, values)
