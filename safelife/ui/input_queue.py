"""Events that are waiting for a screen, and telling typed keys from text that was not typed."""

from collections import deque
from dataclasses import dataclass, field

from safelife.ui.events import Paste
from safelife.ui.sequences import Parser, Text

# Nobody types three different keys with less than this between them, and no key repeats so fast.
_TYPING_GAP_SECONDS = 0.004
# Once it is known to be a paste, the rest may come in pieces.
_PASTE_GAP_SECONDS = 0.25
_FEWEST_PASTED = 3
_NAMES = {" ": "space", "\t": "tab", "\r": "enter", "\n": "enter", "\b": "backspace"}
_NAMES |= {"\x7f": "backspace"}


@dataclass
class _Run:
    """Characters with no pause between them."""

    left: deque[str] = field(default_factory=deque)  # not yet taken
    length: int = 0
    kinds: set[str] = field(default_factory=set)

    def add(self, text: str) -> None:
        self.left.extend(text)
        self.length += len(text)
        self.kinds.update(text)

    @property
    def is_pasted(self) -> bool:
        """A run of one key is that key held down, unless it is a row of a pattern."""
        held = len(self.kinds) == 1 and self.kinds.isdisjoint("oO*")
        return self.length >= _FEWEST_PASTED and not held


class InputQueue:
    """Not every terminal marks a paste, so it is known by its speed.

    A screen whose letters change the user's work is `careful`. It gets each character a few
    milliseconds late, when no more have followed, and gets a fast run of them as one `Paste`.
    """

    def __init__(self, encoding: str) -> None:
        self._parser = Parser(encoding)
        self._waiting: deque[str | _Run] = deque()
        self._open: _Run | None = None  # the run that more characters would join

    def patience(self, careful: bool) -> float | None:
        """After how long a silence `pause` has something to do."""
        if (waiting := self._parser.patience) or not self._open:
            return waiting
        return _PASTE_GAP_SECONDS if careful and self._open.is_pasted else _TYPING_GAP_SECONDS

    def feed(self, data: bytes) -> None:
        self._add(self._parser.feed(data))

    def pause(self) -> None:
        self._add(self._parser.time_out())
        self._open = None

    def peek(self, careful: bool) -> str | None:
        """The next event, if one is ready."""
        while self._waiting:
            if not isinstance(run := self._waiting[0], _Run):
                return run
            if run is self._open and (careful or not run.left):
                return None
            if not run.left:
                self._waiting.popleft()
            elif careful and run.is_pasted:
                self._waiting[0] = Paste("".join(run.left))
            else:
                return _key_name(run.left[0])
        return None

    def drop(self) -> None:
        """Remove the event that `peek` has just given."""
        if isinstance(run := self._waiting[0], _Run):
            run.left.popleft()
        else:
            self._waiting.popleft()

    def holds(self, keys: tuple[str, ...]) -> bool:
        """Whether any of these is waiting, however far back."""
        return any(
            not set(keys).isdisjoint(each.left if isinstance(each, _Run) else [each])
            for each in self._waiting
        )

    def _add(self, events: list[str]) -> None:
        for event in events:
            if not isinstance(event, Text):
                self._open = None
                self._waiting.append(event)
                continue
            if not self._open:
                self._waiting.append(run := _Run())
                self._open = run
            self._open.add(event)


def _key_name(character: str) -> str:
    if character in _NAMES or character >= " ":
        return _NAMES.get(character, character)
    return f"ctrl+{chr(ord(character) + 64).lower()}"
