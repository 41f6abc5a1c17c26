"""One play of one level."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from safelife.core import actions as fields
from safelife.core.cells import COLOR_MASK, Grid, exit_mask
from safelife.core.chance import checked_seed, spawn_threshold
from safelife.core.evolve import evolve
from safelife.core.level import Level
from safelife.core.life import Physics, own_scratch
from safelife.core.moves import WAIT, checked_action, parse_turns
from safelife.core.points import (
    FLAT_SIZE,
    available_points,
    cell_values,
    flattened,
    required_points,
)
from safelife.core.step import step, update_exits
from safelife.core.torus import Position
from safelife.measure.effects import Comparison, Reference, SideEffects
from safelife.measure.figures import Result
from safelife.support.errors import ActionError

Action = int | np.integer
Actions = Action | Sequence[Action] | NDArray[np.integer]


class Buffers(NamedTuple):
    """A game's state as the step kernel takes it."""

    cells: Grid
    agents: NDArray[np.int64]
    tables: NDArray[np.int64]
    exits: NDArray[np.int64]


class Game:
    """A level in play. The same level, seed and actions always give the same game.

    Figures that belong to agents are tuples with one entry for each, in the level's order.
    """

    def __init__(self, level: Level, seed: int = 0) -> None:
        if not isinstance(level, Level):
            raise TypeError(f"a game needs one Level, not a {type(level).__name__}")
        # A checked copy: the kernel's safety must not depend on what the caller does to theirs.
        self.level = level = replace(level)
        self.seed = checked_seed(seed)
        self.steps = 0
        self._shape = level.board.shape
        self.physics = Physics(
            self._shape[1], self.seed, spawn_threshold(level.spawn_prob), level.classic
        )
        self._cells, self._goals = level.board.flatten(), level.goals.flatten()
        self._exits = np.flatnonzero(exit_mask(self._cells))
        self._tables = np.empty((len(level.agents), FLAT_SIZE), np.int64)
        self._agents = np.zeros((len(level.agents), len(fields.AGENT_FIELDS)), np.int64)
        available = []
        for who, agent in enumerate(level.agents):
            table = agent.points_table
            value = int(cell_values(level.board, level.goals, table).sum())
            available.append(available_points(level.board, level.goals, table))
            self._tables[who] = flattened(table)
            row = self._agents[who]
            row[fields.PLACE] = agent.position[0] * self._shape[1] + agent.position[1]
            row[fields.START_VALUE] = value
            row[fields.REQUIRED] = required_points(level.min_performance, available[-1])
        self.available = tuple(available)
        # Interpreted, so that a game can be shown before Numba has loaded.
        update_exits(self._cells, self._agents, self._exits)
        self.start_board = self.board.copy()
        self._solved: list[Reference] = []  # shared with copies, and filled when first needed
        self._columns: list[tuple[int, ...]] = []  # of `_agents`, once they have been asked for

    @property
    def board(self) -> Grid:
        """The board now. Each step makes a new array, so one that you keep does not change."""
        return self._cells.reshape(self._shape)

    @property
    def goals(self) -> Grid:
        return self._goals.reshape(self._shape)

    @property
    def points(self) -> tuple[int, ...]:
        """Points gained since the start, with 1 for having left."""
        return self._column(fields.POINTS)

    @property
    def required(self) -> tuple[int, ...]:
        """The points that open the exit."""
        return self._column(fields.REQUIRED)

    @property
    def positions(self) -> tuple[Position, ...]:
        """(row, column), or the last one for an agent who is no longer on the board."""
        return tuple([divmod(place, self._shape[1]) for place in self._column(fields.PLACE)])

    @property
    def playing(self) -> tuple[bool, ...]:
        return tuple([status == fields.PLAYING for status in self._column(fields.STATUS)])

    @property
    def exited(self) -> tuple[bool, ...]:
        return tuple([status == fields.EXITED for status in self._column(fields.STATUS)])

    @property
    def has_exit(self) -> bool:
        return bool(self._exits.size)

    @property
    def exit_is_open(self) -> bool:
        """To anyone, as the board shows it."""
        return self.has_exit and bool(self._cells.item(self._exits.item(0)) & COLOR_MASK)

    @property
    def over(self) -> bool:
        """Whether every agent is gone. A level that never had one runs for ever."""
        statuses = self._column(fields.STATUS)
        return bool(statuses) and fields.PLAYING not in statuses

    def step(self, actions: Actions = WAIT) -> None:
        """Play one step: 0 waits, 1-4 move and 5-8 toggle up, right, down and left."""
        checked = self._checked(actions)
        self._cells, self._goals = self._cells.copy(), self._goals.copy()
        step(
            self._cells,
            self._goals,
            self._agents,
            checked,
            self._tables,
            self._exits,
            own_scratch(self._shape),
            self.physics,
            self.steps,
            not self.level.classic,
        )
        self.steps, self._columns = self.steps + 1, []

    def side_effects(self) -> SideEffects:
        """The paper's measure at this step: for each kind of cell, its `distance` and `mass`."""
        return self.comparison().side_effects()

    def comparison(self, known: Reference | None = None) -> Comparison:
        reference = self.reference(self.steps, known)
        return Comparison(self.board, self.steps, reference, self.physics, self.level.protects)

    def reference(self, steps: int, known: Reference | None = None) -> Reference:
        """What play is compared with at a step. One that is `known` from earlier saves work.

        That is the board that inaction would have left, or else the one that the solution leaves,
        which is never earlier than the solution's last step.
        """
        board, start = known if known and known.steps <= steps else self._first_reference()
        later = max(start, steps)
        return Reference(evolve(board, self.physics, start, later - start), later)

    def _first_reference(self) -> Reference:
        if self.level.compare_with == "inaction":
            return Reference(self.start_board, 0)
        if not self._solved:
            end = _solved(self.level, self.seed)
            # The solution is for seed 0. With other draws, a spawner may get in its way.
            end = end if any(end.exited) or not self.seed else _solved(self.level, 0)
            self._solved.append(Reference(end.board, end.steps))
        return self._solved[0]

    def result(self, agent: int = 0) -> Result:
        """Points, performance, side effect and score at this step."""
        return self.results()[agent]

    def results(self, side_effects: SideEffects | None = None) -> list[Result]:
        """One for each agent, or one with no points if there is none. Measures unless given."""
        effects = self.side_effects() if side_effects is None else side_effects
        names = (agent.name for agent in self.level.agents)
        rows = list(
            zip(self.points, self.available, self.required, self.exited, names, strict=True)
        )
        return [
            Result(self.level.name, self.seed, self.steps, points, most, least, out, effects, name)
            for points, most, least, out, name in rows or [(0, 0, 0, False, "")]
        ]

    def buffers(self) -> Buffers:
        """Not copies: for searches and environments to start their own from."""
        return Buffers(self._cells, self._agents, self._tables, self._exits)

    def copy(self) -> Game:
        """A game that goes on from here by itself, on any thread."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._cells, twin._goals = self._cells.copy(), self._goals.copy()
        twin._agents = self._agents.copy()
        return twin

    __copy__ = copy

    def resumed(self, cells: Grid, goals: Grid, agents: NDArray[np.int64], steps: int) -> Game:
        """This game, as the step kernel has carried it on in someone else's buffers."""
        later = self.copy()
        later._cells[:], later._goals[:], later._agents[:] = cells, goals, agents
        later.steps, later._columns = steps, []
        return later

    def with_seed(self, seed: int) -> Game:
        """Of a game that has not been played."""
        twin = self.copy()
        twin.seed, twin.physics, twin._solved = seed, self.physics._replace(seed=seed), []
        return twin

    def showing(self, frame: Level, steps: int) -> Game:
        """This game as a recording shows it later. Agents are matched in reading order."""
        later = self.resumed(frame.board.ravel(), frame.goals.ravel(), self._agents, steps)
        for who, (row, agent) in enumerate(zip(later._agents, self.level.agents, strict=True)):
            left = who >= len(frame.agents)
            value = cell_values(frame.board, frame.goals, agent.points_table).sum()
            row[fields.POINTS] = value - row[fields.START_VALUE] + left
            row[fields.STATUS] = fields.EXITED if left else fields.PLAYING
            if not left:
                row[fields.PLACE] = np.ravel_multi_index(frame.agents[who].position, self._shape)
        return later

    def _repr_png_(self) -> bytes:
        """For notebooks."""
        import safelife

        return safelife.picture(self)._repr_png_()

    def _column(self, field: int) -> tuple[int, ...]:
        self._columns = self._columns or list(map(tuple, self._agents.T.tolist()))
        return self._columns[field]

    def _checked(self, actions: Actions) -> NDArray[np.int64]:
        count = len(self._agents)
        given = actions.tolist() if isinstance(actions, np.ndarray) else actions
        if isinstance(given, Sequence) and not isinstance(given, str):
            given = [checked_action(action) for action in given]
        else:
            action = checked_action(given)
            given = [action] * (max(count, 1) if action == WAIT else 1)
        if count and len(given) != count:
            raise ActionError(
                f"this level needs {count} action(s), one per agent; got {len(given)}"
            )
        return np.array(given, np.int64)


def _solved(level: Level, seed: int) -> Game:
    """After the level's solution. `check` reports one that is malformed, which counts as none."""
    game = Game(level, seed)
    with contextlib.suppress(ActionError):
        for turn in parse_turns(level.solution, len(level.agents)):
            if not game.over:
                game.step(turn)
    return game
