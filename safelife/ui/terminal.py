"""The terminal: its modes, its keys, and painting it."""

import contextlib
import locale
import math
import os
import select
import sys
import time
from collections.abc import Iterator

import blessed

from safelife.render.ansi import RESET, Encoder
from safelife.render.canvas import Canvas, Glyphs
from safelife.render.theme import TRUE_COLOR, ZOOMS, Theme
from safelife.support.errors import SafeLifeError
from safelife.ui.input_queue import InputQueue

# Synchronized output. A terminal that lacks it ignores it, so there is no need to ask first.
_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h", "\x1b[?2026l"
_TEARS_PAST = 1000
# Switched on unasked too: under tmux the answer would be no, though both work.
_PASTE_MODE, _MOUSE_MODES = "2004", "1002;1006"


def _speaks_utf8() -> bool:
    # Python writes UTF-8 in the C locale too, which the terminal has not promised to understand.
    plain_locale = locale.setlocale(locale.LC_CTYPE) in ("C", "POSIX")
    return (sys.stdout.encoding or "").lower() == "utf-8" and not plain_locale


def _open_blessed() -> blessed.Terminal:
    """For its descriptions of terminals. On Unix we read the keyboard ourselves.

    Given a stream of our own, it asks the terminal no questions, which could stall for seconds.
    That stream is always buffered: under PYTHONUNBUFFERED, a write cut short by a signal is lost.
    """
    stream = None
    if sys.platform != "win32":
        stream = os.fdopen(os.dup(1), "w", 2**16, sys.stdout.encoding, sys.stdout.errors)
    # NO_COLOR would make it drop cursor movement too. The theme honours that instead.
    no_color = os.environ.pop("NO_COLOR", None)
    try:
        return blessed.Terminal(stream=stream)
    finally:
        if no_color is not None:
            os.environ["NO_COLOR"] = no_color


@contextlib.contextmanager
def _keys_one_by_one(term: blessed.Terminal) -> Iterator[None]:
    """Without echo, and with Ctrl-S and Ctrl-V let through."""
    if sys.platform == "win32":
        with term.cbreak():
            yield
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            modes = termios.tcgetattr(sys.stdin)
            modes[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL)
            modes[tty.LFLAG] &= ~termios.IEXTEN
            modes[tty.LFLAG] |= termios.NOFLSH  # or Ctrl-Z would throw away the end of a frame
            termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


class Terminal:
    def __init__(self, ascii_only: bool = False, no_color: bool = False) -> None:
        self._term = term = _open_blessed()
        self._encoding = locale.getpreferredencoding()
        self.input = InputQueue(self._encoding)
        self._heard_at = 0.0
        styled = term.does_styling and os.environ.get("TERM") != "dumb"
        wanted = (
            term.number_of_colors if styled and not (no_color or os.environ.get("NO_COLOR")) else 0
        )
        self.theme = Theme(
            colors=max(count for count in (0, 8, 16, 256, TRUE_COLOR) if count <= wanted),
            ascii=ascii_only or not _speaks_utf8(),
            emphasis=styled,
            largest_zoom=1 if os.environ.get("SAFELIFE_SMALL") else ZOOMS[-1],
        )
        self._encoder = Encoder(self.theme)
        self._shown: Glyphs | None = None
        self._mouse = self._listening = False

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
        with _keys_one_by_one(term), term.fullscreen(), term.hidden_cursor(), term.no_line_wrap():
            try:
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

    def listen(self, timeout: float, careful: bool) -> None:
        """Wait up to this long for input, and add whatever has come to `input`."""
        self._listening, patience = True, self.input.patience(careful)
        due = math.inf if patience is None else self._heard_at + patience
        left = due - time.monotonic()
        if data := self._read(max(0.0, min(timeout, left))):
            self._heard_at = time.monotonic()
            self.input.feed(data)
        elif left <= timeout:  # not by the clock now, as a busy thread may have held us up since
            self.input.pause()

    @property
    def has_input(self) -> bool:
        return self._listening and self._is_readable(0)

    def _is_readable(self, timeout: float) -> bool:
        if sys.platform == "win32":
            return self._term.kbhit(timeout)
        return bool(select.select([sys.stdin], [], [], timeout)[0])

    def _read(self, timeout: float) -> bytes:
        if not self._is_readable(timeout):
            return b""
        if sys.platform == "win32":
            return self._term.getch().encode(self._encoding, "ignore")
        if not (data := os.read(sys.stdin.fileno(), 2**16)):
            raise EOFError
        return data

    def report_mouse(self, wanted: bool) -> None:
        """Off wherever it is of no use, so that the terminal's own text selection works there."""
        if wanted != self._mouse:
            self._mouse = wanted
            self._write("".join(f"\x1b[?{mode}{'lh'[wanted]}" for mode in _MOUSE_MODES.split(";")))

    def copy_text(self, text: str) -> None:
        self._term.clipboard_copy(text)

    def _write(self, text: str) -> None:
        if text:
            self._term.stream.write(text)
            self._term.stream.flush()
