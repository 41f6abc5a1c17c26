"""Making text from a file safe to show."""

import unicodedata


def printable(text: str) -> str:
    """One line of plain text: white space becomes a space, and control characters a `?`."""
    if text.isascii() and text.isprintable():
        return text
    text = unicodedata.normalize("NFC", text)
    return "".join(" " if c.isspace() else c if c.isprintable() else "?" for c in text)
