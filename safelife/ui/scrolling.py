"""How every list moves."""

from collections.abc import Callable

from safelife.ui.keys import Binding, bind_each

_FAR = 10**18
_STEPS = {"up": -1, "down": 1, "pgup": -10, "pgdown": 10, "home": -_FAR, "end": _FAR}
_WHEEL = {"wheel+up": -1, "wheel+down": 1}


def list_binding(move: Callable[[int], object], help: str, hint: str = "") -> Binding:
    """`move` gets a number of rows, which may be far past either end."""
    help += " (also Page Up, Page Down, Home and End)"
    return bind_each("up/down", help, move, _STEPS | _WHEEL, hint)


def clamped(index: int, count: int) -> int:
    return max(0, min(count - 1, index))


def first_shown(top: int, selected: int, count: int, height: int) -> int:
    """Scrolls as little as keeps the selected row and its neighbours in sight."""
    margin = height > 2
    top = max(min(top, selected - margin), selected + 1 + margin - height)
    return max(0, min(top, count - height))
