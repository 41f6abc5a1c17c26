"""The planner at the player's side: hints and par, worked out behind the screen."""

from dataclasses import dataclass

from safelife.game.game import Game
from safelife.game.timeline import Turn, par_of, stored_turns
from safelife.support.newest import Newest, Wanted


@dataclass(frozen=True)
class Advice:
    """Turns from the present to the exit; none if no way was found."""

    turns: list[Turn]
    clean: bool = False
    authored: bool = False  # whether it is the level's own solution, or joins it
    undo: int = 0  # if it is not clean: how many steps back a clean way was found


class Coach:
    def __init__(self, start: Game) -> None:
        self._start = start
        self._stored: list[Turn] = []
        self._par: int | None = None
        self._given: list[tuple[list[Turn], int, Advice]] = []  # after which turns, and to whom
        # The way from the start gives the par, so a hint does not overtake it.
        self._from_start, self._from_later = Newest(self._solve), Newest(self._advise)

    def load_stored(self) -> None:
        """Needs the kernels."""
        self._stored, self._par = stored_turns(self._start), par_of(self._start)

    def dismiss(self) -> None:
        self._from_start.cancel()
        self._from_later.cancel()

    @property
    def par(self) -> int | None:
        """The level's own, or else one from the planner, once it has been asked."""
        found = self._from_start.answer
        return self._par or (found[1] if found else None)

    @property
    def record(self) -> int | None:
        """The steps of the planner's best, if the level has it and it is shorter than par."""
        steps = len(stored_turns(self._start, self._start.level.record))
        return steps if 0 < steps < (self.par or 0) else None

    def solution(self) -> list[Turn] | None:
        """From the start; empty if there is none, and None while it is being worked out."""
        found = (self._stored, 0) if self._stored else self._from_start.ask(None)
        return found[0] if found else None

    def advice(self, played: list[Turn], who: int) -> Advice | None:
        """For one agent, while the others wait. None while it is being worked out."""
        for before, whom, given in self._given:
            since = played[len(before) :]
            if whom == who and played == before + given.turns[: len(since)] and given.clean:
                return Advice(given.turns[len(since) :], True, given.authored)
        found = self._from_later.ask((played, who))
        self._given += [(played, who, found)] if found else []
        return found

    def _solve(self, _: None, wanted: Wanted) -> tuple[list[Turn], int | None]:
        from safelife.play.ways import planned_par, planned_way

        turns = planned_way(self._start, wanted)
        return turns, planned_par(turns)

    def _advise(self, request: tuple[list[Turn], int], wanted: Wanted) -> Advice:
        from safelife.play.ways import Finder

        played, who = request
        finder = Finder(self._start, self._stored, who, wanted)
        turns, clean, authored = finder.way_after(played)
        return Advice(turns, clean, authored, 0 if clean else finder.steps_to_undo(played))
