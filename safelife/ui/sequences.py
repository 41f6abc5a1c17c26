"""A terminal's input, cut up by the grammar of escape sequences (ECMA-48).

Where the reads fall makes no difference: a sequence that has begun is kept until it ends, or until
`time_out` says that it will not. One that means nothing here is dropped whole.
"""

import codecs
import re

from safelife.ui.events import Mouse, Paste

_ESC = b"\x1b"
_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_MOST_KEPT = 2**24  # bytes of one paste or string, which is well past what any reader takes
# How long to wait for more: after a lone Esc, in a sequence, and in a paste.
_ESC_SECONDS, _SEQUENCE_SECONDS, _PASTE_SECONDS = 0.05, 1.0, 2.0

# What may follow Esc. A sequence that some other byte breaks off ends there, and means nothing.
_SEQUENCE = re.compile(
    rb"""\x1b(?:
        \[M (?P<old_mouse> [^\x1b]{3} )
      | \[\[ [@-~]                                       # the Linux console's function keys
      | \[ \d+ \$                                        # rxvt's shifted Home, Delete and so on
      | \[ (?P<parameters> [ -?]* ) (?P<final> [@-~] )   # CSI
      | [NO] (?P<modifier> [\d;]* ) (?P<letter> [ -~] )  # SS2 and SS3
      | \[ [ -?]* | [NO] [\d;]*
      | [ -/]+ [0-~]?
      | [\xc0-\xff] [\x80-\xbf]*                         # Alt and a key
      | [^\x1b]
    )?""",
    re.X,
)
_UNFINISHED = re.compile(
    rb"""\x1b(?:
        (?P<sure> \[ (?: M [^\x1b]{0,2} | \[ | (?! \d+ \$ ) [ -?]* ) | [NO] [\d;]* )
      | [ -/]* | [\xc0-\xff] [\x80-\xbf]*
    )\Z""",
    re.X,
)
_STRING_START = re.compile(rb"\x1b[\]PX^_]")  # OSC, DCS, SOS, PM and APC
_STRING_END = re.compile(rb"\x07|\x1b\\|(?=\x1b[^\\])")
_LATE_TAIL = re.compile(rb"\[[\d;]*[A-Da-dFHZ~]|O[A-D]")

_LETTERS = dict(zip("ABCDHF", ("up", "down", "right", "left", "home", "end"), strict=True))
_NUMBERED = {"1": "home", "3": "delete", "4": "end", "5": "pgup", "6": "pgdown"}
_NUMBERED |= {"7": "home", "8": "end"}
_KEYPAD = dict(zip("jklmnopqrstuvwxyXMI ", "*+,-./0123456789=\r\t ", strict=True))


class Text(str):
    """Characters, each of them a key if it was typed. Control characters count."""


class Parser:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)("ignore")
        self._pending = b""
        self._end: re.Pattern[bytes] | None = None  # of the paste or string that is being read
        self._pasted: bytearray | None = None
        self._gave_up_on_esc = False

    @property
    def patience(self) -> float | None:
        """How long a silence calls for `time_out`. None if nothing has begun."""
        if self._end:
            return _SEQUENCE_SECONDS if self._pasted is None else _PASTE_SECONDS
        begun = _UNFINISHED.match(self._pending)
        return begun and (_SEQUENCE_SECONDS if begun["sure"] else _ESC_SECONDS)

    def feed(self, data: bytes) -> list[str]:
        """The events that these bytes complete: named keys, `Text`, `Mouse` and `Paste`."""
        if self._gave_up_on_esc and _LATE_TAIL.fullmatch(data):
            data = _ESC + data  # a slow link has split it, and the rest must not pass for letters
        events: list[str] = []
        data, at = self._pending + data, 0
        self._gave_up_on_esc = False
        while at < len(data):
            if self._end:
                found = self._end.search(data, at)
                # The last few bytes may be the start of the end.
                stop = found.start() if found else max(at, len(data) - len(_PASTE_END))
                if self._pasted is not None and len(self._pasted) < _MOST_KEPT:
                    self._pasted += data[at:stop]
                if not found:
                    at = stop
                    break
                events += self._close()
                at = found.end()
            elif not data.startswith(_ESC, at):
                stop = found_at if (found_at := data.find(_ESC, at)) >= 0 else len(data)
                events += [Text(text)] if (text := self._decoder.decode(data[at:stop])) else []
                at = stop
            elif data.startswith(_PASTE_START, at):
                self._end, self._pasted = re.compile(re.escape(_PASTE_END)), bytearray()
                at += len(_PASTE_START)
            elif _STRING_START.match(data, at):
                self._end, at = _STRING_END, at + 2
            elif _UNFINISHED.match(data, at):
                break
            else:
                found = _SEQUENCE.match(data, at)
                assert found
                events += filter(None, [_meaning(found)])
                at = found.end()
        self._pending = data[at:]
        return events

    def time_out(self) -> list[str]:
        pending, self._pending = self._pending, b""
        if self._pasted is not None:
            self._pasted += pending
        self._gave_up_on_esc = pending == _ESC and not self._end
        return ["esc"] if self._gave_up_on_esc else self._close()

    def _close(self) -> list[str]:
        pasted, self._end, self._pasted = self._pasted, None, None
        return [] if pasted is None else [Paste(pasted.decode(self._encoding, "replace"))]


def _meaning(sequence: re.Match[bytes]) -> str | None:
    if sequence[0] == _ESC:
        return "esc"
    if report := sequence["old_mouse"]:
        code, column, row = (byte - 32 for byte in report)
        released = code & 0b1100011 == 3  # which does not say of what button
        return Mouse(0 if released else code, column, row, released) if min(report) >= 32 else None
    if sequence[0].startswith(b"\x1bO") and sequence["letter"]:
        letter = sequence["letter"].decode()
        if letter in _KEYPAD:
            return Text(_KEYPAD[letter])
        return _modified(_LETTERS.get(letter), sequence["modifier"].decode().rpartition(";")[2])
    if not sequence["final"]:
        return None
    parameters, final = sequence["parameters"].decode(), sequence["final"].decode()
    if final in "Mm" and (mouse := re.fullmatch(r"<(\d{1,3});(\d{1,5});(\d{1,5})", parameters)):
        return Mouse(int(mouse[1]), int(mouse[2]), int(mouse[3]), final == "m")
    number, _, modifier = parameters.partition(";")
    if final == "~":
        return _modified(_NUMBERED.get(number), modifier)
    if not parameters and final in "abcdZ":  # rxvt's shifted arrows, and Shift+Tab
        return f"shift+{_LETTERS.get(final.upper(), 'tab')}"
    return _modified(_LETTERS.get(final), modifier) if number in ("", "1") else None


def _modified(name: str | None, modifier: str) -> str | None:
    """The modifier is 1 more than a sum of bits. Those of the lock keys do not count."""
    if not name or not re.fullmatch(r"\d{0,3}", modifier):
        return None
    bits = int(modifier or 1) - 1
    held = [key for i, key in enumerate(("shift", "alt", "ctrl", "meta")) if bits >> i & 1]
    return "+".join([*held, name])
