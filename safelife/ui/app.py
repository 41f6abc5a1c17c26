"""The loop that feeds keys to a stack of screens and paints the top one."""

import contextlib
import signal
import sys
from collections import deque
from collections.abc import Iterator

from safelife.files.progress import Progress
from safelife.render.canvas import Canvas
from safelife.render.style import BAD, BOLD, FAINT
from safelife.ui.kernel_loader import KernelLoader
from safelife.ui.screen import Screen
from safelife.ui.terminal import Terminal

MIN_ROWS, MIN_COLUMNS = 12, 40
_BUSY_SECONDS, _IDLE_SECONDS = 0.004, 0.05
_NEVER_WAIT = ("q", "?", "esc")
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


class App:
    def __init__(self, terminal: Terminal, progress: Progress) -> None:
        self.terminal, self.progress = terminal, progress
        self.kernels = KernelLoader()
        self.farewell = ""  # printed once the terminal is restored
        self.screens: list[Screen] = []
        self.notice = ""  # shown over the bottom line until the next key
        self._signals: deque[str] = deque()

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)

    def pop(self) -> None:
        self.screens.pop().closed()
        if self.screens:
            self.screens[-1].uncovered()

    def run(self) -> int:
        """Run until the last screen closes. Returns the exit status."""
        # Background work in Python must hand the interpreter back quickly when a key comes.
        sys.setswitchinterval(0.0002)
        with self._signals_noted(), contextlib.ExitStack() as cleanup:
            cleanup.callback(self.progress.close)
            cleanup.callback(self._close_all)
            modes = cleanup.enter_context(contextlib.ExitStack())
            modes.enter_context(self.terminal.taken_over())
            self._paint()
            self.kernels.start()
            size, ready = self.terminal.size, False
            while self.screens:
                if self._take_keys() and self.screens:
                    self._paint()
                changed = False
                while self._signals:
                    name = self._signals.popleft()
                    if name not in _STOP_SIGNALS:
                        self._suspend_or_resume(name, modes)
                    elif not (name == "SIGINT" and self.screens and self.screens[-1].interrupted()):
                        return 128 + getattr(signal, name)
                    changed = True
                changed |= any([screen.tick() for screen in self.screens[:]])  # noqa: C419
                if (size, ready) != (self.terminal.size, self.kernels.ready):
                    size, ready, changed = self.terminal.size, self.kernels.ready, True
                if changed and self.screens:
                    self._paint()
        return 0

    def frame(self, rows: int, columns: int) -> Canvas:
        canvas = Canvas.blank(rows, columns)
        if rows >= MIN_ROWS and columns >= MIN_COLUMNS:
            self.screens[-1].draw(canvas)
            if self.notice:
                canvas.put(rows - 1, 0, self.notice.ljust(columns), BAD)
        else:
            canvas.put_centered((rows - 1) // 2, "Terminal too small", BOLD)
            canvas.put_centered((rows - 1) // 2 + 1, f"needs {MIN_COLUMNS}x{MIN_ROWS}", FAINT)
        return canvas

    def _paint(self) -> None:
        self.terminal.report_mouse(self.screens[-1].uses_mouse)
        self.terminal.paint(self.frame(*self.terminal.size))

    def _take_keys(self) -> bool:
        """Handle every key that has come before painting, so that a held key never lags."""
        keys, careful = self.terminal.input, not self.screens[-1].takes_fast_text
        busy = keys.peek(careful) or any(screen.is_busy() for screen in self.screens)
        self.terminal.listen(_BUSY_SECONDS if busy else _IDLE_SECONDS, careful)
        handled = False
        while self.screens and (key := keys.peek(not self.screens[-1].takes_fast_text)):
            screen = self.screens[-1]
            if not screen.takes_keys() and key.lower() not in _NEVER_WAIT:
                if not (screen.is_slow() and keys.holds(_NEVER_WAIT)):
                    break
                keys.drop()
                continue
            keys.drop()
            self.notice = ""
            if key == "ctrl+l":
                self.terminal.forget_screen()
            else:
                screen.handle(key)
            handled = True
        return handled

    def _suspend_or_resume(self, name: str, modes: contextlib.ExitStack) -> None:
        if name == "SIGWINCH":
            self.terminal.forget_screen()
            return
        # After SIGCONT too, as the shell may have changed the modes while we were stopped.
        modes.close()
        if name == "SIGTSTP":
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)
            with contextlib.suppress(ValueError):
                self._signals.remove("SIGCONT")
        modes.enter_context(self.terminal.taken_over())

    def _close_all(self) -> None:
        while self.screens:
            self.screens.pop().closed()

    @contextlib.contextmanager
    def _signals_noted(self) -> Iterator[None]:
        """Handlers only take a note, so that a signal never lands inside a move or a save."""
        names = [
            n for n in (*_STOP_SIGNALS, "SIGTSTP", "SIGCONT", "SIGWINCH") if hasattr(signal, n)
        ]

        def note(number: int, _frame: object) -> None:
            self._signals.append(signal.Signals(number).name)

        before = {name: signal.signal(getattr(signal, name), note) for name in names}
        try:
            yield
        finally:
            for name, handler in before.items():
                signal.signal(getattr(signal, name), handler)
