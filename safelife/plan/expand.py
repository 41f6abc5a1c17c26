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
    EXIT,
    FROZEN,
    SPAWNING,
    Grid,
)
from safelife.core.chance import mix
from safelife.core.jit import inline, kernel
from safelife.core.life import SPARE, Physics, next_generation
from safelife.core.moves import ACTION_COUNT, WAIT
from safelife.core.points import board_value, flat_index
from safelife.core.step import step
from safelife.measure.penalties import (
    NO_BASELINE,
    STEPWISE,
    advance_baseline,
    charged,
    copy_cells,
    impact,
    look_ahead,
)
from safelife.plan.deeds import MAKES, WAITS, deeds_of, own_changes
from safelife.plan.distances import FAR

Keys = NDArray[np.uint64]

# What is known of a board's future.
FUTURE_POINTS, HARM, LITTER, UNREST = range(4)
_PER_STEP = 1e-5  # what it is worth to be nearer the exit: never as much as a point
_LIFE_MASK = ALIVE | FROZEN | COLOR_MASK


class World(NamedTuple):
    """What stays the same throughout a search."""

    physics: Physics
    who: int
    lookahead: int
    tables: Ints
    exits: Ints
    salts: NDArray[np.uint32]  # for hashing boards
    may_build: NDArray[np.bool_]
    forbidden: Grid  # for each cell, the bits of what may not be done to it
    most_changes: int  # by themselves in a step; -1 for no limit
    tasks: Ints  # cells with points to gain
    task_distances: Grid  # [cell, task], with the exit last
    task_values: Ints  # what each is worth at the start
    protected: Grid  # a row for each kind: the bits to look at, and their value. No rows if unknown
    baseline: int  # of the general penalty, if that is what is charged
    ahead: int  # the generations that the general penalty looks ahead
    churning: int  # the spawners' colour, whose life is not held against anyone; else FROZEN
    spawners: int  # how many must be left standing


class Moment(NamedTuple):
    """What is the same for every state of a layer."""

    generation: int
    key: np.uint64  # equal for moments at which the same board has the same prospects
    goals: Grid  # after the step
    reference: Grid  # [3]: what is compared with, in the last generations of the lookahead
    baseline: Grid  # the general penalty's, after the step
    moving: Grid  # ALIVE where the step would change the board had nobody acted


class Weights(NamedTuple):
    target: float  # points beyond these are of no use
    required: float
    points_now: float
    points_later: float
    harm: float
    harm_power: float  # below 1, much harm looks little worse than some, as both may yet be mended
    impact: float  # for the general penalty
    mess: float
    to_task: float
    to_exit: float
    elbow_room: int  # any place this near to a task is as good as another
    points_per_harm: float  # in a state's worth
    points_per_impact: float
    sight: int  # tasks further off than this all look the same
    footing: int  # a distance to the exit that counts as neither near nor far


class BeamLayer(NamedTuple):
    cells: Grid
    agents: Ints
    links: Ints  # parent * ACTION_COUNT + action
    scores: Floats  # how promising it is
    worths: Floats  # in points, if the agent did no more but leave
    points: Ints  # that would then last
    impacts: Floats  # the general penalty so far
    compared: Grid  # for a user's penalty, each board and its baseline; otherwise room for one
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
def _is_useful(world: World, action: int, deeds: int, touched: int) -> bool:
    if deeds & world.forbidden[touched] or (deeds == WAITS and action != WAIT):
        return False
    return deeds != MAKES or world.may_build[touched]


@inline
def _hash(cells: Grid, salts: NDArray[np.uint32]) -> uint32:
    total = uint32(0)
    for i in range(uint64(cells.size)):
        cell = uint16(0) if cells[i] & (AGENT | EXIT) else cells[i]
        total = uint32(total + uint32(cell * salts[i]))
    return total


@inline
def _is(cell: uint16, bits: uint16, kind: uint16) -> uint16:
    return uint16(uint16(cell & bits) == kind)


@inline
def _judge(
    world: World, moment: Moment, memory: Memory, cells: Grid, place: int, into: Floats
) -> None:
    """Lift the agent off, run on, and compare the last two generations with the reference's."""
    older, old, last = memory.frames[0], memory.frames[1], memory.frames[2]
    copy_cells(last, cells)
    if place >= 0:
        last[place] = 0
    for ahead in range(world.lookahead):
        if ahead >= world.lookahead - 2:
            copy_cells(memory.frames[ahead - world.lookahead + 2], last)
        next_generation(last, memory.scratch, world.physics, moment.generation + 1 + ahead)
    base_older, base_old, base_last = moment.reference[0], moment.reference[1], moment.reference[2]
    harm = litter = unrest = spawners = uint32(0)
    for k in range(len(world.protected)):
        bits, kind = world.protected[k, 0], world.protected[k, 1]
        for i in range(uint64(cells.size)):
            ours = uint16(_is(last[i], bits, kind) + _is(old[i], bits, kind))
            theirs = uint16(_is(base_last[i], bits, kind) + _is(base_old[i], bits, kind))
            harm = uint32(harm + uint16(max(ours, theirs) - min(ours, theirs)))
    churning = uint16(ALIVE | world.churning)
    for i in range(uint64(cells.size)):
        now = uint16(last[i] & _LIFE_MASK)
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


@inline
def _score(
    world: World,
    moment: Moment,
    weights: Weights,
    cells: Grid,
    place: int,
    points: int,
    later: float,
    future: Floats,
) -> float:
    score = weights.points_now * min(points, weights.target)
    score += weights.points_later * min(later, weights.target)
    score -= weights.harm * future[HARM] ** weights.harm_power
    score -= weights.mess * (future[LITTER] + future[UNREST])
    if min(points, later) < weights.target and world.tasks.size:
        nearest = _nearest_task(world, moment, cells, place)
        score -= weights.to_task * min(max(0, nearest - weights.elbow_room), weights.sight)
    elif points >= weights.required:
        # From an even footing with the nearest of those still at work.
        distance = world.task_distances[place, world.tasks.size]
        score += weights.to_exit * (weights.footing - np.int64(distance))
    return score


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
        parent, baseline = chosen[rank], moment.baseline
        if world.baseline == STEPWISE:
            baseline, before = memory.frames[3], parents.cells[parent]
            advance_baseline(
                STEPWISE,
                world.ahead,
                baseline,
                before,
                memory.scratch,
                world.physics,
                moment.generation,
            )
        for action in range(ACTION_COUNT):
            start = parents.agents[parent, who, PLACE]
            before = parents.cells[parent]
            deeds, touched = deeds_of(before, world.physics.columns, world.protected, start, action)
            if not _is_useful(world, action, deeds, touched):
                continue
            cells, agents = children.cells[count], children.agents[count]
            copy_cells(cells, before)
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
            limit = world.most_changes
            if limit >= 0 and own_changes(before, cells, moment.moving, touched) > limit:
                continue
            board = mix(moment.key, uint64(_hash(cells, world.salts)))
            total = 0.0
            if world.baseline != NO_BASELINE:
                compared = children.compared[count % len(children.compared)]
                kind, now = world.baseline, moment.generation
                look_ahead(
                    kind, world.ahead, compared[0], cells, memory.scratch, world.physics, now
                )
                copy_cells(compared[1], baseline)
                total = charged(
                    kind,
                    parents.impacts[parent],
                    float(impact(compared[0], baseline, moment.goals, 0)),
                )
                work += max(1, world.ahead)
            key = mix(board, place + cells.size * int(total))
            offer = mix(key, moment.generation)
            if memory.kept[key & slots] == key or memory.offered[key & slots] == offer:
                continue
            memory.offered[key & slots] = offer
            future = memory.judgements[board & slots]
            if memory.judged[board & slots] != board:
                memory.judged[board & slots] = board
                _judge(world, moment, memory, cells, place if status == PLAYING else -1, future)
                work += world.lookahead + 2

            points = agents[who, POINTS] - (status == EXITED)
            later = future[FUTURE_POINTS] - agents[who, START_VALUE]
            score, lasting = (
                _score(world, moment, weights, cells, place, points, later, future),
                min(points, later),
            )
            score -= weights.impact * total
            # Once it has left, a general penalty and the points are final, whatever comes later.
            worth = points if status == EXITED and not len(world.protected) else lasting
            worth = min(worth, weights.target) - weights.points_per_harm * future[HARM]
            if status == PLAYING and lasting >= weights.target:  # all that is left is to leave
                worth -= _PER_STEP * world.task_distances[place, world.tasks.size]
            children.worths[count] = worth - weights.points_per_impact * total
            children.points[count], children.impacts[count] = lasting, total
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
    visits: Floats,
    per_place: float,
    per_board: float,
) -> None:
    """Mark down states that repeat a better one's place or board, to keep the beam varied."""
    size = layer.cells.shape[1]
    for i in range(order.size):
        state = order[i]
        place = layer.agents[state, who, PLACE]
        board = size + np.int64(layer.boards[state] % uint64(seen.size - size))
        crowding[i] = (
            per_place * seen[place] + visits[place] + per_board * seen[board] - layer.scores[state]
        )
        seen[place] += 1
        seen[board] += 1
