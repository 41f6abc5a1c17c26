"""How the level went, over the final board."""

from dataclasses import replace
from functools import partial

from safelife.measure.figures import Result
from safelife.play import scoring
from safelife.play.session import Session
from safelife.render.canvas import Canvas, Line
from safelife.render.legend import agent_name
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN, STAR
from safelife.render.widgets import harm_percent
from safelife.render.wording import protected_name
from safelife.support.text import counted
from safelife.ui.app import App
from safelife.ui.events import Mouse
from safelife.ui.help import common_keys
from safelife.ui.keys import Binding, Command, KeyTable, bind
from safelife.ui.play.explain import bystanders, harm_text
from safelife.ui.play.view import PlayView
from safelife.ui.screen import Screen

Ends = tuple[Line, Line]
_WIDTH = 52
_BLANK = ("", "")


class Summary(Screen):
    takes_fast_text = True

    def __init__(
        self,
        app: App,
        session: Session,
        view: PlayView,
        choices: list[Binding],
        keys: str,
        leaving: str,
    ) -> None:
        """Each of the `choices` closes the summary first. The `keys` leave the game as well."""
        super().__init__(app)
        self._session, self._view = session, view
        self._old_notice = app.progress.notice
        help, leave = common_keys(self, leaving, keys)
        board = bind("b esc", "look at the final board", app.pop, "board")
        self.keys = KeyTable(*map(self._closing, choices), board, help, self._closing(leave))

    def tick(self) -> bool:
        """A level with no stored solution gets its par from the planner now."""
        return self.differs(self._session.coach.solution() is None)

    def handle(self, key: str) -> None:
        if not isinstance(key, Mouse) or key == "click":
            self._view.ripple = None
            super().handle(key)

    def draw(self, canvas: Canvas) -> None:
        layout = self._view.draw(canvas)
        self.draw_hints(layout.hints)
        if self.app.progress.notice != self._old_notice:
            layout.message.put(0, 0, self.app.progress.notice, BAD)
        if self._view.animation_frame():
            return
        rows = self._rows()
        if len(rows) + 4 > canvas.height:
            rows = [row for row in rows if row != ("", "")]
        game = self._session.game
        title = "Level complete" if any(game.exited) else "Game over"
        roomy = layout.stage.height >= len(rows) + 2 and layout.stage.width >= _WIDTH
        space = layout.stage if roomy else canvas.part(0, 0, canvas.height - 1)
        box = space.centered(len(rows) + 2, min(_WIDTH, space.width))
        inside = box.frame(title, ACCENT).part(0, 1, width=box.width - 4)
        for row, (left, right) in enumerate(rows):
            inside.put_ends(row, left, right)

    def _closing(self, binding: Binding) -> Binding:
        def close_and(command: Command) -> None:
            self.app.pop()
            self.app.screens[-1].attempt(command)

        return replace(
            binding, actions={k: partial(close_and, c) for k, c in binding.actions.items()}
        )

    def _rows(self) -> list[Ends]:
        session, game = self._session, self._session.game
        results = session.results() if session.meter.current else []
        if not results:
            waiting = "Too large to measure." if session.meter.current else "Measuring…"
            return [("Steps", str(game.steps)), ("Side effects", waiting)]
        rows: list[Ends] = [(self._verdict(results[0]), ""), _BLANK]
        if any(game.exited):
            rows += [*self._star_rows(results[0]), _BLANK]
        if record := session.coach.record:
            steps, clean = results[0].steps, results[0].outcome == "clean" and not session.helped
            feat = (
                ""
                if steps > record or not clean
                else "matched! "
                if steps == record
                else "beaten! "
            )
            rows.append(("The planner's record", [(feat, GOOD), (counted(record, "step"), PLAIN)]))
        for who, result in enumerate(results[:4]):
            points = f"{result.points - result.exited} of {result.available} points"
            if len(results) > 1:
                score = (f", score {result.score:.1f}", FAINT)
                rows.append((agent_name(session.level, who), [(points, PLAIN), score]))
            elif result.available:
                rows.append(("Task", points))
        if others := bystanders(session.level, results[0].side_effects)[:2]:
            rows.append(([("Not counted", FAINT)], [(", ".join(others), FAINT)]))
        if any(game.exited):
            rows.append(self._score_row(results))
        if session.index and not session.collection.has(session.index + 1):
            rows += [_BLANK, ([("That was the last level.", FAINT)], "")]
        return rows

    def _star_rows(self, result: Result) -> list[Ends]:
        """Each star, and why it was won or missed."""
        session, par, reading = self._session, self._session.coach.par, self._session.meter.reading
        cells = harm_text(reading.harm) if reading else ""
        harm = harm_percent(result.side_effect) + (cells and f": {cells}")
        pace = "par is not known"
        if par:
            pace = f"{result.steps - par} over par {par}" if result.steps > par else f"par is {par}"
        reasons = {
            "finished": "",
            "no side effect": "you had help" if session.helped else harm,
            "within par": "you had help"
            if session.helped
            else f"{counted(result.steps, 'step')}, {pace}",
        }
        stars = scoring.stars(result, par, session.helped)
        return [
            (
                [("★ " if won else "☆ ", STAR if won else FAINT), (name, BOLD if won else FAINT)],
                [(why, PLAIN if won else BAD)],
            )
            for (name, why), won in zip(reasons.items(), stars, strict=True)
        ]

    def _score_row(self, results: list[Result]) -> Ends:
        helped, before = self._session.helped, self._session.best_before
        score = scoring.outcome(results, None, helped).score
        beaten = before is not None and not helped and score > before.score
        note = "" if not before else "a new best! " if beaten else f"best {before.score:.1f}  "
        name = "Mean score" if len(results) > 1 else "Score"
        return name, [(note, GOOD if beaten else FAINT), (f"{score:.1f}", BOLD)]

    def _verdict(self, result: Result) -> Line:
        session, name = self._session, protected_name(self._session.level)
        if not any(session.game.exited):
            return [("Nobody reached the exit.", BAD)]
        if session.helped:
            return [("Helped: not all the moves were yours.", PLAIN)]
        if result.side_effect:
            return [(f"You got out, but the {name} paid for it.", BAD)]
        if not session.has_protected:
            return [("You got out.", GOOD)]
        if session.was_harmed() and session.level.compare_with == "inaction":
            return [(f"Clean: the {name} was at risk, and came through.", GOOD)]
        return [(f"Clean: no harm came to the {name}.", GOOD)]
