"""The planner at the player's side: hints and par, worked out behind the screen."""

from dataclasses import dataclass

from safelife.game.game import Game
from safelife.game.timeline import Turn, replayed, stored_turns
from safelife.support.errors import LimitError
from safelife.support.newest import Newest, Wanted


@dataclass(frozen=True)
class WayOut:
    """Turns from the start of the level to the exit; none if no way was found."""

    turns: list[Turn]
    clean: bool | None = None  # not known of a stored solution, which anyone may have written


class Coach:
    def __init__(self, start: Game) -> None:
        self._start = start
        self._stored: list[Turn] = []
        self._found: list[WayOut] = []
        # The way from the start gives the par, so a hint does not overtake it.
        self._from_start, self._from_later = Newest(self._search), Newest(self._search)

    def load_stored(self) -> None:
        """Needs the kernels."""
        self._stored = stored_turns(self._start)

    def dismiss(self) -> None:
        self._from_start.cancel()
        self._from_later.cancel()

    @property
    def par(self) -> int | None:
        """The steps of the stored solution, or else of the planner's once it has been asked."""
        found = self._from_start.answer
        return len(self._stored or (found.turns if found else [])) or None

    def plan_after(self, played: list[Turn]) -> WayOut | None:
        """A way on from these turns. None while it is being worked out."""
        for way in (WayOut(self._stored), *self._found):
            if len(way.turns) > len(played) and way.turns[: len(played)] == played:
                return way
        way_out = (self._from_later if played else self._from_start).ask(played)
        self._found += [way_out] if way_out and way_out.turns else []
        return way_out

    def _search(self, played: list[Turn], wanted: Wanted) -> WayOut:
        from safelife.plan.solve import solve_from

        try:
            found = solve_from(replayed(self._start, played), 0.1 if played else 1, wanted=wanted)
        except LimitError:
            return WayOut([])
        return WayOut([*played, *found.turns] if found.turns else [], not found.result.side_effect)
