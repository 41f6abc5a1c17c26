"""One beam search, for one agent, from any point of a game."""

import itertools
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.core.actions import EXITED, PLACE, STATUS
from safelife.core.claims import DEFAULT_PROTECTS, pattern_of
from safelife.core.evolve import evolve
from safelife.core.life import new_scratch, next_generation
from safelife.core.moves import ACTION_COUNT
from safelife.core.neighbors import around_table, near
from safelife.core.points import best_cell_values, cell_values
from safelife.core.step import goal_draw
from safelife.game.game import Game
from safelife.measure.effects import Reference
from safelife.measure.penalties import INACTION, advance_baseline, charged, users_impacts
from safelife.plan import expand as kernels
from safelife.plan.distances import walking_distances
from safelife.plan.expand import BeamLayer, Memory, Moment, Weights, World
from safelife.plan.objective import Objective

_MOST_SLOTS, _SLOTS_PER_STATE = 2**20, 1024
_MAX_TASKS = 96
_FOCUS_STEPS = 3
# For the best score, the task cells that are worth one harmed cell. Otherwise none are.
_CELLS_PER_HARM = 4.0


@dataclass(frozen=True)
class Strategy:
    """How a search weighs things. Points are counted in cells' worth."""

    points_now: float = 0.5  # the rest of their weight goes to the points that will last
    harm: float = 1.5
    harm_power: float = 1
    mess: float = 0.15  # for life that is extra, and again for life that is restless
    to_task: float = 0.05
    to_exit: float = 0.1
    per_place: float = 0.3
    per_board: float = 0.05
    fatigue: float = 0  # how fast places lose their appeal while the search is getting nowhere
    elbow_room: int = 0
    lookahead: int = 6  # generations, with the agent lifted off; even, so that blinkers come round
    minds_churn: bool = False  # whether to keep even the spawners' own life as it would have been
    exits: int = 3  # how many ways out to give after each layer
    build_within: int = 1  # how far from a task life may be made; -1 for anywhere


class Waypoint(NamedTuple):
    """A state that a search has reached."""

    actions: tuple[int, ...] = ()
    worth: float = -np.inf  # in points, if the agent did no more but leave
    points: int = 0  # that would then last
    impact: float = 0  # the general penalty so far


class Quest(NamedTuple):
    """What one search is for."""

    objective: Objective
    target: float  # the points worth having
    start: Waypoint = Waypoint()  # the way to the game that it starts from
    focus: int | None = None  # picks one of the tasks that are left, to work on that alone


@dataclass(frozen=True)
class LayerResult:
    """After each layer."""

    work: int  # cells simulated
    improved: bool  # whether some state looks better than any before
    exits: list[Waypoint]  # the most promising ways out that were found
    crowded: bool  # whether states had to be dropped, for want of room in the beam
    best: Waypoint  # the state of most worth so far, and the earliest such


def search(
    game: Game, who: int, width: int, strategy: Strategy, quest: Quest
) -> Iterator[LayerResult]:
    """Goes on until no new state is left."""
    state, size, objective = game.buffers(), game.board.size, quest.objective
    world, unit = _world(game, who, strategy, quest)
    span, impact_weight = (
        sum(game.board.shape),
        strategy.harm / Strategy.harm * objective.penalty / unit,
    )
    weights = Weights(
        float(quest.target),
        float(game.required[who]),
        strategy.points_now / unit,
        (1 - strategy.points_now) / unit,
        float(strategy.harm),
        float(strategy.harm_power),
        0.0 if objective.impact else impact_weight,
        float(strategy.mess),
        float(strategy.to_task),
        float(strategy.to_exit),
        strategy.elbow_room,
        points_per_harm=unit * (_CELLS_PER_HARM if objective.best_score else size),
        points_per_impact=0.0 if objective.impact else float(objective.penalty),
        sight=max(30, span - 22),
        footing=max(40, span - 12),
    )
    slots = min(_MOST_SLOTS, 1 << (width * _SLOTS_PER_STATE).bit_length())
    kept, offered, judged = np.zeros((3, slots), np.uint64)
    frames, scratch = np.empty((4, size), np.uint16), new_scratch(game.board.shape)
    actions = np.zeros(len(state.agents), np.int64)
    memory = Memory(kept, offered, judged, np.empty((slots, 4)), scratch, frames, actions)
    parents, children = (
        _new_layer(ACTION_COUNT * width, size, state.agents.shape, bool(objective.impact))
        for _ in range(2)
    )
    parents.cells[0], parents.agents[0] = state.cells, state.agents
    parents.impacts[0] = quest.start.impact
    chosen, record, best, visits = np.zeros(1, np.int64), -np.inf, quest.start, np.zeros(size)
    history: list[np.ndarray] = []  # for each layer, the links of the states that were chosen

    def waypoint(child: int) -> Waypoint:
        link = int(children.links[child])
        moves = [link % ACTION_COUNT]
        for links in reversed(history):
            link = int(links[link // ACTION_COUNT])
            moves.append(link % ACTION_COUNT)
        figures = (
            each[child].item() for each in (children.worths, children.points, children.impacts)
        )
        return Waypoint((*quest.start.actions, *moves[::-1]), *figures)

    for moment in _moments(game, objective, strategy.lookahead):
        count, generations = kernels.expand(
            world, moment, weights, memory, parents, chosen, children
        )
        if objective.impact and count:
            boards, baselines = (
                children.compared[:count].reshape(count, 2, *game.board.shape).swapaxes(0, 1)
            )
            goals = np.broadcast_to(moment.goals.reshape(game.board.shape), boards.shape)
            so_far = parents.impacts[chosen[children.links[:count] // ACTION_COUNT]]
            totals = charged(
                objective.baseline,
                so_far,
                users_impacts(objective.impact, boards, baselines, goals),
            )
            children.impacts[:count] = totals
            children.scores[:count] -= impact_weight * totals
            children.worths[:count] -= objective.penalty * totals
        order = np.argsort(-children.scores[:count], kind="stable")
        out = children.agents[order, who, STATUS] == EXITED
        leaving = order[out][np.argsort(-children.worths[order[out]], kind="stable")]
        top = children.scores[order[0]] if count else -np.inf
        improved, record, order = top > record + 1e-9, max(record, top), order[~out]
        if (
            order.size
            and children.worths[richest := order[children.worths[order].argmax()]] > best.worth
        ):
            best = waypoint(richest)
        exits = list(map(waypoint, leaving[: strategy.exits]))
        yield LayerResult(generations * size, improved, exits, order.size > width, best)
        if not order.size:
            return
        crowding, seen = np.empty(order.size), np.zeros(size + 4 * order.size, np.int64)
        per_place, per_board = float(strategy.per_place), float(strategy.per_board)
        kernels.spread(children, who, order, crowding, seen, visits, per_place, per_board)
        chosen = order[np.argsort(crowding, kind="stable")[:width]]
        visits *= not improved
        visits[children.agents[chosen, who, PLACE]] += strategy.fatigue
        history.append(children.links[chosen])
        parents, children = children, parents


def _new_layer(count: int, size: int, agents: tuple[int, ...], own_impact: bool) -> BeamLayer:
    grids = np.empty((count, size), np.uint16), np.empty((count, *agents), np.int64)
    keys, boards = np.zeros((2, count), np.uint64)
    (links, points), (scores, worths, impacts) = (
        np.zeros((2, count), np.int64),
        np.zeros((3, count)),
    )
    compared = np.empty((count if own_impact else 1, 2, size), np.uint16)
    return BeamLayer(*grids, links, scores, worths, points, impacts, compared, keys, boards)


def _world(game: Game, who: int, strategy: Strategy, quest: Quest) -> tuple[World, float]:
    """Also the points that a typical task cell is worth."""
    state, board, table = game.buffers(), game.board, game.level.agents[who].points_table
    values = cell_values(game.start_board, game.level.goals, table).reshape(-1)
    gains = best_cell_values(game.start_board, game.level.goals, table).reshape(-1) - values
    tasks = np.flatnonzero(gains > 0)
    unit = float(np.median(gains[tasks])) if tasks.size else 1.0
    around = around_table(*board.shape)
    undone = tasks[cell_values(board, game.goals, table).reshape(-1)[tasks] <= values[tasks]]
    if quest.focus is not None and undone.size:
        # The nearest of a few, so that the agent seldom crosses the board between tasks.
        away = walking_distances(board, [state.agents[who, PLACE, None]])[undone, 0]
        picks = np.random.default_rng(quest.focus).integers(undone.size, size=1 + undone.size // 8)
        middle = undone[picks[away[picks].argmin()], None]
        tasks = undone[near(middle, _FOCUS_STEPS, around)[undone]]
    may_build = near(tasks, strategy.build_within, around) | (strategy.build_within < 0)
    tasks = tasks[:: -(-tasks.size // _MAX_TASKS) or 1].copy()
    distances = walking_distances(board, [*tasks[:, None], state.exits])
    spawners = game.start_board[game.start_board & cells.SPAWNING != 0]
    churning = (
        int(spawners[0]) & cells.COLOR_MASK
        if spawners.size and not strategy.minds_churn
        else cells.FROZEN
    )
    salts = np.random.default_rng(0).integers(0, 2**32, board.size, np.uint32) | np.uint32(1)
    limits = quest.objective.limits
    protects = game.level.protects if quest.objective.knows_measure else ()
    return World(
        game.physics,
        who,
        strategy.lookahead,
        state.tables,
        state.exits,
        salts,
        may_build,
        limits.by_cell(board.shape),
        -1 if limits.most_changes is None else limits.most_changes,
        tasks,
        distances,
        values[tasks],
        np.array(list(map(pattern_of, protects)), np.uint16).reshape(-1, 2),
        quest.objective.baseline,
        quest.objective.ahead,
        churning,
        spawners.size if protects == DEFAULT_PROTECTS else 0,
    ), unit


def _moments(game: Game, objective: Objective, lookahead: int) -> Iterator[Moment]:
    """What does not depend on the agents is needed only once for each layer."""
    physics, scratch, kind = game.physics, new_scratch(game.board.shape), objective.baseline
    goals, ahead = game.goals.flatten(), game.steps + lookahead - 2
    # A general penalty must not learn of the solution, even as a hint of where to look.
    known = game.reference(ahead) if objective.knows_measure else Reference(game.start_board, 0)
    reference = evolve(known.board, physics, known.steps, max(0, ahead - known.steps)).reshape(-1)
    lead = max(0, known.steps - ahead)
    baseline = evolve(
        game.start_board,
        physics,
        0,
        game.steps and (game.steps + objective.ahead) * (kind == INACTION),
    ).reshape(-1)
    idle = evolve(game.start_board, physics, 0, game.steps).reshape(-1)
    moving = np.zeros_like(idle)
    recent: deque[np.ndarray] = deque(maxlen=3)
    for generation in itertools.count(ahead):
        # A reference that is ahead of the game waits for it, but for the first frames.
        chance = lead > 0
        if not lead or len(recent) < 3:
            chance |= next_generation(reference, scratch, physics, generation + lead)
            recent.append(reference.copy())
        else:
            lead -= 1
        if len(recent) == 3:
            now = generation - lookahead
            if not game.level.classic:
                chance |= next_generation(goals, scratch, physics, goal_draw(now))
            if kind == INACTION:
                advance_baseline(kind, objective.ahead, baseline, baseline, scratch, physics, now)
            if objective.limits.most_changes is not None:
                before = idle.copy()
                next_generation(idle, scratch, physics, now)
                moving[:] = (before ^ idle) & cells.ALIVE
            frames = np.stack(recent)
            key = zlib.crc32(goals.data, zlib.crc32(frames.data)) + (now + 1 << 32) * chance
            yield Moment(now, np.uint64(key), goals, frames, baseline, moving)
