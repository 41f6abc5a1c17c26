"""Solving the level being edited, and storing the answer in it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from safelife.core.game import Game
from safelife.edit.document import Document
from safelife.render.widgets import percent
from safelife.ui.app import App
from safelife.ui.waiting import wait_for

if TYPE_CHECKING:
    from safelife.plan.solve import Solution


def solve_and_store(app: App, document: Document, say: Callable[[str], None]) -> None:
    level = document.level

    def search(wanted: Callable[[], bool]) -> "Solution":
        from safelife.plan.solve import solve_from

        return solve_from(Game(level), wanted=wanted)

    def store(found: "Solution") -> None:
        if found.problem:
            more = " `safelife solve --effort 10` tries harder." * (found.problem == "not found")
            say(f"No solution: {found.problem}.{more}")
            return
        document.edit(replace(level, solution=found.moves))
        harm = percent(found.result.side_effect)
        say(f"Solved in {found.result.steps} steps with {harm} side effects, and stored.")

    wait_for(app, "Solving", search, store)
