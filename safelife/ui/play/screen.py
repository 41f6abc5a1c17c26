"""The game screen: its clock, and what it says."""

import time
from collections.abc import Callable
from typing import Any

from safelife.render.canvas import Canvas, Line, Span, wrap
from safelife.render.style import ACCENT, BAD, BOLD, PLAIN
from safelife.render.wording import otherwise
from safelife.ui.events import Mouse
from safelife.ui.keys import KeyTable
from safelife.ui.play import explain
from safelife.ui.play.controls import PlayControls
from safelife.ui.play.keys import play_keys
from safelife.ui.screen import Screen

MakeKeys = Callable[[Screen, Any], KeyTable]

_RUNNING_STEP_SECONDS = 0.12


class Play(Screen):
    takes_fast_text = True

    def __init__(self, controls: PlayControls, make_keys: MakeKeys = play_keys) -> None:
        super().__init__(controls.app)
        self.controls, self._make_keys = controls, make_keys
        self.keys, self._keys_for = make_keys(self, controls), controls.session

    def _follow_level(self) -> None:
        """The keys and their hints belong to one level and its view."""
        if self._keys_for is not self.controls.session:
            self.keys, self._keys_for = self._make_keys(self, self.controls), self.controls.session

    def draw(self, canvas: Canvas) -> None:
        self._follow_level()
        layout = self.controls.view.draw(canvas)
        spans = [span for text in self._message() for span in (text, (" ", PLAIN))]
        if len(spans) == 2 and len(spans[0][0]) > layout.hints.width and layout.message.height > 1:
            layout.message.clear()  # a long hint takes the lesson's place
            layout.message.put_lines(0, wrap(spans[0][0], layout.hints.width), spans[0][1])
        elif spans:
            layout.message.put(0, 0, spans[:-1])
        self.draw_hints(layout.hints)

    def takes_keys(self) -> bool:
        return self.app.kernels.ready

    def handle(self, key: str) -> None:
        controls, view = self.controls, self.controls.view
        if isinstance(key, Mouse) and key != "click":
            return
        self._follow_level()
        controls.start_if_ready()
        was_running, controls.running_since, controls.awaited = controls.running_since, None, None
        view.ripple, view.trail = None, []
        if key in ("esc", "q") and (view.comparing or view.whole_board or view.panel.exact):
            view.comparing = view.whole_board = view.panel.exact = False
            controls.say("")
        elif was_running and key in ("space", "esc"):
            controls.say("Paused.")
        else:
            if key.lower() in ("b", "m", "x"):  # whose notes would be hidden
                controls.say("")
            super().handle(key)

    def clicked(self, mouse: Mouse) -> None:
        if target := self.controls.view.window.cell_at(mouse.row, mouse.column):
            self.controls.walk_to(target)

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
        frame = controls.view.animation_frame()
        changed |= self.differs(meter.updates, meter.lagging, frame) or bool(notice)
        if meter.current and not changed and self.app.screens[-1] is self:
            while controls.next_steps.pending and not self.app.terminal.has_input:
                controls.next_steps.prepare_one()
        return changed

    def is_busy(self) -> bool:
        session, meter = self.controls.session, self.controls.session.meter
        waiting = meter.busy or not meter.current or (meter.updates,) != self._shown[:1]
        moving = self.controls.running_since or self.controls.awaited or self._shown[2:] != (None,)
        preparing = self.controls.next_steps.pending and self.app.screens[-1] is self
        return session.started and bool(waiting or moving or preparing)

    def closed(self) -> None:
        self.controls.session.close()

    def help_notes(self, width: int) -> list[Line]:
        view, session = self.controls.view, self.controls.session
        lines: list[Line] = [
            "",
            [("On this board", BOLD)],
            *(entry.line(view.theme) for entry in view.panel.legend()),
        ]
        lines += ["", [("How to play", BOLD)]]
        for paragraph in explain.how_to_play(session.level, session.has_protected):
            lines += [*wrap(paragraph, width), ""]
        return lines[:-1]

    def _message(self) -> list[Span]:
        if self.problem:
            return [(self.problem[0].upper() + self.problem[1:], BAD)]
        if self.app.kernels.compiling:
            return [("Compiling the rules, on this first launch only: about 10 seconds.", ACCENT)]
        spans = list(self.controls.said)
        reading, history = self.controls.session.meter.current, self.controls.session.history()
        if self.controls.just_moved and reading and len(history) > 1:
            spans = (
                explain.damage(self.controls.session.level, history[-2], history[-1], reading.harm)
                + spans
            )
        if self.controls.running_since:
            spans.insert(0, ("Time is running; any key stops it.", ACCENT))
        view = self.controls.view
        notes = {
            f"The world as it would be {otherwise(view.live.level)}. b goes back.": view.comparing,
            "The whole board. You can still play; m goes back.": view.whole_board,
            "The marks are hidden. x shows them.": not view.marking,
        }
        return spans or [(note, PLAIN) for note, holds in notes.items() if holds][:1]
