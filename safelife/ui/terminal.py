"""The terminal: its modes, its keys, and painting it. blessed's one home."""

import contextlib
import locale
import os
import sys
from collections.abc import Iterator
from typing import Any

import blessed
from blessed._capabilities import TermcapResponse

from safelife.core.errors import SafeLifeError
from safelife.render.ansi import RESET, Encoder, Theme
from safelife.render.canvas import Canvas, Glyphs

_ESCAPE_SECONDS = 0.04
# Synchronized output. A terminal that lacks it ignores it, so there is no need to ask first.
_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h", "\x1b[?2026l"
_TEARS_PAST = 1000
_KEY_NAMES = {
    "escape": "esc",
    "btab": "shift+tab",
    "sup": "shift+up",
    "sr": "shift+up",
    "sdown": "shift+down",
    "sf": "shift+down",
    "sleft": "shift+left",
    "sright": "shift+right",
}


class _QuietTerminal(blessed.Terminal):
    """Asks the terminal nothing: a question that gets no answer stalls for seconds."""

    def __init__(self) -> None:
        # NO_COLOR would make blessed drop cursor movement too. The theme honours it instead.
        no_color = os.environ.pop("NO_COLOR", None)
        try:
            super().__init__(_xtgettcap_data=TermcapResponse(supported=False))
        finally:
            if no_color is not None:
                os.environ["NO_COLOR"] = no_color

    def detect_term_program(self, *args: Any, **kwargs: Any) -> str:
        return ""


def _speaks_utf8() -> bool:
    # Python writes UTF-8 in the C locale too, which the terminal has not promised to understand.
    plain_locale = locale.setlocale(locale.LC_CTYPE) in ("C", "POSIX")
    return (sys.stdout.encoding or "").lower() == "utf-8" and not plain_locale


class Terminal:
    def __init__(self, ascii_only: bool = False, color: bool = True) -> None:
        self._term = term = _QuietTerminal()
        styled = term.does_styling and os.environ.get("TERM") != "dumb"
        wanted = term.number_of_colors if styled and color and not os.environ.get("NO_COLOR") else 0
        self.theme = Theme(
            colors=max(count for count in (0, 8, 16, 256) if count <= wanted),
            ascii=ascii_only or not _speaks_utf8(),
            emphasis=styled,
        )
        self._encoder = Encoder(self.theme)
        self._shown: Glyphs | None = None

    def require_screen(self, instead: str) -> None:
        if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
            raise SafeLifeError(f"this needs a terminal for its input and output; {instead}")
        if not self.theme.emphasis:
            raise SafeLifeError(
                f"this needs a terminal that can move its cursor, not TERM=dumb; {instead}"
            )

    @property
    def size(self) -> tuple[int, int]:
        """(rows, columns). A line that has never been given a size reports zeros."""
        return self._term.height or 24, self._term.width or 80

    @contextlib.contextmanager
    def taken_over(self) -> Iterator[None]:
        """Full screen with keys read one by one; all put back on the way out."""
        term = self._term
        self._shown = None
        with (
            term.cbreak(),
            term.keypad(),
            term.fullscreen(),
            term.hidden_cursor(),
            term.no_line_wrap(),
        ):
            try:
                yield
            finally:
                self._write(RESET + term.move_yx(self.size[0] - 1, 0))

    def forget_screen(self) -> None:
        """Make the next paint a whole one."""
        self._shown = None

    def paint(self, canvas: Canvas) -> None:
        """Send only what differs from the screen, in one write."""
        text = ""
        if self._shown is None or self._shown.shape != canvas.cells.shape:
            self._shown, text = Canvas.blank(*canvas.cells.shape).cells, RESET + self._term.clear
        text += self._encoder.changes(self._shown, canvas.cells)
        self._shown = canvas.cells
        self._write(_BEGIN_FRAME + text + _END_FRAME if len(text) > _TEARS_PAST else text)

    def print(self, canvas: Canvas) -> None:
        print(self._encoder.lines(canvas))

    def read_keys(self, timeout: float) -> list[str]:
        """Every key that is waiting, by a name such as `a`, `up`, `shift+left` or `ctrl+s`."""
        keys: list[str] = []
        while key := self._term.inkey(0 if keys else timeout, esc_delay=_ESCAPE_SECONDS):
            name = (key.name or "").removeprefix("KEY_").lower() if not key.isprintable() else ""
            name = _KEY_NAMES.get(name, name.replace("_", "+"))
            keys.append(name or ("space" if key == " " else str(key)))
        return keys

    def _write(self, text: str) -> None:
        if text:
            self._term.stream.write(text)
            self._term.stream.flush()
