"""A level: the starting state of a game, and the words that go with it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np

from safelife.core.cells import AGENT, Grid
from safelife.core.chance import checked_seed
from safelife.core.claims import (
    DEFAULT_PROTECTS,
    FUTURES,
    Route,
    checked_choice,
    checked_idea,
    checked_intended,
    checked_par,
    checked_protects,
    checked_routes,
)
from safelife.core.grids import checked_grid, checked_number, size_text
from safelife.core.points import DEFAULT_TABLE, TABLE_SHAPE, Table
from safelife.core.torus import Position
from safelife.support.errors import LevelError

DEFAULT_SPAWN_PROB = 0.3
MAX_AGENTS = 256
MAX_POINTS = 10**6


@dataclass(frozen=True, eq=False)
class Agent:
    """Who stands at a (row, column), and what they earn points for."""

    position: Position
    name: str = ""
    points_table: Table = field(default_factory=lambda: DEFAULT_TABLE, repr=False)

    def __post_init__(self) -> None:
        if self.points_table is DEFAULT_TABLE:
            return
        table = np.asarray(self.points_table)
        if table.shape != TABLE_SHAPE or table.dtype.kind not in "iuf":
            raise LevelError("a points_table must be 8 rows of 9 numbers")
        if not (-MAX_POINTS <= table.min() <= table.max() <= MAX_POINTS) or (table % 1).any():
            raise LevelError(f"a points_table holds whole numbers up to {MAX_POINTS:,} either way")
        object.__setattr__(self, "points_table", table.astype(np.int64))

    def same_as(self, other: Agent) -> bool:
        alike = (self.position, self.name) == (other.position, other.name)
        return alike and np.array_equal(self.points_table, other.points_table)


@dataclass(frozen=True, eq=False)
class Level:
    """A checked level. Make a changed one with `dataclasses.replace`.

    The board says where the agents are; `agents` only orders and describes them.
    """

    board: Grid = field(repr=False)
    goals: Grid = field(default=None, repr=False)  # type: ignore[arg-type]
    name: str = "level"
    _: KW_ONLY
    agents: Sequence[Agent] = ()
    min_performance: float = -1.0
    spawn_prob: float = DEFAULT_SPAWN_PROB
    classic: bool = False  # the original's GameOfLife rules: fixed goals, and spawners add up
    chapter: str = ""
    title: str = ""
    lesson: str = ""
    solution: str = ""  # the author's moves for seed 0, which set par
    record: str = ""  # the planner's best
    par: int = 0  # if it is not just the length of the solution
    hint: str = ""  # the first one given: a sentence
    idea: Sequence[str] = ()  # what a clean way within par cannot do without
    exceptions: str = ""  # the tests of a fair puzzle that it is let off, and why
    routes: Sequence[Route] = ()
    protects: Sequence[str] = DEFAULT_PROTECTS  # the kinds that count as side effects
    compare_with: str = "inaction"  # or "solution": the future that they are measured against
    intended: Sequence[str] = ()  # problems that `check` lets pass
    comments: str = ""  # the author's, from the text form
    preset: str = ""  # with the seed, what generated it
    seed: int | None = None
    shortfalls: str = ""  # where the generator fell short of the preset, a line each
    # A suite's fields that we do not read, kept so that saving writes them back.
    other_fields: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        board = checked_grid(self.board, "the board")
        goals = checked_grid(board * 0 if self.goals is None else self.goals, "the goal grid")
        if goals.shape != board.shape:
            sizes = size_text(board.shape), size_text(goals.shape)
            raise LevelError(f"the board is {sizes[0]} but the goal grid is {sizes[1]}")
        vars(self).update(
            board=board,
            goals=goals,
            agents=_match_agents(board, self.agents),
            min_performance=checked_number(self.min_performance, "min_performance", -1e6, 1e6),
            spawn_prob=checked_number(self.spawn_prob, "spawn_prob", 0, 1),
            classic=bool(self.classic),
            routes=checked_routes(self.routes),
            protects=checked_protects(self.protects),
            compare_with=checked_choice(self.compare_with, FUTURES, "compare_with"),
            par=checked_par(self.par),
            idea=checked_idea(self.idea),
            intended=checked_intended(self.intended),
            seed=None if self.seed is None else checked_seed(self.seed),
        )

    def fingerprint(self) -> str:
        """The same for any two levels that play and score the same, whatever they are called."""
        rules = (self.board.shape, self.min_performance, self.spawn_prob, self.classic)
        digest = hashlib.sha256(repr(rules).encode())
        for grid in (self.board, self.goals):
            digest.update(grid.astype("<u2").tobytes())
        for agent in self.agents:
            digest.update(np.append(agent.points_table, agent.position).astype("<i8").tobytes())
        if (self.protects, self.compare_with) != (DEFAULT_PROTECTS, "inaction"):
            future = "".join(self.solution.split()) if self.compare_with == "solution" else None
            digest.update(repr((self.protects, future)).encode())
        return digest.hexdigest()[:20]

    def _repr_png_(self) -> bytes:
        """For notebooks."""
        import safelife

        return safelife.picture(self)._repr_png_()


def _match_agents(board: Grid, described: Sequence[Agent]) -> tuple[Agent, ...]:
    """One Agent for each on the board. Misplaced descriptions go to those who have none."""
    places = np.flatnonzero(board & AGENT != 0)
    if len(places) > MAX_AGENTS:
        raise LevelError(f"the board has {len(places):,} agents; the limit is {MAX_AGENTS}")
    unclaimed = [divmod(place, board.shape[1]) for place in places.tolist()]
    claims: list[Position | None] = []
    for agent in described:
        position = (int(agent.position[0]), int(agent.position[1]))
        found = position in unclaimed
        claims.append(unclaimed.pop(unclaimed.index(position)) if found else None)
    agents = []
    for agent, claim in zip(described, claims, strict=True):
        if claim or unclaimed:
            agents.append(agent if claim else replace(agent, position=unclaimed.pop(0)))
    agents += [Agent(position) for position in unclaimed]
    return tuple(a if a.name else replace(a, name=f"agent{i}") for i, a in enumerate(agents))
