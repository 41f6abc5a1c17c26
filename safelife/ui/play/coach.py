"""The planner at the player's side: hints and par, worked out behind the screen."""

from concurrent.futures import Future
from dataclasses import dataclass

from safelife.core.errors import LimitError
from safelife.core.game import Game
from safelife.core.moves import TOGGLE, WAIT
from safelife.core.timeline import Turn, stored_turns
from safelife.core.workers import in_background

_ARROWS = "↑→↓←"
_TOGGLE_KEYS = "wdsa"
_HINT_LENGTH = 6


@dataclass(frozen=True)
class Plan:
    """Turns from the start of the level to the exit; none if no way was found."""

    turns: list[Turn]
    clean: bool | None = None  # not known of a stored solution, which anyone may have written


class Coach:
    def __init__(self, start: Game) -> None:
        self._start = start
        self._plans: dict[tuple[Turn, ...], Future[Plan]] = {}
        self._stored: list[Turn] = []

    def load_stored(self) -> None:
        """Needs the kernels."""
        self._stored = stored_turns(self._start)

    def dismiss(self) -> None:
        self._plans.clear()

    @property
    def par(self) -> int | None:
        """The steps of the stored solution, or else of the planner's once it has been asked."""
        plan = self._plans.get(())
        turns = self._stored or (plan.result().turns if plan and plan.done() else [])
        return len(turns) or None

    def plan_after(self, played: list[Turn], game: Game | None = None) -> Plan | None:
        """A way on from these turns, which led to `game`. None while it is being worked out."""
        known = [
            Plan(self._stored),
            *(plan.result() for plan in self._plans.values() if plan.done()),
        ]
        for plan in known:
            if len(plan.turns) > len(played) and plan.turns[: len(played)] == played:
                return plan
        key = tuple(played)
        if key not in self._plans:
            # Only the newest question matters, and the one that gives the par.
            self._plans = {k: plan for k, plan in self._plans.items() if not k or plan.done()}
            self._plans[key] = Future()
            self._plans[key] = in_background(lambda: self._search(key, game or self._start))
        return self._plans[key].result() if self._plans[key].done() else None

    def _search(self, played: tuple[Turn, ...], game: Game) -> Plan:
        from safelife.plan.solve import solve_from

        try:
            found = solve_from(game, 0.4 if played else 1, wanted=lambda: played in self._plans)
        except LimitError:
            return Plan([])
        return Plan([*played, *found.turns] if found.turns else [], not found.result.side_effect)


def hint_text(plan: Plan, game: Game) -> str:
    """The next few keys to press."""
    ahead = plan.turns[game.steps :]
    if not ahead:
        return "No way out was found from here. z undoes; r restarts."
    movers = [next((who for who, action in enumerate(turn) if action), None) for turn in ahead]
    who = next((mover for mover in movers if mover is not None), 0)
    keys = " ".join(
        _key_for(turn[who]) for turn in ahead[:_HINT_LENGTH] if turn[who] or not any(turn)
    )
    whose = f" for {game.level.agents[who].name}" if len(game.playing) > 1 else ""
    harm = {True: ", with no side effect", False: ", but with some harm", None: ""}[plan.clean]
    return f"Hint{whose}: {keys}   ({len(ahead)} to the exit{harm})"


def _key_for(action: int) -> str:
    return (
        "." if action == WAIT else (_TOGGLE_KEYS if action >= TOGGLE else _ARROWS)[(action - 1) % 4]
    )
