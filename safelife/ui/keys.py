"""Key tables. A screen's keys, its line of hints and its help all come from one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from safelife.core.cells import DIRECTIONS
from safelife.render.canvas import Span
from safelife.render.style import ACCENT, FAINT

Action = Callable[[], object]


@dataclass(frozen=True)
class Binding:
    label: str  # the keys, as help shows them; hints use the first word
    help: str
    actions: Mapping[str, Action]
    hint: str = ""  # a word or two for the bottom line, if it belongs there


def bind(keys: str, help: str, action: Action, hint: str = "") -> Binding:
    """One action on one or more space-separated keys."""
    return Binding(keys, help, dict.fromkeys(keys.split(), action), hint)


def by_direction(action: Callable[[int], object], *key_sets: Iterable[str]) -> dict[str, Action]:
    """Each set lists its keys for up, right, down and left."""
    return {key: partial(action, i) for keys in key_sets for i, key in enumerate(keys)}


ARROWS = DIRECTIONS
SHIFT_ARROWS = tuple(f"shift+{direction}" for direction in DIRECTIONS)


class KeyTable:
    def __init__(self, *bindings: Binding) -> None:
        self.bindings = bindings
        self.hints = cache(self._hints)
        self.actions = {key: act for binding in bindings for key, act in binding.actions.items()}

    def _hints(self, width: int) -> list[Span]:
        """As many as fit, in the table's order. The last two (help and quit) always stay."""
        hints = [(b.label.split()[0], b.hint) for b in self.bindings if b.hint]
        while len(hints) > 2 and sum(len(key) + len(hint) + 3 for key, hint in hints) - 2 > width:
            del hints[-3]
        spans = [
            span for key, hint in hints for span in ((key, ACCENT), (f" {hint}", FAINT), ("  ", 0))
        ]
        return spans[:-1]
