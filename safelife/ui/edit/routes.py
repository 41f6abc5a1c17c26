"""Dialogs for a level's routes: storing what was played, and looking after those it has."""

from collections.abc import Callable
from functools import partial

from safelife.core.claims import OUTCOMES, Route
from safelife.core.level import Level
from safelife.core.moves import format_turns, parse_turns
from safelife.edit.document import Document
from safelife.edit.routes import SOLUTION, replay_route, routes_of, with_route, without_route
from safelife.files.recordings import Recording
from safelife.game.timeline import Timeline, Turn
from safelife.support.errors import SafeLifeError
from safelife.support.text import counted
from safelife.ui.app import App
from safelife.ui.dialogs import Item, Picker, Prompt, Question, Reply

_MEANINGS = {"clean": "leaves with no harm", "harm": "leaves with harm", "fail": "does not leave"}


class Routes:
    def __init__(
        self,
        app: App,
        document: Document,
        say: Callable[[str], None],
        watch: Callable[[Timeline], None],
    ) -> None:
        self.app, self._document, self._say, self._watch = app, document, say, watch

    @property
    def _level(self) -> Level:
        return self._document.level

    def keep(self, turns: list[Turn], then: Callable[[], None] = lambda: None) -> None:
        """Offers to store a test play. `then` follows if it is stored."""
        if not turns:
            raise SafeLifeError("there is nothing to keep yet: play the level first")
        played = replay_route(self._level, Route("", format_turns(turns), "clean"))

        def store(name: str, expect: str) -> None:
            self._store(Route(name, played.route.moves, expect))
            then()

        def ask_name(expect: str) -> None:
            help = "What this way tries, such as 'shortcut'. A route of that name is replaced."
            self.app.push(Prompt(self.app, "Route", help, "", lambda name: store(name, expect)))

        outcomes = sorted(OUTCOMES, key=lambda outcome: outcome != played.outcome)
        items = [Item(f"A route marked {o}", partial(ask_name, o), _MEANINGS[o]) for o in outcomes]
        if played.outcome != "fail":
            note = "replaces the one stored" if self._level.solution else "it sets par"
            items.insert(
                played.outcome != "clean",
                Item("The solution", partial(store, SOLUTION, "clean"), note),
            )
        self.app.push(Picker(self.app, f"Keep {counted(len(turns), 'step')} as", lambda: items))

    def open(self) -> None:
        items = []
        for route in routes_of(self._level):
            found = replay_route(self._level, route)
            note = route.expect if found.holds else f"marked {route.expect}, but {found.happened}"
            label = f"{'✓' if found.holds else '!'} {route.name}"
            items.append(Item(label, partial(self._open_route, route), note))
        if self._level.record:
            items.append(Item("  the planner's record", partial(self._show, self._level.record)))
        if not items:
            raise SafeLifeError("there are no routes yet: test the level with Enter, then press k")
        self.app.push(Picker(self.app, "Routes", lambda: items))

    def _open_route(self, route: Route) -> None:
        def delete() -> None:
            self._document.edit(without_route(self._level, route.name))
            self._say(f"Deleted '{route.name}'. z brings it back.")

        answers: list[Reply] = [
            ("v", "watch", partial(self._show, route.moves)),
            ("x", "delete", delete),
        ]
        for outcome in () if route.name == SOLUTION else OUTCOMES:
            answers.append(
                (outcome[0], outcome, partial(self._store, route._replace(expect=outcome)))
            )
        self.app.push(Question(self.app, route.name, route.moves[:400], *answers))

    def _show(self, moves: str) -> None:
        turns = parse_turns(moves, len(self._level.agents))
        self._watch(Recording(self._level, 0, turns).timeline())

    def _store(self, route: Route) -> None:
        self._document.edit(with_route(self._level, route))
        found = replay_route(self._level, route)
        what = "the solution" if route.name == SOLUTION else f"'{route.name}' as {route.expect}"
        self._say(f"Kept {what}{'. It' if found.holds else ', but it'} {found.happened}.")
