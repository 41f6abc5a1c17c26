"""The nine steps that may come next, played, explained and drawn while the player thinks."""

from typing import NamedTuple

from safelife.core.moves import ACTION_COUNT
from safelife.game.game import Game
from safelife.game.timeline import acted
from safelife.render.canvas import Span
from safelife.ui.play import explain
from safelife.ui.play.view import PlayView

# On a larger board, a key might have to wait for a step that is not the one it asks for.
_MOST_CELLS = 128 * 128


class Step(NamedTuple):
    game: Game
    explanation: list[Span]


class NextSteps:
    def __init__(self, view: PlayView) -> None:
        self._view, self._live = view, view.live
        self._start: tuple[Game, int] | None = None
        self._steps: list[Step] = []

    @property
    def pending(self) -> bool:
        game = self._live.game
        wanted = any(game.playing) and game.board.size <= _MOST_CELLS
        drawn = all(self._view.window.camera.view)
        return wanted and drawn and len(self._known()) < ACTION_COUNT

    def prepare_one(self) -> None:
        step = self.after(len(self._known()))
        self._view.prepare(step.game)
        self._steps.append(step)

    def after(self, action: int) -> Step:
        if action < len(self._known()):
            return self._steps[action]
        before, who = self._live.game, self._live.who
        game = acted(before, who, action)
        return Step(game, explain.last_step(before, game, who, action))

    def _known(self) -> list[Step]:
        if self._start != (start := (self._live.game, self._live.who)):
            self._start, self._steps = start, []
        return self._steps
