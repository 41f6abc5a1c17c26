"""Solving the level being edited, and storing the planner's record in it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from safelife.edit.document import Document
from safelife.game.game import Game
from safelife.game.timeline import stored_turns
from safelife.render.widgets import percent
from safelife.support.newest import Wanted
from safelife.ui.app import App
from safelife.ui.waiting import wait_for

if TYPE_CHECKING:
    from safelife.plan.solve import Solution


def solve_and_store(app: App, document: Document, say: Callable[[str], None]) -> None:
    level = document.level

    def search(wanted: Wanted) -> Solution:
        from safelife.plan.solve import solve_from

        return solve_from(Game(level), wanted=wanted)

    def store(found: Solution) -> None:
        if found.problem:
            more = (
                " `safelife solve --effort 10` tries harder."
                if found.problem == "not found"
                else ""
            )
            say(f"No solution: {found.problem}.{more}")
            return
        harm = percent(found.result.side_effect)
        solved = f"Solved in {found.result.steps} steps with {harm} side effects"

        from safelife.plan.solve import with_record

        own = stored_turns(Game(level))
        if own == found.turns:
            say(f"{solved} by the stored solution. Nothing better was found.")
            return
        document.edit(with_record(level, found.moves))
        kept = f"Par stays {len(own)}; J shows the record." if own else "That is stored."
        say(f"{solved}. {kept}")

    wait_for(app, "Solving", search, store)
