"""What the user does. Each is a string that key tables can look up, and may carry more."""

import re
from typing import Any

PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
MOUSE_REPORT = re.compile(r"\x1b\[<(\d{1,3});(\d{1,5});(\d{1,5})([Mm])")
# Not every terminal marks a paste. Nobody types the start of a pattern file in one instant.
UNMARKED_PASTE = re.compile(r"\ufeff?(#[A-Za-z]|![ \w]|x *=|[\dbo]+[$!]|[.O*]*O[.O*]*[\r\n]+[.O*])")


class Key(str):
    stroke: Any  # as blessed read it

    def __new__(cls, name: str, stroke: Any) -> "Key":
        key = super().__new__(cls, name)
        key.stroke = stroke
        return key


class Paste(str):
    text: str

    def __new__(cls, text: str) -> "Paste":
        paste = super().__new__(cls, "paste")
        paste.text = text
        return paste


class Mouse(str):
    """`click`, `drag` or `release`, with `right+` before it for that button; or a `wheel+` turn."""

    row: int
    column: int

    def __new__(cls, report: re.Match[str]) -> "Mouse":
        code = int(report[1])
        name = "release" if report[4] == "m" else "drag" if code & 32 else "click"
        name = ("", "middle+", "right+", "hover+")[code & 3] + name
        if code & 64:
            name = "wheel+" + ("up", "down", "left", "right")[code & 3]
        mouse = super().__new__(cls, name)
        mouse.row, mouse.column = int(report[3]) - 1, int(report[2]) - 1
        return mouse
