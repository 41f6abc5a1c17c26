"""Ways out that a person could follow: the author's if it can be joined, or else a calm one."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from safelife.core import cells
from safelife.game.game import Game
from safelife.game.timeline import Turn, alone, replayed
from safelife.plan.deeds import Limits
from safelife.plan.objective import TRUE_MEASURE, Objective
from safelife.plan.planner import Planner
from safelife.plan.solve import generous_par, solve_from
from safelife.play.walking import find_walk
from safelife.support.errors import LimitError
from safelife.support.newest import Wanted

# Calm enough to foresee by counting. Trick shots are looked for only if this finds nothing.
CALMLY = Objective(limits=Limits(most_changes=2))
_HINT_EFFORT, _UNDO_EFFORT, _PAR_EFFORT = 0.05, 0.02, 0.3
_JOINS_TRIED, _HARM_LOOKED_BACK = 3, 10


class Way(NamedTuple):
    turns: list[Turn]
    clean: bool = False
    authored: bool = False


def planned_way(start: Game, wanted: Wanted = lambda: True) -> list[Turn]:
    """For all agents, from the start."""
    with contextlib.suppress(LimitError):
        calm = solve_from(start, _HINT_EFFORT, CALMLY, wanted)
        clean = calm.turns and not calm.result.side_effect
        return calm.turns if clean else solve_from(start, _PAR_EFFORT, wanted=wanted).turns
    return []


def planned_par(turns: list[Turn]) -> int | None:
    return generous_par(len(turns)) if turns else None


class Finder:
    def __init__(self, start: Game, solution: list[Turn], who: int, wanted: Wanted) -> None:
        self._start, self._who, self._wanted = start, who, wanted
        self._solution = solution if len(start.playing) == 1 else []

    def way_after(self, played: list[Turn], effort: float = _HINT_EFFORT) -> Way:
        """The first that is clean, or else the last that leads out."""
        game, found = replayed(self._start, played), Way([])
        with contextlib.suppress(LimitError):
            for turns, authored in self._candidates(game, played, effort):
                if (end := replayed(game, turns)).exited[self._who]:
                    found = Way(turns, not end.comparison().protected().distance, authored)
                if found.clean:
                    break
        return found

    def steps_to_undo(self, played: list[Turn]) -> int:
        """To a state that has a clean way, and ideally no harm to mend, or 0 if none was found."""

        def can_be_saved(back: int) -> bool:
            return self._wanted() and self.way_after(played[:-back], _UNDO_EFFORT).clean

        def is_harmless(back: int) -> bool:
            with contextlib.suppress(LimitError):
                return not replayed(self._start, played[:-back]).comparison().protected().distance
            return False

        recent = range(1, min(len(played), _HARM_LOOKED_BACK) + 1)
        enough = next(filter(is_harmless, recent), 1)
        too_few = enough - 1
        while played and not can_be_saved(enough):
            if enough == len(played):
                return 0
            too_few, enough = enough, min(2 * enough, len(played))
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            too_few, enough = (too_few, middle) if can_be_saved(middle) else (middle, enough)
        return min(enough, len(played))

    def _candidates(
        self, game: Game, played: list[Turn], effort: float
    ) -> Iterator[tuple[list[Turn], bool]]:
        if self._solution[: len(played)] == played:
            yield self._solution[len(played) :], True
        yield from ((turns, True) for turns in self._joins(game))
        for objective in (CALMLY, TRUE_MEASURE):
            yield Planner(game, self._who, objective, effort, self._wanted).plan(), False

    def _joins(self, game: Game) -> Iterator[list[Turn]]:
        """Walks to where the solution had this same board, each with the rest of the solution."""
        board, then, alike = cells.without_agents(game.board), self._start.copy(), []
        for step, turn in enumerate(self._solution):
            if (cells.without_agents(then.board) == board).all():
                alike.append((step, then.positions[0]))
            then.step(turn)
        for step, place in alike[::-1][:_JOINS_TRIED]:
            walk = find_walk(game, self._who, place, self._wanted).actions
            yield [alone(game, self._who, action) for action in walk] + self._solution[step:]
