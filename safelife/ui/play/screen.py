"""The game screen: its clock, and what it says."""

import time

from safelife.play.session import Session
from safelife.render.canvas import Canvas, Line, Span, wrap
from safelife.render.style import ACCENT, BAD, BOLD, PLAIN
from safelife.ui.app import App
from safelife.ui.play import explain
from safelife.ui.play.controls import OpenEditor, PlayControls
from safelife.ui.play.keys import play_keys
from safelife.ui.play.view import AWAY_GENERATIONS, Lens
from safelife.ui.screen import Screen

_RUNNING_STEP_SECONDS = 0.12
_LENS_NOTES = {
    Lens.INACTION: "The world as it would be had you never acted. b goes back.",
    Lens.NEXT: "What the next generation brings if you wait. f again: if you step away.",
    Lens.AWAY: f"The board {AWAY_GENERATIONS} generations after you step away. f goes back.",
}


class Play(Screen):
    takes_fast_text = True

    def __init__(
        self, app: App, session: Session, seed: int | None = None, edit: OpenEditor | None = None
    ) -> None:
        super().__init__(app)
        self.controls = PlayControls(app, session, seed, edit)
        self.keys, self._keys_for = play_keys(self, self.controls), session

    def draw(self, canvas: Canvas) -> None:
        if self._keys_for is not self.controls.session:  # its hints depend on the level
            self.keys, self._keys_for = play_keys(self, self.controls), self.controls.session
        layout = self.controls.view.draw(canvas)
        spans = [span for text in self._message() for span in (text, (" ", PLAIN))]
        layout.message.put(0, 0, spans[:-1])
        layout.hints.put(0, 0, self.keys.hints(layout.hints.width))

    def takes_keys(self) -> bool:
        return self.app.kernels.ready

    def handle(self, key: str) -> None:
        controls, view = self.controls, self.controls.view
        controls.start_if_ready()
        was_running, controls.running_since, controls.awaited = controls.running_since, None, None
        if key == "esc" and (view.lens != Lens.NOW or view.whole_board):
            view.lens, view.whole_board = Lens.NOW, False
            controls.say("")
        elif was_running and key in ("space", "esc"):
            controls.say("Paused.")
        else:
            super().handle(key)

    def tick(self) -> bool:
        controls, now = self.controls, time.monotonic()
        changed = controls.start_if_ready()
        if controls.awaited and self.app.screens[-1] is self:
            controls.awaited()
            changed |= controls.awaited is None
        if controls.running_since and now - controls.running_since >= _RUNNING_STEP_SECONDS:
            controls.run_time()
            changed = True
        controls.session.keep_up()
        if notice := self.app.progress.take_notice():
            controls.say(notice, BAD)
        meter = controls.session.meter
        return self.differs(meter.updates, meter.lagging) or changed or bool(notice)

    def is_busy(self) -> bool:
        session, meter = self.controls.session, self.controls.session.meter
        waiting = meter.busy or not meter.current or (meter.updates,) != self._shown[:1]
        return session.started and (waiting or bool(self.controls.running_since))

    def closed(self) -> None:
        self.controls.session.close()

    def help_notes(self, width: int) -> list[Line]:
        lines: list[Line] = [
            "",
            [("On this board", BOLD)],
            *(e.line() for e in self.controls.view.legend()),
        ]
        lines += ["", [("How to play", BOLD)]]
        for paragraph in filter(None, (self.controls.session.level.lesson, *explain.HOW_TO_PLAY)):
            lines += [*wrap(paragraph, width), ""]
        return lines[:-1]

    def _message(self) -> list[Span]:
        if self.problem:
            return [(self.problem, BAD)]
        if self.app.kernels.compiling:
            return [("Compiling the rules, on this first launch only: about 10 seconds.", ACCENT)]
        spans = list(self.controls.said)
        reading, history = self.controls.session.meter.current, self.controls.session.history()
        if self.controls.just_moved and reading and len(history) > 1:
            spans = explain.damage(history[-2], history[-1], reading.marks) + spans
        if self.controls.running_since:
            spans.insert(0, ("Time is running; any key stops it.", ACCENT))
        return spans or [(_LENS_NOTES.get(self.controls.view.lens, ""), PLAIN)]
