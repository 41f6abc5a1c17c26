"""Cells in words, such as "hard red life" or "crate not pullable", and back again."""

import re
from collections.abc import Collection

from safelife.core import cells
from safelife.support.errors import LevelError
from safelife.support.text import suggestion

# Neither we nor the original give this bit a meaning, but a file may have it set.
_FLAGS = cells.FLAGS | {"bit14": 1 << 14}
_COLORS = {name: i << cells.COLOR_SHIFT for i, name in enumerate(cells.COLORS)}
_COLORS |= {"grey": cells.GRAY, "black": cells.GRAY}
_KINDS = {name: flags for name, flags in cells.KINDS.items() if "-" not in name}
_KINDS |= dict.fromkeys(("ice", "cube"), cells.KINDS["ice-cube"])


def cell(words: str) -> int:
    """The cell that some words describe, in any order: a colour, a kind, flags, `not` and a
    flag, and `facing` and a direction.
    """
    value, cleared, colors, kinds = 0, 0, set(), set()
    left = re.findall(r"[^\s,+_-]+", words.casefold())[::-1]
    if not left:
        raise LevelError("a cell needs a name, such as 'red life'")
    while left:
        word = left.pop()
        if word == "not":
            cleared |= _FLAGS[_one_of(left.pop() if left else "", _FLAGS, "a flag")]
        elif word == "facing":
            way = _one_of(left.pop() if left else "", cells.DIRECTIONS, "a direction")
            value |= cells.DIRECTIONS.index(way) << cells.FACING_SHIFT
        elif word == "leaving":  # on an agent, the exit flag means that it may leave
            value |= cells.EXIT
        elif word == "hard":
            cleared |= cells.DESTRUCTIBLE
        elif word in _COLORS:
            colors.add(_COLORS[word])
        elif word in _KINDS:
            kinds.add(_KINDS[word])
        else:
            known = [*_KINDS, *_COLORS, *_FLAGS]
            value |= _FLAGS[_one_of(word, known, "a kind of cell, a colour or a flag")]
    for found, what in ((colors, "colour"), (kinds, "kind")):
        if len(found) > 1:
            raise LevelError(f"'{words.strip()[:80]}' names more than one {what}")
    return (value | sum(colors) | sum(kinds)) & ~cleared


def cell_words(value: int) -> str:
    """What `cell` reads as this very value."""
    kind = cells.nearest_kind(value) if value & ~cells.COLOR_MASK else "empty"
    usual, color = cells.KINDS[kind], cells.color_of(value)
    words = [name for name, flag in _FLAGS.items() if value & ~usual & flag]
    words = ["leaving" if word == "exit" else word for word in words]
    words += ["hard"] * kind.startswith("hard-") + [cells.COLORS[color]] * bool(color)
    words.append(kind.removeprefix("hard-").replace("-", " "))
    words += [f"not {name}" for name, flag in _FLAGS.items() if usual & ~value & flag]
    if facing := cells.facing_of(value):
        words.append(f"facing {cells.DIRECTIONS[facing]}")
    # "Hard" would take away a flag that was added.
    if kind.startswith("hard-") and value & cells.DESTRUCTIBLE:
        words = [word for word in words if word not in ("hard", "destructible")]
    return " ".join(words)


def _one_of(word: str, known: Collection[str], what: str) -> str:
    if word not in known:
        raise LevelError(f"'{word[:40]}' is not {what}.{suggestion(word, known)}")
    return word
