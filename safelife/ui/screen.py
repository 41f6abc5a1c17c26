"""What every screen has."""

from functools import partial
from typing import TYPE_CHECKING

from safelife.render.canvas import Canvas, Line
from safelife.support.errors import FAULTS, describe_error
from safelife.ui.events import Mouse, Paste
from safelife.ui.keys import Command, KeyTable

if TYPE_CHECKING:
    from safelife.ui.app import App


class Screen:
    keys = KeyTable()
    uses_mouse = True
    # Whether text that comes faster than anyone types is still taken as keys, and not as a paste.
    takes_fast_text = False

    def __init__(self, app: App) -> None:
        self.app = app
        self.problem = ""  # why the last key was refused, for the screen to show
        self._hints: Canvas | None = None
        self._shown: tuple[object, ...] = ()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def draw_hints(self, line: Canvas) -> None:
        """They can be clicked."""
        self._hints = line
        line.put(0, 0, self.keys.hints(line.width))

    def clicked(self, mouse: Mouse) -> None:
        """The left button, anywhere but on the hints."""

    def takes_keys(self) -> bool:
        """While this is false, keys are kept for later."""
        return True

    def is_slow(self) -> bool:
        """Whether keys have been kept for so long that a key to leave should overtake them."""
        return False

    def handle(self, key: str) -> None:
        """With Caps Lock on, a capital that means nothing here does what its letter does."""
        self.problem = ""
        if command := self.keys.actions.get(key) or self.keys.actions.get(key.lower()):
            self.attempt(command)
        elif isinstance(key, Mouse) and key == "click":
            if self._hints and (at := self._hints.locate(key.row, key.column)):
                self.attempt(self.keys.hinted_at(at[1], self._hints.width) or (lambda: None))
            else:
                self.attempt(partial(self.clicked, key))
        elif isinstance(key, Paste):
            self.app.notice = "Pasted text is not taken as keys here."
        elif key.isalpha() and not key.isascii():
            self.app.notice = f"'{key}' is not a key here. Switch to a Latin keyboard layout."

    def attempt(self, command: Command) -> bool:
        try:
            command()
        except FAULTS as error:
            self.problem = describe_error(error)
            return False
        return True

    def interrupted(self) -> bool:
        """Ctrl-C. Returns whether the screen dealt with it; if not, the program ends."""
        return False

    def tick(self) -> bool:
        """Called once keys have been painted, and while idle. Returns whether to draw again."""
        return False

    def differs(self, *state: object) -> bool:
        """For `tick`: whether this is not what it gave the last time."""
        before, self._shown = self._shown, state
        return before != state

    def is_busy(self) -> bool:
        """Whether something is about to change without a key, so that ticks should come fast."""
        return False

    def uncovered(self) -> None:
        """The screen on top of this one has closed."""

    def closed(self) -> None:
        """The screen is leaving, by a key, a signal or a crash: the last chance to save."""

    def help_notes(self, width: int) -> list[Line]:
        """What the help screen says below the keys."""
        return []
