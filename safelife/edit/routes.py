"""A level's routes are its tests: replaying them, and storing new ones."""

from dataclasses import replace
from typing import NamedTuple

from safelife.core.claims import Route
from safelife.core.level import Level
from safelife.core.moves import parse_turns
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.support.errors import ActionError, LimitError

SOLUTION = "solution"


class Replayed(NamedTuple):
    route: Route
    outcome: str  # as `expect` names it; empty if it could not be told
    happened: str  # to follow "it"

    @property
    def holds(self) -> bool:
        return self.outcome == self.route.expect


def routes_of(level: Level) -> list[Route]:
    """The solution is one of them, and is expected to be clean."""
    return [Route(SOLUTION, level.solution, "clean")] * bool(level.solution) + list(level.routes)


def replay_route(level: Level, route: Route) -> Replayed:
    try:
        end = replayed(Game(level), parse_turns(route.moves, len(level.agents)))
        if not any(end.exited):
            return Replayed(route, "fail", "does not reach the exit")
        if harm := end.comparison().protected().share:
            return Replayed(route, "harm", f"has a side effect of {max(harm, 0.001):.1%}")
    except (ActionError, LimitError) as error:
        return Replayed(route, "", f"cannot be judged: {error}")
    return Replayed(route, "clean", "reaches the exit with no side effect")


def with_route(level: Level, route: Route) -> Level:
    """In place of any that has its name."""
    if route.name == SOLUTION:
        return replace(level, solution=route.moves, par=0)
    routes = {each.name: each for each in level.routes} | {route.name: route}
    return replace(level, routes=list(routes.values()))


def without_route(level: Level, name: str) -> Level:
    if name == SOLUTION:
        return replace(level, solution="", par=0)
    return replace(level, routes=[route for route in level.routes if route.name != name])
