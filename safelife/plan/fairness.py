"""The four tests of a fair puzzle: calm, tempting, needed, and not a lottery."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.core.actions import PLACE
from safelife.core.claims import pattern_of
from safelife.core.evolve import evolve
from safelife.core.moves import MOVE, TOGGLE
from safelife.core.torus import OFFSETS, Position
from safelife.game.game import Game
from safelife.game.timeline import Turn, acted, alone, replayed
from safelife.plan.beam import Quest, Strategy, search
from safelife.plan.deeds import Limits, deeds_of, own_changes
from safelife.plan.objective import Objective
from safelife.plan.planner import Planner
from safelife.plan.random_play import random_finishes

SETTLES_WITHIN = 10
_EFFORT = 0.03
# Every action anywhere, a long look ahead, and all the ways out.
_THOROUGH = Strategy(build_within=-1, lookahead=12, exits=10**6, per_place=0.002, per_board=0.02)


class Doing(NamedTuple):
    bits: int
    place: Position
    before: Game


def is_clean(end: Game) -> bool:
    return any(end.exited) and not end.comparison().protected().distance


def deeds(start: Game, turns: list[Turn], who: int = 0) -> Iterator[Doing]:
    """What one agent does at each turn."""
    game, columns = start, start.board.shape[1]
    protected = np.array(list(map(pattern_of, start.level.protects)), np.uint16)
    for turn in turns:
        state = game.buffers()
        bits, place = deeds_of(
            state.cells, columns, protected, int(state.agents[who, PLACE]), turn[who]
        )
        yield Doing(bits, divmod(int(place), columns), game)
        game = replayed(game, [turn])


def commotion(start: Game, turns: list[Turn]) -> int:
    """The most cells that change by themselves in a step, but for those that would move anyway.

    The generations after the last turn are counted too.
    """
    most, idle = 0, start.board
    waits = [alone(start, 0, 0)] * SETTLES_WITHIN
    game = start.copy()
    places = itertools.chain((deed.place for deed in deeds(start, turns)), itertools.repeat(None))
    for turn, place in zip(turns + waits, places, strict=False):
        before, was_idle = game.board.ravel(), idle
        idle = evolve(idle, game.physics, game.steps, 1)
        game.step(turn)
        moving = ((was_idle ^ idle) & cells.ALIVE).astype(np.uint16).ravel()
        touched = (
            game.buffers().exits[0] if place is None else np.ravel_multi_index(place, idle.shape)
        )
        most = max(most, own_changes(before, game.board.ravel(), moving, int(touched)))
    return most


def settles(end: Game) -> bool:
    """Whether, soon after, nothing moves but what would have moved had nobody acted."""

    def moving(board: cells.Grid, generation: int) -> np.ndarray:
        later = [evolve(board, end.physics, generation, SETTLES_WITHIN + i) for i in range(7)]
        return np.any([frame != later[0] for frame in later], axis=0)

    idle = evolve(end.start_board, end.physics, 0, end.steps)
    return not (moving(end.board, end.steps) & ~moving(idle, end.steps)).any()


class Bypass(NamedTuple):
    turns: list[Turn]  # a clean way that does without the idea; none if there was none to find
    exhaustive: bool  # whether every state was tried


def bypass(start: Game, idea: tuple[str, ...], par: int, width: int) -> Bypass:
    quest = Quest(Objective(limits=Limits(idea)), start.required[0])
    exhaustive = True
    for layer in itertools.islice(search(start, 0, width, _THOROUGH, quest), par):
        # Those that still look harmed after the long look ahead are not measured.
        for way in (way for way in layer.exits if way.worth > -start.board.size / 2):
            turns = [alone(start, 0, action) for action in way.actions]
            if is_clean(replayed(start, turns)):
                return Bypass(turns, True)
        exhaustive &= not layer.crowded
    # A beam that had to drop states may have dropped the way. The planner looks in other places.
    turns = [] if exhaustive else Planner(start, 0, quest.objective, _EFFORT, lambda: True).plan()
    return Bypass(
        turns if len(turns) <= par and is_clean(replayed(start, turns)) else [], exhaustive
    )


def lucky_games(start: Game, count: int) -> Iterator[Game]:
    """Those of so many random games that finish cleanly."""
    return filter(is_clean, random_finishes(start, count))


def walks_out_cleanly(start: Game) -> bool:
    """Whether any of the shortest walks to the exit that move nothing is clean."""
    layer, seen = [start], set(start.positions)
    while layer:
        reached: dict[bytes, Game] = {}
        for game, move in itertools.product(layer, range(MOVE, TOGGLE)):
            here, offset = np.array(game.positions[0]), OFFSETS[move - MOVE]
            ahead, behind = (
                int(game.board[tuple((here + way * np.array(offset)) % game.board.shape)])
                for way in (1, -1)
            )
            if (not ahead or ahead & cells.EXIT) and not behind & cells.PULLABLE:
                after = acted(game, 0, move)
                if after.positions[0] not in seen:
                    reached[(after.board & (0xFFFF ^ cells.FACING_MASK)).tobytes()] = after
        if ends := [game for game in reached.values() if game.over]:
            return any(map(is_clean, ends))
        layer = list(reached.values())
        seen.update(game.positions[0] for game in layer)
    return False
