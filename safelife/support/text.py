"""Text for messages and screens."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Container, Iterable, Sequence


def printable(text: str) -> str:
    """One line of plain text: white space becomes a space, and control characters a `?`."""
    if text.isascii() and text.isprintable():
        return text
    text = unicodedata.normalize("NFC", text)
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)


def listed(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Iterable[str], always: bool = False) -> str:
    """A sentence naming the nearest known word, to follow an error; empty if none is near."""
    word, known = word[:200], sorted(known)
    nearest = difflib.get_close_matches(word, known, n=1)
    nearest = nearest or [name for name in known if word and word.casefold() in name.casefold()]
    nearest = nearest or difflib.get_close_matches(word, known, n=1, cutoff=0 if always else 1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def text_width(text: str) -> int:
    """The columns that it takes on a terminal, where some characters take two and some none."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(printable(text))


def shortened(text: str, width: int) -> str:
    """Ending in an ellipsis, if it would take more columns than this."""
    if text_width(text) <= width:
        return text
    text = text[: max(0, width - 1)]
    while text and text_width(text) >= width:
        text = text[:-1]
    return text + "…"


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is aligned left and the rest right. A row may be short."""
    columns = itertools.zip_longest(*rows, fillvalue="")
    widths = [max(map(text_width, column)) for column in columns]
    lines = []
    for row in rows:
        gaps = (" " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=False))
        cells = [
            gap + cell if i else cell + gap
            for i, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def natural_order(name: str) -> list[str | int]:
    """A key that sorts `2` before `10`."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def unused_name(name: str, taken: Container[str]) -> str:
    """That name if it is free, or else with the first number that makes it so."""
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
