"""One beam search, for one agent, from any point of a game."""

import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from safelife.core import cells
from safelife.core.actions import EXITED, PLACE, STATUS
from safelife.core.evolve import evolve
from safelife.core.life import new_scratch, next_generation
from safelife.core.moves import ACTION_COUNT
from safelife.core.neighbors import around_table, near
from safelife.core.points import best_cell_values, cell_values
from safelife.core.step import goal_draw
from safelife.game.game import Game
from safelife.plan import expand as kernels
from safelife.plan.distances import FAR, walking_distances
from safelife.plan.expand import LOOKAHEAD, BeamLayer, Memory, Moment, Weights, World

_TABLE_SLOTS = 2**18
_MAX_TASKS = 96
_EXITS_PER_LAYER = 3
_LARGE_SPAN = 80  # rows and columns together
_STUCK_LAYERS, _AROUND = 12, 3


@dataclass(frozen=True)
class Strategy:
    """How a search weighs things. Points are counted in cells' worth."""

    points_now: float = 0.5
    points_later: float = 0.5
    harm: float = 1.5
    litter: float = 0.15
    unrest: float = 0.15
    to_task: float = 0.05
    to_exit: float = 0.1
    per_place: float = 0.3
    per_board: float = 0.05
    build_within: int = 1  # how far from a task life may be made; -1 for anywhere


@dataclass(frozen=True)
class LayerResult:
    """After each layer."""

    work: int  # cells simulated
    improved: bool  # whether some state looks better than any before
    exits: list[list[int]]  # the most promising ways out that were found, as actions


def is_large(game: Game) -> bool:
    """Whether a beam is too narrow to be in several parts of the board at once."""
    return sum(game.board.shape) > _LARGE_SPAN


def search(
    game: Game, who: int, width: int, strategy: Strategy, target: float
) -> Iterator[LayerResult]:
    """Goes on until no new state is left. `target` is the points worth having."""
    state, size = game.buffers(), game.board.size
    world, unit = _world(game, who, strategy)
    span, large = sum(game.board.shape), is_large(game)
    weights = Weights(
        float(target),
        float(game.required[who]),
        strategy.points_now / unit,
        strategy.points_later / unit,
        float(strategy.harm),
        float(strategy.litter),
        float(strategy.unrest),
        float(strategy.to_task),
        float(strategy.to_exit),
        sight=span if large else 30,
        footing=span if large else 40,
    )
    kept, offered, judged = np.zeros((3, _TABLE_SLOTS), np.uint64)
    frames, scratch = np.empty((3, size), np.uint16), new_scratch(game.board.shape)
    actions = np.zeros(len(state.agents), np.int64)
    memory = Memory(kept, offered, judged, np.empty((_TABLE_SLOTS, 4)), scratch, frames, actions)
    parents, children = (
        _new_layer(ACTION_COUNT * width, size, state.agents.shape) for _ in range(2)
    )
    parents.cells[0], parents.agents[0] = state.cells, state.agents
    chosen, best, stuck = np.zeros(1, np.int64), -np.inf, 0
    history: list[np.ndarray] = []  # for each layer, the links of the states that were chosen

    def path(link: int) -> list[int]:
        moves = [link % ACTION_COUNT]
        for links in reversed(history):
            link = int(links[link // ACTION_COUNT])
            moves.append(link % ACTION_COUNT)
        return moves[::-1]

    for moment in _moments(game):
        count, generations = kernels.expand(
            world, moment, weights, memory, parents, chosen, children
        )
        order = np.argsort(-children.scores[:count], kind="stable")
        out = children.agents[order, who, STATUS] == EXITED
        exits = [path(int(link)) for link in children.links[order[out][:_EXITS_PER_LAYER]]]
        top = children.scores[order[0]] if count else -np.inf
        improved = top > best + 1e-9
        yield LayerResult(generations * size, improved, exits)
        order, best, stuck = order[~out], max(best, top), 0 if improved else stuck + 1
        if not order.size:
            return
        if large and stuck >= _STUCK_LAYERS and _move_on(world, children.agents[order[0], who]):
            best, stuck = -np.inf, 0
        crowding, seen = np.empty(order.size), np.zeros(size + 4 * order.size, np.int64)
        kernels.spread(
            children,
            who,
            order,
            crowding,
            seen,
            float(strategy.per_place),
            float(strategy.per_board),
        )
        chosen = order[np.argsort(crowding, kind="stable")[:width]]
        history.append(children.links[chosen])
        parents, children = children, parents


def _move_on(world: World, agent: np.ndarray) -> bool:
    """Give up on the tasks where the agent is stuck, to reach the rest. False if none is left."""
    distances = world.task_distances[agent[PLACE], :-1]
    if distances.min(initial=FAR) == FAR:
        return False
    world.task_distances[:, np.flatnonzero(distances <= distances.min() + _AROUND)] = FAR
    return True


def _new_layer(count: int, size: int, agents: tuple[int, ...]) -> BeamLayer:
    grids = np.empty((count, size), np.uint16), np.empty((count, *agents), np.int64)
    keys, boards = np.zeros((2, count), np.uint64)
    return BeamLayer(*grids, np.empty(count, np.int64), np.empty(count), keys, boards)


def _world(game: Game, who: int, strategy: Strategy) -> tuple[World, float]:
    """Also the points that a typical task cell is worth."""
    state, board, table = game.buffers(), game.board, game.level.agents[who].points_table
    values = cell_values(game.start_board, game.level.goals, table).reshape(-1)
    gains = best_cell_values(game.start_board, game.level.goals, table).reshape(-1) - values
    tasks = np.flatnonzero(gains > 0)
    around = around_table(*board.shape)
    may_build = near(tasks, strategy.build_within, around) | (strategy.build_within < 0)
    unit = float(np.median(gains[tasks])) if tasks.size else 1.0
    tasks = tasks[:: -(-tasks.size // _MAX_TASKS) or 1].copy()
    distances = walking_distances(board, [*tasks[:, None], state.exits])
    spawners = game.start_board[game.start_board & cells.SPAWNING != 0]
    churning = int(spawners[0]) & cells.COLOR_MASK if spawners.size else cells.FROZEN
    salts = np.random.default_rng(0).integers(0, 2**32, board.size, np.uint32) | np.uint32(1)
    return World(
        game.physics,
        who,
        state.tables,
        state.exits,
        salts,
        may_build,
        tasks,
        distances,
        values[tasks],
        churning,
        spawners.size,
    ), unit


def _moments(game: Game) -> Iterator[Moment]:
    """Goals and the baseline do not depend on the agents, so each layer needs them only once."""
    physics, scratch = game.physics, new_scratch(game.board.shape)
    goals = game.goals.flatten()
    ahead = game.steps + LOOKAHEAD - 2
    baseline = evolve(game.start_board, physics, 0, ahead).reshape(-1)
    recent: deque[np.ndarray] = deque(maxlen=3)
    for generation in range(ahead, 2**62):
        chance = next_generation(baseline, scratch, physics, generation)
        recent.append(baseline.copy())
        if len(recent) == 3:
            now = generation - LOOKAHEAD
            if not game.level.classic:
                chance |= next_generation(goals, scratch, physics, goal_draw(now))
            frames = np.stack(recent)
            key = zlib.crc32(goals.data, zlib.crc32(frames.data)) + (now + 1 << 32) * chance
            yield Moment(now, np.uint64(key), goals, frames)
