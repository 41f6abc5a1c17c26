"""Text for messages and screens."""

import difflib
import unicodedata
from collections.abc import Iterable


def printable(text: str) -> str:
    """One line of plain text: white space becomes a space, and control characters a `?`."""
    if text.isascii() and text.isprintable():
        return text
    text = unicodedata.normalize("NFC", text)
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Iterable[str], always: bool = False) -> str:
    """A sentence naming the nearest known word, to follow an error; empty if none is near."""
    word, known = word[:200], sorted(known)
    nearest = difflib.get_close_matches(word, known, n=1)
    nearest = nearest or [name for name in known if word and word.casefold() in name.casefold()]
    nearest = nearest or difflib.get_close_matches(word, known, n=1, cutoff=0 if always else 1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
