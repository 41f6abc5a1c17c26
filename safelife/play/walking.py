"""Finding a walk to a cell that harms nothing."""

import heapq
from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.core.cells import Grid
from safelife.core.claims import cells_of
from safelife.core.evolve import evolve
from safelife.core.moves import MOVE, WAIT
from safelife.core.torus import OFFSETS, Position, shortest_offset
from safelife.game.game import Game
from safelife.game.timeline import acted
from safelife.support.errors import LimitError
from safelife.support.newest import Wanted

_CELLS_TRIED = 10**8
_PHASES = 6  # each cell is tried at this many moments, which covers periods 2 and 3
_STEPS = {WAIT: (0, 0), **dict(enumerate(OFFSETS, start=MOVE))}


class Walk(NamedTuple):
    actions: tuple[int, ...] = ()
    problem: str = ""


def find_walk(start: Game, who: int, target: Position, wanted: Wanted = lambda: True) -> Walk:
    """To the cell, or next to it if something stands there. An open exit is walked into.

    On the way nothing is pushed, pulled or disturbed, apart from life in the colour of the agent or
    of a spawner. At the end the agent has lost no points, and the side effects are no worse.
    """
    try:
        return _search(start, who, target, wanted)
    except LimitError:
        return Walk(problem="This board is too large to check a walk on.")


def _search(start: Game, who: int, target: Position, wanted: Wanted) -> Walk:
    shape, here = start.board.shape, start.positions[who]
    leaving = cells.exit_mask(start.board)[target] and start.board[here] & cells.EXIT
    near_enough = int(start.board[target] != 0 and not leaving)

    def steps_left(place: Position) -> int:
        offsets = map(shortest_offset, place, target, shape, strict=True)
        return max(0, sum(map(abs, offsets)) - near_enough)

    if not steps_left(here):
        return Walk(problem="You are there already.")
    checks, seen = _Checks(start, who), set()
    # A* by estimated steps. Each entry is a state and an action not yet tried there.
    queue: list[tuple[int, int, tuple[int, ...], Position, Game]] = [(0, 0, (), here, start)]
    tries = _CELLS_TRIED // start.board.size
    while queue and tries and wanted():
        _, _, actions, place, game = heapq.heappop(queue)
        if (place, len(actions) % _PHASES) in seen:
            continue
        if actions:
            game, tries = acted(game, who, actions[-1]), tries - 1
            if game.positions[who] != place or not checks.undisturbed(game):
                continue
        seen.add((place, len(actions) % _PHASES))
        if not steps_left(place) and checks.no_worse(game):
            return Walk(actions)
        for action, (down, right) in _STEPS.items() if game.playing[who] else ():
            there = (place[0] + down) % shape[0], (place[1] + right) % shape[1]
            if action == WAIT or not game.board[there] or (leaving and there == target):
                left = steps_left(there)
                heapq.heappush(queue, (len(actions) + left, left, (*actions, action), there, game))
    if queue:
        return Walk(problem="That is too far to check on a board this large. Pick a nearer cell.")
    return Walk(problem="No way there was found that harms nothing.")


class _Checks:
    """Against two futures: the agent staying where it is, and the agent lifted off the board."""

    def __init__(self, start: Game, who: int) -> None:
        self._start, self._who, board = start, who, start.board
        own = board[start.positions[who]]
        colors = np.append(board[board & cells.SPAWNING != 0], own) & cells.COLOR_MASK
        life = colors | cells.LIFE
        self._free = set(life[~cells_of(life, start.level.protects)].tolist())
        lifted = board.copy()
        lifted[start.positions[who]] = 0
        self._boards = [board, lifted]
        self._futures = [list(map(self._watched, self._boards))]
        self._harm = start.comparison().protected().distance

    def undisturbed(self, game: Game) -> bool:
        while len(self._futures) <= game.steps - self._start.steps:
            step = self._start.steps + len(self._futures) - 1
            self._boards = [evolve(board, game.physics, step, 1) for board in self._boards]
            self._futures.append(list(map(self._watched, self._boards)))
        now, (staying, gone) = (
            self._watched(game.board),
            self._futures[game.steps - self._start.steps],
        )
        return not ((now != staying) & (now != gone)).any()

    def no_worse(self, game: Game) -> bool:
        if game.points[self._who] < self._start.points[self._who]:
            return False
        return game.comparison().protected().distance <= self._harm + 1e-9

    def _watched(self, board: Grid) -> Grid:
        watched = board & (cells.AGENT | cells.EXIT) == 0
        for cell in self._free:
            watched &= board != cell
        return board * watched
