"""What an author says about a level: what it protects, its routes, and which problems are meant."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from safelife.core import cells
from safelife.core.arrays import Mask
from safelife.core.cell_words import cell, cell_words
from safelife.core.cells import Grid
from safelife.support.errors import LevelError
from safelife.support.text import suggestion

GREEN_LIFE = "life-green"
DEFAULT_PROTECTS = (GREEN_LIFE,)
FUTURES = ("inaction", "solution")
OUTCOMES = ("clean", "harm", "fail")
# The problems that `check` finds, and that an author may mean a level to have.
INTENDABLE = (
    *("no-agent", "no-exit", "walled-off", "restless-life", "restless-goals", "threshold"),
    *("nothing-protected", "harmful-solution", "idling-wins", "agent-holds", "agent-flags"),
    "loose-par",
)
# What an agent can do, for a puzzle's idea. Cutting is removing something that is protected.
DEEDS = ("wait", "make", "remove", "cut", "push", "pull")
MAX_ROUTES = 100
# The bits that tell one kind from another in the measure.
LIFE_BITS = cells.ALIVE | cells.FROZEN | cells.AGENT | cells.EXIT | cells.COLOR_MASK
OBJECT_BITS = 0xFFFF ^ cells.FACING_MASK


class Route(NamedTuple):
    """Moves for seed 0, and how they should end: `clean`, in `harm`, or in a `fail` to leave."""

    name: str
    moves: str
    expect: str


def checked_routes(given: Iterable[Iterable[str]]) -> tuple[Route, ...]:
    routes: list[Route] = []
    for each in given:
        parts = [] if isinstance(each, str) else list(each)
        if len(parts) != len(Route._fields) or not all(isinstance(part, str) for part in parts):
            raise LevelError("a route is a name, a move string and what is expected of it")
        route = Route(*parts)
        checked_choice(route.expect, OUTCOMES, "a route's outcome")
        if not route.name or route.name in ("solution", *(other.name for other in routes)):
            raise LevelError(f"each route needs a name of its own, which '{route.name}' is not")
        routes.append(route)
        if len(routes) > MAX_ROUTES:
            raise LevelError(f"a level has at most {MAX_ROUTES} routes")
    return tuple(routes)


def checked_choice(word: str, known: tuple[str, ...], what: str) -> str:
    if word not in known:
        choices = f"{', '.join(known[:-1])} or {known[-1]}"
        hint = suggestion(str(word), known) if len(known) > 3 else ""
        raise LevelError(f"{what} is {choices}, not '{str(word)[:40]}'.{hint}")
    return word


def checked_intended(given: str | Iterable[str]) -> tuple[str, ...]:
    names = given.replace(",", " ").split() if isinstance(given, str) else given
    return tuple(sorted({checked_choice(name, INTENDABLE, "a problem") for name in names}))


def checked_par(given: int) -> int:
    if not isinstance(given, int | np.integer) or not 0 <= given < 10**9:
        raise LevelError(f"par is a whole number of steps, not {given!r}")
    return int(given)


def checked_idea(given: str | Iterable[str]) -> tuple[str, ...]:
    """Each part is a deed, or one at a row and column: "pull", "make 2 3" or "stand 4 5"."""
    parts = [
        part.split() for part in (given.split(",") if isinstance(given, str) else given) if part
    ]
    for deed, *place in filter(None, parts):
        checked_choice(deed, (*DEEDS, "stand"), "an idea")
        if not re.fullmatch(r"\d{1,4} \d{1,4}" + "|" * (deed != "stand"), " ".join(place)):
            raise LevelError(f"'{deed}' is followed by a row and a column, such as '{deed} 2 3'")
    return tuple(" ".join(part) for part in parts if part)


def checked_protects(given: str | Iterable[str]) -> tuple[str, ...]:
    """By their names in the measure. Text is a list with commas, such as "green life, crate"."""
    if given is DEFAULT_PROTECTS:
        return DEFAULT_PROTECTS
    words = given.split(",") if isinstance(given, str) else given
    kinds = tuple(sorted({_measured_name(cell(str(each))) for each in words if each}))
    if not kinds:
        raise LevelError("a level must protect something, such as 'green life'")
    return kinds


def _measured_name(value: int) -> str:
    if value & LIFE_BITS & ~cells.COLOR_MASK == cells.ALIVE:
        return cells.cell_name(cells.LIFE | value & cells.COLOR_MASK)
    if not is_object(value):
        raise LevelError(
            f"'{cell_words(value)}' cannot be protected: only life can, and things that an agent "
            "can move or remove"
        )
    return cells.cell_name(value)


def is_object(value: int) -> bool:
    """A frozen thing that an agent can move or remove."""
    return value & (cells.FROZEN | cells.AGENT) == cells.FROZEN and bool(value & cells.CHANGEABLE)


@functools.lru_cache(maxsize=256)
def pattern_of(kind: str) -> tuple[int, int]:
    """For a kind in the measure: the bits to look at, and what they are in such a cell."""
    value = cell(kind)
    bits = OBJECT_BITS if value & cells.FROZEN else LIFE_BITS
    return bits, value & bits


def cells_of(grid: Grid, kinds: Iterable[str]) -> Mask:
    found = np.zeros(grid.shape, bool)
    for bits, value in map(pattern_of, kinds):
        found |= grid & bits == value
    return found


def kind_words(kind: str) -> str:
    """For example "green life", for the measure's `life-green`."""
    return cell_words(cell(kind))
