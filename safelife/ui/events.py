"""What the user does. Each is a string that key tables can look up, and may carry more.

A key is a plain string: its character, or a name such as `space`, `shift+left` or `ctrl+s`.
"""


class Paste(str):
    text: str

    def __new__(cls, text: str) -> Paste:
        paste = super().__new__(cls, "paste")
        paste.text = text
        return paste


class Mouse(str):
    """`click`, `drag` or `release`, with `right+` before it for that button; or a `wheel+` turn."""

    row: int
    column: int

    def __new__(cls, code: int, column: int, row: int, released: bool) -> Mouse:
        """As a terminal reports it: with the place counted from 1."""
        name = "release" if released else "drag" if code & 32 else "click"
        name = ("", "middle+", "right+", "hover+")[code & 3] + name
        if code & 128:
            name = "other+button"
        elif code & 64:
            name = "wheel+" + ("up", "down", "left", "right")[code & 3]
        mouse = super().__new__(cls, name)
        mouse.row, mouse.column = row - 1, column - 1
        return mouse
