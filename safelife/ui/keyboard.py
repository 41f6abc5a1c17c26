"""blessed's terminal, made to ask nothing and to keep pastes and mouse reports whole."""

import codecs
import locale
import os
import re
import sys
from collections import deque
from typing import Any

import blessed
from blessed._capabilities import TermcapResponse

from safelife.ui.events import (
    MOUSE_REPORT,
    PASTE_END,
    PASTE_START,
    UNMARKED_PASTE,
    Key,
    Mouse,
    Paste,
)

_ESCAPE_SECONDS = 0.04
_LONGEST_KEY = 8
_OPENING_PIECES = 32  # enough to tell an unmarked paste by, even at a character each
_PASTE_PAUSE_SECONDS = 2.0
_EVENT = "\ufdd0"  # a non-character, standing in the input for the next of `_events`
_WHOLE_EVENT = re.compile(
    f"{re.escape(PASTE_START)}(?P<pasted>.*?)(?:{re.escape(PASTE_END)}|\\Z)|\x1b\\[<[\\d;]*[Mm]",
    re.S,
)
_UNFINISHED = re.compile(r"\x1b(\[(<[\d;]*|20?0?)?)?\Z")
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


class Keyboard(blessed.Terminal):
    def __init__(self) -> None:
        self._input: deque[str] = deque()
        self._events: deque[str] = deque()
        self._known: dict[str, str] = {}
        self._decoder = codecs.getincrementaldecoder(locale.getpreferredencoding())("ignore")
        # NO_COLOR would make blessed drop cursor movement too. The theme honours it instead.
        no_color = os.environ.pop("NO_COLOR", None)
        try:
            # A question that the terminal does not answer would stall for seconds.
            super().__init__(_xtgettcap_data=TermcapResponse(supported=False))
        finally:
            if no_color is not None:
                os.environ["NO_COLOR"] = no_color

    def detect_term_program(self, *args: Any, **kwargs: Any) -> str:
        return ""

    def read_keys(self, timeout: float) -> list[str]:
        """Every event that is waiting. Keys have names such as `a`, `shift+left` or `ctrl+s`."""
        keys: list[str] = []
        # A lone key that has been decoded before: the usual case, and decoding is slow.
        if not self._keyboard_buf and self.kbhit(timeout) and "".join(self._input) in self._known:
            keys.append(self._known["".join(self._input)])
            self._input.clear()
            return keys
        while (self._keyboard_buf or self.kbhit(0)) and (stroke := self.inkey(0, 0)):
            if stroke.endswith(_EVENT):  # after Esc, blessed takes it for Alt and a key
                keys += ["esc"] * (len(stroke) > 1) + [self._events.popleft()]
                continue
            name = "" if stroke.isprintable() else (stroke.name or "").removeprefix("KEY_").lower()
            name = _KEY_NAMES.get(name, name.replace("_", "+"))
            keys.append(Key(name or ("space" if stroke == " " else str(stroke)), stroke))
            if len(stroke) <= _LONGEST_KEY:
                self._known[str(stroke)] = keys[-1]
        return keys

    # blessed reads through these two. Left alone, it would give up on a paste that arrives in
    # pieces, and hand over the rest as key presses.

    def kbhit(self, timeout: float | None = None) -> bool:
        if not self._input and super().kbhit(timeout):
            self._input.extend(self._take_out_events(self._read_burst()))
        return bool(self._input)

    def getch(self, decode_latin1: bool = False) -> str:
        return self._input.popleft()

    def _read_burst(self) -> str:
        pieces, wait, tail = [], 0.0, ""
        pasting = unmarked = False
        while super().kbhit(wait):
            pieces.append(self._read_piece())
            if len(pieces) < _OPENING_PIECES:
                unmarked = bool(UNMARKED_PASTE.match("".join(pieces)))
            # Only the new text is searched, with enough before it to hold a marker that was split.
            tail = tail[-24:] + pieces[-1]
            opened, closed = tail.rfind(PASTE_START), tail.rfind(PASTE_END)
            pasting = pasting if opened == closed else opened > closed
            unfinished = unmarked or _UNFINISHED.search(tail[-24:])
            wait = _PASTE_PAUSE_SECONDS if pasting else _ESCAPE_SECONDS if unfinished else 0
        return "".join(pieces)

    def _read_piece(self) -> str:
        if sys.platform == "win32":
            return super().getch()
        # blessed would read one byte at a time, and take ten seconds over a megabyte.
        if not (data := os.read(sys.stdin.fileno(), 2**16)):
            raise EOFError
        return self._decoder.decode(data)

    def _take_out_events(self, text: str) -> str:
        def take(found: re.Match[str]) -> str:
            if found["pasted"] is not None:
                self._events.append(Paste(found["pasted"]))
            elif report := MOUSE_REPORT.fullmatch(found[0]):
                self._events.append(Mouse(report))
            else:
                return ""
            return _EVENT

        if UNMARKED_PASTE.match(text) and "\x1b" not in text:
            text = PASTE_START + text
        return _WHOLE_EVENT.sub(take, text.replace(_EVENT, ""))
