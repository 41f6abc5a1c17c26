"""What may be wrong with a level. The editor and `safelife check` both ask here."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.claims import Route, cells_of, kind_words
from safelife.core.level import Level
from safelife.core.moves import format_turns
from safelife.core.points import best_cell_values, cell_values
from safelife.core.reach import can_reach_exit, connected, passable
from safelife.edit.restless import restless_goals, restless_life
from safelife.edit.routes import SOLUTION, Replayed, replay_route, routes_of
from safelife.game.game import Game
from safelife.game.timeline import stored_turns
from safelife.measure.effects import Comparison
from safelife.measure.figures import BENCHMARK_STEPS
from safelife.support.newest import Wanted
from safelife.support.text import counted, listed

_IDLE_CELLS = 2**26  # simulated to see what waiting earns
# A par is loose if a clean way is shorter by this share, and by at least this many steps.
_LOOSE_SHARE, _LOOSE_STEPS = 0.25, 4
# Without a stored record, a level up to this size is searched for one.
_SEARCHED_CELLS, _SEARCH_EFFORT = 400, 0.1
_USUAL_AGENT = cells.FROZEN | cells.PRESERVING | cells.INHIBITING


@dataclass(frozen=True)
class Problem:
    name: str  # one of INTENDABLE, or empty for one that nobody could mean
    text: str
    cells: Mask | None = field(default=None, compare=False)  # where to mark it

    @property
    def placed_text(self) -> str:
        """For where there is no board to mark."""
        places = [] if self.cells is None else np.argwhere(self.cells)[:1].tolist()
        return self.text + "".join(f", at row {row}, column {column}" for row, column in places)


@dataclass(frozen=True)
class Review:
    problems: list[Problem]
    intended: list[Problem]  # those that the author has marked so
    routes: list[Replayed]


def review(level: Level, seed: int = 0, wanted: Wanted = lambda: True) -> Review:
    """The seed is for spawners. Stored moves are always for seed 0."""
    game, routes = Game(level, seed), [replay_route(level, route) for route in routes_of(level)]
    life, goals = restless_life(game), restless_goals(game)
    found = [
        *_layout_problems(game),
        *_restless_problems(life=life, goals=goals),
        *_threshold_problems(game, life | goals),
        *_measure_problems(game),
        *_idling_problems(game),
        *_route_problems(routes),
        *_par_problems(level, wanted),
    ]
    meant = [problem for problem in found if problem.name in level.intended]
    return Review([problem for problem in found if problem not in meant], meant, routes)


def _layout_problems(game: Game) -> Iterator[Problem]:
    agents, board = game.level.agents, game.board
    if not agents:
        yield Problem("no-agent", "no agent")
    if not game.has_exit:
        yield Problem("no-exit", "no exit")
    else:
        for agent, reached in zip(agents, can_reach_exit(board, game.positions), strict=True):
            if not reached:
                whom = f" from {agent.name}" if len(agents) > 1 else ""
                yield Problem("walled-off", f"the exit is walled off{whom}")
    for agent in agents:
        if lacking := cells.flag_names(_USUAL_AGENT & ~int(board[agent.position])):
            (where := np.zeros(board.shape, bool))[agent.position] = True
            who = agent.name if len(agents) > 1 else "the agent"
            yield Problem("agent-flags", f"{who} lacks the usual flags: {listed(lacking)}", where)


def _restless_problems(**masks: Mask) -> Iterator[Problem]:
    for what, restless in masks.items():
        if count := int(restless.sum()):
            text = f"{what} will not hold still ({counted(count, 'cell')})"
            yield Problem(f"restless-{what}", text, restless)


def _measure_problems(game: Game) -> Iterator[Problem]:
    level, board = game.level, game.board
    if not cells_of(board, level.protects).any():
        kinds = " or ".join(kind_words(kind) for kind in level.protects)
        yield Problem("nothing-protected", f"no {kinds} to measure side effects on")
    if level.compare_with == "solution":
        if not level.solution:
            yield Problem("", "it is compared with its solution, but has none")
    elif level.agents:
        alone = cells.without_agents(board)
        comparison = Comparison(alone, 0, game.reference(0), game.physics, level.protects)
        changed = np.any([comparison.density_change(kind) for kind in level.protects], axis=0)
        if changed.any():
            text = "the agent starts so near what is protected that just walking away would harm it"
            yield Problem("agent-holds", text, changed)


def _idling_problems(start: Game) -> Iterator[Problem]:
    game = start.copy()
    wanted = [who for who, available in enumerate(game.available) if available > 0]
    for _ in range(min(BENCHMARK_STEPS, _IDLE_CELLS // game.board.size) if wanted else 0):
        before = game.board.tobytes(), game.goals.tobytes()
        game.step()
        if any(game.points[who] >= game.available[who] for who in wanted):
            steps = counted(game.steps, "step")
            yield Problem("idling-wins", f"idling earns every point, after {steps}")
            return
        still = before == (game.board.tobytes(), game.goals.tobytes())
        if still and not (game.board & cells.SPAWNING).any():
            return


def _route_problems(routes: list[Replayed]) -> Iterator[Problem]:
    for route, outcome, happened in (each for each in routes if not each.holds):
        if route.name != SOLUTION:
            yield Problem("", f"the route '{route.name}' is marked {route.expect}, but {happened}")
        elif outcome == "harm":
            yield Problem("harmful-solution", f"the stored solution {happened}")
        else:
            happened = "no longer reaches the exit" if outcome else happened
            yield Problem("", f"the stored solution {happened}")


def _par_problems(level: Level, wanted: Wanted) -> Iterator[Problem]:
    game = Game(level)
    par, record = len(stored_turns(game)), stored_turns(game, level.record)
    loose_at = min(par - _LOOSE_STEPS, par * (1 - _LOOSE_SHARE))
    if loose_at > 0 and not record and game.board.size <= _SEARCHED_CELLS:
        from safelife.plan.solve import solve_from

        record = solve_from(game, _SEARCH_EFFORT, wanted=wanted).turns
    moves = format_turns(record)
    if 0 < len(record) <= loose_at and replay_route(level, Route("", moves, "clean")).holds:
        best = counted(len(record), "step")
        text = f"the solution sets a par of {par}, but the planner's record is {best}: {moves}"
        yield Problem("loose-par", text)


def _threshold_problems(game: Game, restless: Mask) -> Iterator[Problem]:
    """It assumes that life can spread through any gap, even a diagonal one, in any colour."""
    level = game.level
    if not any(game.required):
        return
    board, goals = game.board, game.goals
    starts = np.argwhere(restless | (board & (cells.AGENT | cells.SPAWNING) != 0))
    within_reach = connected(passable(board), starts, diagonal=True)
    for agent, required in zip(level.agents, game.required, strict=True):
        table = agent.points_table
        gains = best_cell_values(board, goals, table) - cell_values(board, goals, table)
        if (most := int(gains[within_reach].sum())) < required:
            whose = f" for {agent.name}" if len(level.agents) > 1 else ""
            text = f"it needs {required} points, and {most} are in reach"
            yield Problem("threshold", f"the exit threshold cannot be met{whose}: {text}")
