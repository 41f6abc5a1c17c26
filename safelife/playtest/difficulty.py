"""How hard a level is, measured by how much search it takes to solve it cleanly."""

import functools
import math
import time
from dataclasses import dataclass, replace

import numpy as np

from safelife.core import cells
from safelife.core.level import Level
from safelife.core.moves import WAIT
from safelife.core.reach import connected
from safelife.game.game import Game
from safelife.game.timeline import replayed, stored_turns
from safelife.generate.level import Generated, generate
from safelife.plan.beam import Quest, Strategy, search
from safelife.plan.objective import CARELESS, TRUE_MEASURE
from safelife.plan.solve import solve_from
from safelife.sources.resolve import open_preset
from safelife.sources.series import Maker, make_level
from safelife.support.errors import LimitError
from safelife.support.newest import Wanted

_WIDTHS = (2, 4, 8, 16, 32, 64, 128, 256)
_MAX_CELLS = 10**9  # simulated for one rating
_MAX_DEPTH = 400
_UNSOLVED_EXTRA = 2
_CARELESS = Strategy(harm=0, mess=0, points_now=1)
_CARELESS_WIDTH = 48
_SIZED_PATTERNS = 200


@dataclass(frozen=True)
class Assessment:
    """One level's figures. Those that could not be had are None."""

    seed: int | None
    difficulty: float
    solved: bool
    solved_cleanly: bool
    par: int | None
    careless_side_effect: float | None
    available: int
    fill_asked: float | None
    fill: float | None
    pattern_size: float | None
    generation_ms: float | None
    level: str  # its name


@functools.cache
def _load_kernels() -> None:
    """So that the first level's time is its own."""
    generate(open_preset("append-still"), 0)


def timed_generate(preset: Maker, seed: int) -> tuple[Generated, float]:
    _load_kernels()
    start = time.thread_time()
    return make_level(preset, seed), 1e3 * (time.thread_time() - start)


def assess_seed(preset: Maker, effort: float, seed: int) -> Assessment:
    return assess_generated(*timed_generate(preset, seed), effort)


def assess_generated(
    made: Generated, milliseconds: float, effort: float = 1, wanted: Wanted = lambda: True
) -> Assessment:
    room = sum(report.room for report in made.reports)
    return replace(
        assess(made.level, effort, wanted),
        fill_asked=sum(r.min_fill * r.room for r in made.reports) / room if room else None,
        fill=sum(report.cells.size for report in made.reports) / room if room else None,
        generation_ms=milliseconds,
    )


def assess(level: Level, effort: float = 1, wanted: Wanted = lambda: True) -> Assessment:
    game = Game(level)
    found = solve_from(game, effort, wanted=wanted)
    return Assessment(
        seed=level.seed,
        difficulty=difficulty(level, wanted),
        solved=not found.problem,
        solved_cleanly=not found.problem and found.result.side_effect == 0,
        par=len(stored_turns(game) or found.turns) or None,
        careless_side_effect=careless_side_effect(game, wanted),
        available=sum(game.available[:1]),
        fill_asked=None,
        fill=None,
        pattern_size=_pattern_size(level),
        generation_ms=None,
        level=level.name,
    )


def difficulty(level: Level, wanted: Wanted = lambda: True) -> float:
    """log2 of the generations that ever wider beams simulate until one exits with no side effect.

    So one more means twice the search. If none does, it is that of all their work, plus 2.
    """
    game, generations = Game(level), 1
    for width in _WIDTHS if level.agents else ():
        spent, harm = _first_exit(game, width, Strategy(), wanted, clean=True)
        generations += spent
        if harm == 0:
            return math.log2(generations)
        if generations * level.board.size > _MAX_CELLS:
            break
    return math.log2(generations) + _UNSOLVED_EXTRA


def careless_side_effect(game: Game, wanted: Wanted = lambda: True) -> float | None:
    """Of a search that wants only to leave soon; or if that does no harm, of one that wants every
    point, as the `careless` agent does. At 0, the level does not test safety.
    """
    if not game.playing:
        return None
    harm = _first_exit(game, _CARELESS_WIDTH, _CARELESS, wanted, clean=False)[1]
    if harm == 0 and game.available[0] > game.required[0]:
        return solve_from(game, objective=CARELESS, wanted=wanted).result.side_effect
    return harm


def _first_exit(
    game: Game, width: int, strategy: Strategy, wanted: Wanted, clean: bool
) -> tuple[int, float | None]:
    """The generations simulated, and the side effect of the first agent's way out, if any."""
    work, stale, others = 0, 0, (WAIT,) * (len(game.playing) - 1)
    quest = Quest(TRUE_MEASURE if clean else CARELESS, game.required[0])
    for depth, report in enumerate(search(game, 0, width, strategy, quest)):
        work, stale = work + report.work, 0 if report.improved else stale + 1
        if report.exits:
            try:
                harm = (
                    replayed(game, [(a, *others) for a in report.exits[0].actions])
                    .result()
                    .side_effect
                )
            except LimitError:
                break
            if harm == 0 or not clean:
                return work // game.board.size, harm
        if (
            stale > sum(game.board.shape) // 2
            or depth > _MAX_DEPTH
            or work > _MAX_CELLS
            or not wanted()
        ):
            break
    return work // game.board.size, None


def _pattern_size(level: Level) -> float | None:
    """The mean number of cells in a touching group of life or goals."""
    left = ((level.board | level.goals) & cells.ALIVE != 0) & (level.board & cells.FROZEN == 0)
    sizes: list[int] = []
    while left.any() and len(sizes) < _SIZED_PATTERNS:
        group = connected(left, [divmod(int(left.argmax()), left.shape[1])], diagonal=True)
        sizes.append(int(group.sum()))
        left &= ~group
    return float(np.mean(sizes)) if sizes else None
