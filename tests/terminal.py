"""Driving the real program on a pseudo-terminal: press this, wait for that."""

import contextlib
import fcntl
import os
import re
import signal
import sys
import termios
import time
from pathlib import Path

import pexpect
import pyte

KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "shift+up": "\x1b[1;2A",
    "shift+down": "\x1b[1;2B",
    "shift+right": "\x1b[1;2C",
    "shift+left": "\x1b[1;2D",
    "enter": "\r",
    "esc": "\x1b",
    "tab": "\t",
    "space": " ",
    "delete": "\x1b[3~",
    "backspace": "\x7f",
}
MOVE_KEYS = dict(zip(".urdlURDL", [".", "up", "right", "down", "left", *"wdsa"], strict=True))
SAFELIFE = (sys.executable, "-m", "safelife")
PATIENCE = 60
_TIOCGPTN = 0x80045430  # asks Linux for the number of a pseudo-terminal
# The keys that finish the stored `level.npz`, with seed 5.
FINISH = "." * 12 + "\x1b[C" * 2 + "\x1b[B" * 3
# Cursor and wrapping on; the other screen, pastes, the mouse and held output off.
_SHELL_MODES = dict.fromkeys([b"25", b"7"], b"h")
_SHELL_MODES |= dict.fromkeys([b"1049", b"2004", b"1002", b"1006", b"2026"], b"l")


def _wait_of(pid):
    """Where in Linux the process sleeps, or 0."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/wchan").read_text()
    return "0"


_WAITS_ARE_SHOWN = _wait_of(os.getppid()) != "0"


def _code(key):
    return chr(ord(key[-1]) & 31) if key.startswith("ctrl+") else KEYS.get(key, key)


class Session:
    def __init__(self, *args, size=(24, 80), env=(), program=SAFELIFE, cwd=None):
        environment = {k: v for k, v in os.environ.items() if "COLOR" not in k}
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        # Cells of two characters can be read as text.
        environment |= {"SAFELIFE_SMALL": "1", **dict(env)}
        self.screen = pyte.Screen(size[1], size[0])
        self.stream = pyte.ByteStream(self.screen)
        self.output = bytearray()
        arguments = [*program[1:], *map(str, args)]
        self.child = pexpect.spawn(
            program[0],
            arguments,
            dimensions=size,
            env=environment,
            cwd=cwd,
            # Tests started in the background would pass on their deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.child.delaybeforesend = None
        number = int.from_bytes(
            fcntl.ioctl(self.child.child_fd, _TIOCGPTN, bytes(4)), sys.byteorder
        )
        self._line = f"/dev/pts/{number}"

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def press(self, *keys):
        """Names from KEYS, `ctrl+x`, or text. The program reads each before the next is sent."""
        for key in keys:
            self.send(_code(key))._wait_until_read()
        return self

    def send(self, data):
        """All at once, as a paste or a busy link would."""
        self.child.send(data)
        return self

    def click(self, text, right=0, down=0):
        """On the first place where this text stands, or that far from it."""
        self.see(text)
        row, line = next((i, line) for i, line in enumerate(self.screen.display) if text in line)
        place = f"{line.index(text) + right + 1};{row + down + 1}"
        return self.press(f"\x1b[<0;{place}M", f"\x1b[<0;{place}m")

    def play(self, moves):
        return self.send("".join(_code(MOVE_KEYS[letter]) for letter in moves))

    def _wait_until_read(self):
        def unread():
            with contextlib.suppress(OSError):  # the program has gone
                line = os.open(self._line, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
                try:
                    return any(fcntl.ioctl(line, termios.FIONREAD, bytes(4)))
                finally:
                    os.close(line)

        deadline = time.monotonic() + PATIENCE
        time.sleep(0.002)
        while unread() and self.child.isalive() and self.read(0.002):
            assert time.monotonic() < deadline, f"the key was not read:\n{self.text}"
        # On a busy machine it must get back to listening, or it could not tell typing from a paste.
        deadline = time.monotonic() + 2 * _WAITS_ARE_SHOWN
        while time.monotonic() < deadline and not self._is_listening() and self.read(0.001):
            pass
        time.sleep(0.015)  # as fast as anyone types

    def _is_listening(self):
        return not self.child.isalive() or re.search("poll|select", _wait_of(self.child.pid))

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)
        return self

    def read(self, timeout=0.02):
        """Returns False once the program has gone."""
        try:
            data = self.child.read_nonblocking(65536, timeout)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.output += data
        self.stream.feed(data)
        return True

    def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            alive = self.read()
            assert alive and time.monotonic() < deadline, f"waited for {what}:\n{self.text}"
        return self

    def see(self, *texts):
        return self.until(lambda: all(text in self.text for text in texts), texts)

    def see_no(self, text):
        return self.until(lambda: text not in self.text, f"{text} to go")

    def finish(self):
        """The exit status."""
        deadline = time.monotonic() + PATIENCE
        while self.read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.child.wait()

    def is_restored(self):
        """Whether the terminal is fit for a shell."""
        modes = termios.tcgetattr(self.child.child_fd)[3]
        cooked = modes & termios.ICANON and modes & termios.ECHO
        last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", bytes(self.output)))
        return bool(cooked and last) and all(last.get(m, s) == s for m, s in _SHELL_MODES.items())
