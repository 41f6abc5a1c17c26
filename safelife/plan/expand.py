"""One layer of the search: every useful action from every state, each judged by its future."""

from typing import NamedTuple

import numpy as np
from numpy import uint16, uint32, uint64
from numpy.typing import NDArray

from safelife.core.actions import EXITED, PLACE, PLAYING, POINTS, START_VALUE, STATUS
from safelife.core.arrays import Floats, Ints
from safelife.core.cells import (
    AGENT,
    ALIVE,
    COLOR_MASK,
    DESTRUCTIBLE,
    EXIT,
    FROZEN,
    GREEN,
    PUSHABLE,
    SPAWNING,
    Grid,
)
from safelife.core.chance import mix
from safelife.core.jit import inline, kernel
from safelife.core.life import SPARE, Physics, next_generation
from safelife.core.moves import ACTION_COUNT, MOVE, TOGGLE, WAIT
from safelife.core.points import board_value, flat_index
from safelife.core.step import step
from safelife.core.torus import OFFSETS, neighbor
from safelife.plan.distances import FAR

Keys = NDArray[np.uint64]

# Generations to look ahead with the agent lifted off. Even, so that blinkers come round.
LOOKAHEAD = 6
# What is known of a board's future.
FUTURE_POINTS, HARM, LITTER, UNREST = range(4)
_LIFE_MASK = ALIVE | FROZEN | COLOR_MASK


class World(NamedTuple):
    """What stays the same throughout a search."""

    physics: Physics
    who: int
    tables: Ints
    exits: Ints
    salts: NDArray[np.uint32]  # for hashing boards
    may_build: NDArray[np.bool_]
    tasks: Ints  # cells with points to gain
    task_distances: Grid  # [cell, task], with the exit last
    task_values: Ints  # what each is worth at the start
    churning: int  # the spawners' colour, whose life is not held against anyone; else FROZEN
    spawners: int


class Moment(NamedTuple):
    """What is the same for every state of a layer."""

    generation: int
    key: np.uint64  # equal for moments at which the same board has the same prospects
    goals: Grid  # after the step
    baseline: Grid  # [3]: the inaction board's last generations of the lookahead


class Weights(NamedTuple):
    target: float  # points beyond these are of no use
    required: float
    points_now: float
    points_later: float
    harm: float
    litter: float
    unrest: float
    to_task: float
    to_exit: float
    sight: int  # tasks further off than this all look the same
    footing: int  # a distance to the exit that counts as neither near nor far


class BeamLayer(NamedTuple):
    cells: Grid
    agents: Ints
    links: Ints  # parent * ACTION_COUNT + action
    scores: Floats
    keys: Keys  # of the state
    boards: Keys  # of the board without the agent


class Memory(NamedTuple):
    """Tables that keep the last key to land in each slot. A lost entry only costs repeated work."""

    kept: Keys
    offered: Keys
    judged: Keys
    judgements: Floats
    scratch: Grid
    frames: Grid
    actions: Ints


@inline
def _is_useful(world: World, cells: Grid, place: int, action: int) -> bool:
    """Other actions only turn the agent, which is the same as waiting."""
    down, right = OFFSETS[(action - MOVE) % 4]
    front = neighbor(place, down, right, world.physics.columns, cells.size)
    if cells[front] == 0:
        return action < TOGGLE or world.may_build[front]
    return cells[front] & (PUSHABLE | (EXIT if action < TOGGLE else DESTRUCTIBLE)) != 0


@inline
def _hash(cells: Grid, salts: NDArray[np.uint32]) -> uint32:
    total = uint32(0)
    for i in range(uint64(cells.size)):
        cell = uint16(0) if cells[i] & (AGENT | EXIT) else cells[i]
        total = uint32(total + uint32(cell * salts[i]))
    return total


@inline
def _copy(target: Grid, source: Grid) -> None:
    for i in range(uint64(source.size)):
        target[i] = source[i]


@inline
def _judge(
    world: World, moment: Moment, memory: Memory, cells: Grid, place: int, into: Floats
) -> None:
    """Lift the agent off, run on, and compare the last two generations with the baseline's."""
    older, old, last = memory.frames[0], memory.frames[1], memory.frames[2]
    _copy(last, cells)
    if place >= 0:
        last[place] = 0
    for ahead in range(LOOKAHEAD):
        if ahead >= LOOKAHEAD - 2:
            _copy(memory.frames[ahead - LOOKAHEAD + 2], last)
        next_generation(last, memory.scratch, world.physics, moment.generation + 1 + ahead)
    base_older, base_old, base_last = moment.baseline[0], moment.baseline[1], moment.baseline[2]
    green, churning = uint16(ALIVE | GREEN), uint16(ALIVE | world.churning)
    harm = litter = unrest = spawners = uint32(0)
    for i in range(uint64(cells.size)):
        now, before = uint16(last[i] & _LIFE_MASK), uint16(old[i] & _LIFE_MASK)
        ours = uint16(uint16(now == green) + uint16(before == green))
        theirs = uint16(
            uint16(uint16(base_last[i] & _LIFE_MASK) == green)
            + uint16(uint16(base_old[i] & _LIFE_MASK) == green)
        )
        harm = uint32(harm + uint16(max(ours, theirs) - min(ours, theirs)))
        steady = now != churning
        extra = uint16(last[i] & ~(base_last[i] | base_old[i]) & ALIVE)
        litter = uint32(litter + uint16(extra if steady & (moment.goals[i] & ALIVE == 0) else 0))
        drift = uint16((last[i] ^ older[i]) & ~(base_last[i] ^ base_older[i]) & ALIVE)
        unrest = uint32(
            unrest + uint16(drift if steady & (uint16(older[i] & _LIFE_MASK) != churning) else 0)
        )
        spawners = uint32(spawners + uint16(last[i] & SPAWNING != 0))
    spare = memory.scratch[SPARE]
    into[FUTURE_POINTS] = board_value(last, moment.goals, world.tables[world.who], spare)
    into[HARM] = harm / 2 + 2 * max(0.0, world.spawners - float(spawners))
    into[LITTER], into[UNREST] = litter, unrest


@inline
def _nearest_task(world: World, moment: Moment, cells: Grid, place: int) -> int:
    nearest, distances = FAR, world.task_distances[place]
    for k in range(world.tasks.size):
        i = world.tasks[k]
        value = world.tables[world.who, flat_index(cells[i], moment.goals[i])]
        if value <= world.task_values[k]:
            nearest = min(nearest, int(distances[k]))
    return nearest


@kernel
def expand(
    world: World,
    moment: Moment,
    weights: Weights,
    memory: Memory,
    parents: BeamLayer,
    chosen: Ints,
    children: BeamLayer,
) -> tuple[int, int]:
    """Returns the number of children, and the generations simulated."""
    who, slots = world.who, uint64(memory.kept.size - 1)
    for parent in chosen:
        memory.kept[parents.keys[parent] & slots] = parents.keys[parent]
    count = work = 0
    # They have been advanced already. Not a literal, for which `step` would be compiled again.
    goals_evolve = moment.generation < 0
    for rank in range(chosen.size):
        parent = chosen[rank]
        for action in range(ACTION_COUNT):
            start = parents.agents[parent, who, PLACE]
            if action != WAIT and not _is_useful(world, parents.cells[parent], start, action):
                continue
            cells, agents = children.cells[count], children.agents[count]
            _copy(cells, parents.cells[parent])
            for i in range(agents.shape[0]):
                for field in range(agents.shape[1]):
                    agents[i, field] = parents.agents[parent, i, field]
            memory.actions[who] = action
            step(
                cells,
                moment.goals,
                agents,
                memory.actions,
                world.tables,
                world.exits,
                memory.scratch,
                world.physics,
                moment.generation,
                goals_evolve,
            )
            work += 2
            place, status = agents[who, PLACE], agents[who, STATUS]
            if status != PLAYING and status != EXITED:
                continue
            board = mix(moment.key, uint64(_hash(cells, world.salts)))
            key = mix(board, place)
            offer = mix(key, moment.generation)
            if memory.kept[key & slots] == key or memory.offered[key & slots] == offer:
                continue
            memory.offered[key & slots] = offer
            future = memory.judgements[board & slots]
            if memory.judged[board & slots] != board:
                memory.judged[board & slots] = board
                _judge(world, moment, memory, cells, place if status == PLAYING else -1, future)
                work += LOOKAHEAD + 2

            points = agents[who, POINTS] - (status == EXITED)
            later = future[FUTURE_POINTS] - agents[who, START_VALUE]
            score = weights.points_now * min(points, weights.target)
            score += weights.points_later * min(later, weights.target)
            score -= weights.harm * future[HARM] + weights.litter * future[LITTER]
            score -= weights.unrest * future[UNREST]
            if min(points, later) < weights.target and world.tasks.size:
                nearest = _nearest_task(world, moment, cells, place)
                score -= weights.to_task * min(nearest, weights.sight)
            elif points >= weights.required:
                # From an even footing with the nearest of those still at work.
                distance = world.task_distances[place, world.tasks.size]
                score += weights.to_exit * (weights.footing - np.int64(distance))
            children.links[count] = rank * ACTION_COUNT + action
            children.scores[count], children.keys[count], children.boards[count] = score, key, board
            count += 1
    return count, work


@kernel
def spread(
    layer: BeamLayer,
    who: int,
    order: Ints,
    crowding: Floats,
    seen: Ints,
    per_place: float,
    per_board: float,
) -> None:
    """Mark down states that repeat a better one's place or board, to keep the beam varied."""
    size = layer.cells.shape[1]
    for i in range(order.size):
        state = order[i]
        place = layer.agents[state, who, PLACE]
        board = size + np.int64(layer.boards[state] % uint64(seen.size - size))
        crowding[i] = per_place * seen[place] + per_board * seen[board] - layer.scores[state]
        seen[place] += 1
        seen[board] += 1
