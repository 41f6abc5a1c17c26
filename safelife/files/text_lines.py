"""Splitting the text form into its entries, each of which knows where it stood."""

import contextlib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from safelife.files.text_writer import HEADING, PROSE
from safelife.support.errors import LevelError, SafeLifeError

PICTURES = ("board", "goals")
COMMENT, LEGEND = "//", "="
_PROPERTY = re.compile(r'([^\s:]+)\s*("(?:[^"\\]|\\.)*"\s*|[^:]*):\s*')
_LEGEND = re.compile(r"([^\s:=]+)\s*=\s*")


class Piece(NamedTuple):
    text: str
    line: int
    column: int

    def error(self, message: str, offset: int = 0) -> TextError:
        return TextError(f"line {self.line}, column {self.column + offset}: {message}")

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """An error from within is placed here, at the word that it quotes if there is one."""
        try:
            yield
        except TextError:
            raise
        except SafeLifeError as error:
            quoted = re.match(r"'(.+?)'", str(error))
            offset = self.text.casefold().find(quoted[1].casefold()) if quoted else 0
            raise self.error(str(error), max(0, offset)) from error


class TextError(LevelError):
    """A mistake whose line and column are known."""


@dataclass
class Statement:
    """A property, a line of the legend or a comment. A picture is a property with rows."""

    key: str
    label: str  # what follows the key, or the legend's symbol
    start: Piece
    value: Piece
    rows: list[Piece] = field(default_factory=list)


def statements(text: str, keys: Collection[str]) -> Iterator[Statement]:
    """A picture's rows are added to it after it has been given. `keys` name the properties."""
    last: Statement | None = None
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), start=1):
        if not (line := raw.strip()) or line in HEADING:
            continue
        start = Piece(line, number, len(raw) - len(raw.lstrip()) + 1)
        if line.startswith(COMMENT):
            yield Statement(COMMENT, "", start, start._replace(text=line[2:].removeprefix(" ")))
        elif last and last.key in PROSE and start.column > last.start.column:
            if _is_an_entry(line, keys):
                raise start.error(
                    f"being indented, this would become part of the {last.key}; remove the indent, "
                    "or if you mean it so, break the line elsewhere"
                )
            last.value = last.value._replace(text=f"{last.value.text} {line}".lstrip())
        elif line.startswith("# ") and re.search(r"[a-zA-Z]{2}", line):
            raise start.error("a comment starts with //, because # is a wall")
        elif found := _LEGEND.match(line):
            yield (last := Statement(LEGEND, found[1], start, _rest(start, found.end())))
        elif found := _PROPERTY.match(line):
            key, label = _key_of(found), unquoted(found[2].strip())
            yield (last := Statement(key, label, start, _rest(start, found.end())))
        elif last and last.key in PICTURES:
            last.rows.append(start)
        else:
            raise start.error(
                "this is neither `name: value` nor `x = a cell`. A picture goes below `board:`"
            )


def _is_an_entry(line: str, keys: Collection[str]) -> bool:
    if not (found := _PROPERTY.match(line)):
        return bool(_LEGEND.match(line))
    spelt_out = "_".join([_key_of(found), *found[2].casefold().split()])  # as in "compare with:"
    return _key_of(found) in keys or spelt_out in keys


def _key_of(found: re.Match[str]) -> str:
    return found[1].casefold().replace("-", "_")


def unquoted(text: str) -> str:
    """Text that is in double quotes from end to end may use JSON's escapes."""
    with contextlib.suppress(ValueError):
        return json.loads(text) if text.startswith('"') else text
    return text


def _rest(piece: Piece, offset: int) -> Piece:
    return Piece(piece.text[offset:], piece.line, piece.column + offset)
