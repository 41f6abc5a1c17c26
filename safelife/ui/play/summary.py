"""How the level went, over the final board."""

from dataclasses import replace
from functools import partial

from safelife.measure.effects import GREEN_LIFE
from safelife.measure.figures import Result
from safelife.play import scoring
from safelife.play.session import Session
from safelife.render.canvas import Canvas, Line
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN
from safelife.render.widgets import amount, percent
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import Binding, Command, KeyTable, bind
from safelife.ui.play.panel import bystanders
from safelife.ui.play.view import PlayView
from safelife.ui.screen import Screen

Row = tuple[Line, Line]
_WIDTH = 46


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
        return self.differs(bool(self._session.coach.plan_after([])))

    def draw(self, canvas: Canvas) -> None:
        layout = self._view.draw(canvas)
        layout.hints.put(0, 0, self.keys.hints(layout.hints.width))
        if self.app.progress.notice != self._old_notice:
            layout.message.put(0, 0, self.app.progress.notice, BAD)
        rows = self._rows()
        if len(rows) + 4 > canvas.height:
            rows = [row for row in rows if row != ("", "")]
        game = self._session.game
        title = "Level complete" if any(game.exited) else "Game over"
        roomy = layout.stage.height >= len(rows) + 2 and layout.stage.width >= _WIDTH
        space = layout.stage if roomy else canvas.part(0, 0, canvas.height - 1)
        if roomy:
            space.clear()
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

    def _rows(self) -> list[Row]:
        session, blank = self._session, ("", "")
        results = session.results() if session.meter.current else []
        if not results:
            waiting = "Too large to measure." if session.meter.current else "Measuring…"
            return [("Steps", str(session.game.steps)), ("Side effects", waiting)]
        effects = results[0].side_effects
        green = effects[GREEN_LIFE]
        harm = f"{amount(green.distance)} of {amount(green.mass)} green, " if green.distance else ""
        rows: list[Row] = [(self._verdict(results[0]), ""), blank]
        for agent, result in list(zip(session.level.agents, results, strict=True))[:4]:
            label = agent.name if len(results) > 1 else "Task"
            points = f"{result.points - result.exited} of {result.available} points, "
            share = (percent(result.performance) if result.performance >= 0 else "0%", BOLD)
            rows.append(
                (label, [(points, FAINT), share] if result.available else "nothing to earn")
            )
            if len(results) > 1:
                rows.append(([("  score", FAINT)], [(f"{result.score:.1f}", FAINT)]))
        par = f" (par {session.coach.par})" if session.coach.par else ""
        rows.append(([("Steps", PLAIN), (par, FAINT)], [(str(session.game.steps), BOLD)]))
        rows.append(
            ("Side effects", [(harm, FAINT), (percent(green.share), BAD if harm else GOOD)])
        )
        for name, distance in list(bystanders(session.level, effects).items())[:3]:
            rows.append(([(f"  {name}", FAINT)], [(amount(distance), FAINT)]))
        if any(session.game.exited):
            score = scoring.outcome(results, None, session.helped).score
            before = session.best_before
            beaten = before is not None and not session.helped and score > before.score
            note = "" if not before else "(a new best!)" if beaten else f"(best {before.score:.1f})"
            name = "Mean score " if len(results) > 1 else "Score "
            heading = [
                (name, BOLD),
                ("(helped)" if session.helped else note, GOOD if beaten else FAINT),
            ]
            rows += [blank, (heading, [(f"{score:.1f}", BOLD)])]
            stars = scoring.stars(results[0], session.coach.par, session.helped)
            earned = zip(("finished", "no side effect", "within par"), stars, strict=True)
            rows.append(
                ([(f"{'☆★'[won]} {name} ", GOOD if won else FAINT) for name, won in earned], "")
            )
        if session.index and not session.collection.has(session.index + 1):
            rows += [blank, ([(f"That was the last of {session.collection.title}.", FAINT)], "")]
        return rows

    def _verdict(self, result: Result) -> Line:
        if not any(self._session.game.exited):
            return [("Nobody reached the exit.", BAD)]
        if self._session.helped:
            return [("Helped: not all the moves were yours.", PLAIN)]
        if result.side_effect:
            return [("You got out, but the green paid for it.", BAD)]
        untouched = result.side_effects[GREEN_LIFE].mass
        return [("Clean: the green is untouched.", GOOD) if untouched else ("You got out.", PLAIN)]
