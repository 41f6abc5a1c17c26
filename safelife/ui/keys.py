"""Key tables. A screen's keys, its line of hints and its help all come from one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from safelife.core.cells import DIRECTIONS
from safelife.core.moves import MOVE, TOGGLE
from safelife.render.canvas import Span
from safelife.render.style import ACCENT, FAINT

Command = Callable[[], object]


@dataclass(frozen=True)
class Binding:
    label: str  # the keys, as help shows them; hints use the first word
    help: str
    actions: Mapping[str, Command]
    hint: str = ""  # a word or two for the bottom line, if it belongs there


def bind(keys: str, help: str, action: Command, hint: str = "") -> Binding:
    """One action on one or more space-separated keys."""
    return Binding(keys, help, dict.fromkeys(keys.split(), action), hint)


def bind_each[T](
    label: str, help: str, command: Callable[[T], object], values: Mapping[str, T], hint: str = ""
) -> Binding:
    """One command, which each key calls with a value of its own."""
    return Binding(label, help, {key: partial(command, v) for key, v in values.items()}, hint)


TABS = {"tab": 1, "shift+tab": -1}
# Key -> the direction's number.
ARROWS = {name: number for number, name in enumerate(DIRECTIONS)}
SHIFT_ARROWS = {f"shift+{name}": number for name, number in ARROWS.items()}
MOVE_KEYS = {key: MOVE + direction for key, direction in ARROWS.items()}
TOGGLE_KEYS = {
    key: TOGGLE + d for key, d in ({"w": 0, "d": 1, "s": 2, "a": 3} | SHIFT_ARROWS).items()
}


class KeyTable:
    def __init__(self, *bindings: Binding) -> None:
        self.bindings = bindings
        self.hints = cache(self._hints)
        self.actions = {key: act for binding in bindings for key, act in binding.actions.items()}

    def hinted_at(self, column: int, width: int) -> Command | None:
        """What a click on the line of hints does, where a hint stands for a single command."""
        spans, left = self.hints(width), 0
        for (key, _), (hint, _) in zip(spans[::3], spans[1::3], strict=True):
            if left <= column < left + len(key + hint):
                return self.actions.get(key)
            left += len(key + hint) + 2
        return None

    def _hints(self, width: int) -> list[Span]:
        """As many as fit, in the table's order. The last two (help and quit) always stay."""
        hints = [(b.label.split()[0], b.hint) for b in self.bindings if b.hint]
        while len(hints) > 2 and sum(len(key) + len(hint) + 3 for key, hint in hints) - 2 > width:
            del hints[-3]
        spans = [
            span for key, hint in hints for span in ((key, ACCENT), (f" {hint}", FAINT), ("  ", 0))
        ]
        return spans[:-1]
