"""Solving the level being edited, and storing the answer in it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING

from safelife.core.game import Game
from safelife.core.workers import in_background
from safelife.edit.document import Document
from safelife.render.widgets import percent
from safelife.ui.app import App
from safelife.ui.waiting import Waiting

if TYPE_CHECKING:
    from safelife.plan.solve import Solution


def solve_and_store(app: App, document: Document, say: Callable[[str], None]) -> None:
    level = document.level

    def search() -> "Solution":
        from safelife.plan.solve import solve_from

        return solve_from(Game(level), wanted=lambda: waiting in app.screens)

    def store() -> None:
        found = futures[0].result()
        if found.problem:
            more = " `safelife solve --effort 10` tries harder." * (found.problem == "not found")
            say(f"No solution: {found.problem}.{more}")
            return
        document.edit(replace(level, solution=found.moves))
        harm = percent(found.result.side_effect)
        say(f"Solved in {found.result.steps} steps with {harm} side effects, and stored.")

    futures: list[Future[Solution]] = []
    waiting = Waiting(app, "Solving", lambda: futures[0].done(), store)
    app.push(waiting)
    futures.append(in_background(search))
