"""The terminal: its modes, its keys, and painting it."""

import contextlib
import functools
import locale
import os
import sys
from collections.abc import Iterator
from typing import IO

from safelife.core.errors import SafeLifeError
from safelife.render.ansi import RESET, Encoder, Theme
from safelife.render.canvas import Canvas, Glyphs
from safelife.ui.keyboard import Keyboard

# Synchronized output. A terminal that lacks it ignores it, so there is no need to ask first.
_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h", "\x1b[?2026l"
_TEARS_PAST = 1000
# Switched on unasked too: under tmux the answer would be no, though both work.
_PASTE_MODE, _MOUSE_MODES = "2004", "1002;1006"


def _speaks_utf8() -> bool:
    # Python writes UTF-8 in the C locale too, which the terminal has not promised to understand.
    plain_locale = locale.setlocale(locale.LC_CTYPE) in ("C", "POSIX")
    return (sys.stdout.encoding or "").lower() == "utf-8" and not plain_locale


def _free_control_keys() -> None:
    """Let Ctrl-S and Ctrl-V through, until blessed puts the saved modes back."""
    if sys.platform != "win32":
        import termios

        modes = termios.tcgetattr(sys.stdin)
        modes[0] &= ~termios.IXON
        modes[3] &= ~termios.IEXTEN
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)


class Terminal:
    def __init__(self, ascii_only: bool = False, color: bool = True) -> None:
        self._term = term = Keyboard()
        styled = term.does_styling and os.environ.get("TERM") != "dumb"
        wanted = term.number_of_colors if styled and color and not os.environ.get("NO_COLOR") else 0
        self.theme = Theme(
            colors=max(count for count in (0, 8, 16, 256) if count <= wanted),
            ascii=ascii_only or not _speaks_utf8(),
            emphasis=styled,
        )
        self._encoder = Encoder(self.theme)
        self._shown: Glyphs | None = None
        self._mouse = False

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
        columns, rows = os.get_terminal_size(self._term.stream.fileno())
        return rows or 24, columns or 80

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
                _free_control_keys()
                self._write(f"\x1b[?{_PASTE_MODE}h")
                yield
            finally:
                self.report_mouse(False)
                self._write(f"\x1b[?{_PASTE_MODE}l{RESET}{term.move_yx(self.size[0] - 1, 0)}")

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
        return self._term.read_keys(timeout)

    def report_mouse(self, wanted: bool) -> None:
        """Off wherever it is of no use, so that the terminal's own text selection works there."""
        if wanted != self._mouse:
            self._mouse = wanted
            self._write("".join(f"\x1b[?{mode}{'lh'[wanted]}" for mode in _MOUSE_MODES.split(";")))

    def copy_text(self, text: str) -> None:
        self._term.clipboard_copy(text)

    def _write(self, text: str) -> None:
        if text:
            self._output.write(text)
            self._output.flush()

    @functools.cached_property
    def _output(self) -> IO[str]:
        """Always buffered: under PYTHONUNBUFFERED, a write that a signal cuts short is lost."""
        stream = sys.stdout
        return open(stream.fileno(), "w", 2**16, stream.encoding, stream.errors, closefd=False)
