"""Life patterns as text, read as Golly reads them: RLE, plaintext (`.cells`) and Life 1.0x."""

import gzip
import itertools
import re
import textwrap
import zlib
from pathlib import Path

import numpy as np

from safelife.core.arrays import Mask
from safelife.core.grids import MAX_SIDE
from safelife.support.errors import SafeLifeError

NumberedLines = list[tuple[int, str]]  # each with its number in the file
Runs = list[tuple[int, int, int]]  # of live cells: the row, the first column and the length

MAX_TEXT = 2**22
_LIFE_RULES = ("b3/s23", "s23/b3", "23/3", "b3s23", "life", "conway", "conway'slife")
_HEADER = re.compile(
    r"x\s*=\s*-?\d+\s*,?\s*y\s*=\s*-?\d+\s*,?\s*(?:rule\s*=\s*(conway's life|\S+))?(.*)", re.I
)
_RLE_WITHOUT_HEADER = re.compile(r"(?=.*[$!\db])[\dboxyzA.$\s]+(!.*)?", re.I | re.S)
_PICTURE = re.compile(r"[.O*Xo ]*")
_FORUM_MARKUP = re.compile(r"\[/?code\]|^\s*```.*", re.I)
_OTHER_FORMATS = {
    r"\[M2\]": "this is Golly's macrocell format (.mc)",
    r"#MCell": "this is MCell's format (.mcl)",
    r"x[spq]\d+_[0-9a-z]+\s*\Z": "this is an apgcode",
}


class PatternError(SafeLifeError):
    """Text that is not a Life pattern that can be used."""


def read_pattern(path: Path) -> Mask:
    with path.open("rb") as start:  # by content, as browsers unpack a file and keep its name
        opener = gzip.open if start.read(2) == b"\x1f\x8b" else open
    try:
        # Only comments may hold anything but ASCII, so their encoding does not matter.
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return parse_pattern(file.read(MAX_TEXT + 1))
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise PatternError(f"{path.name}: the file is damaged or cut short") from error
    except PatternError as error:
        raise PatternError(f"{path.name}: {error}") from error


def parse_pattern(text: str) -> Mask:
    """The live cells, with no margin. The format is told by the content."""
    text = text.lstrip("\ufeff")
    for start, name in _OTHER_FORMATS.items():
        if re.match(rf"\s*{start}", text):
            raise PatternError(f"{name}, which is not read; save it from Golly as RLE")
    if len(text) > MAX_TEXT:
        raise PatternError("the pattern is over 4 MiB of text")
    if "\0" in text:
        zipped = text.startswith("PK")
        raise PatternError("unpack this zip file first" if zipped else "it is not UTF-8 text")
    lines = [(n, _FORUM_MARKUP.sub("", line)) for n, line in enumerate(text.splitlines(), start=1)]
    rule = "life"
    for _, line in lines:
        # In RLE, an #R with two numbers gives a position instead.
        if stated := re.match(r"\s*#[rR]\s+(?!-?\d+\s+-?\d)(\S+)", line):
            _has_history(rule := stated[1])
    if text.lstrip().startswith("#Life"):
        return _bitmap(_life_runs(lines))
    lines = [(number, line) for number, line in lines if not line.lstrip().startswith("#")]
    for i, (number, line) in enumerate(lines):  # whatever is above a header is talk
        if re.match(r"\s*x\s*=", line, re.I):
            if not (header := _HEADER.fullmatch(line.strip())):
                raise PatternError(f"line {number}: the header should read like x = 3, y = 3")
            cells = header[2] if re.search("[$!]", header[2]) else ""
            body = [(number, cells), *lines[i + 1 :]]
            return _bitmap(_rle_runs(body, _has_history(header[1] or rule)))
    picture = [(number, line) for number, line in lines if not line.lstrip().startswith("!")]
    if _RLE_WITHOUT_HEADER.fullmatch("\n".join(line for _, line in picture)):
        body = list(itertools.dropwhile(lambda line: line != picture[0], lines))
        return _bitmap(_rle_runs(body, _has_history(rule)))
    return _bitmap(_picture_runs(picture))


def format_rle(pattern: Mask) -> str:
    rows = ["".join("bo"[cell] for cell in row).rstrip("b") for row in pattern.tolist()]
    runs = (
        (len(list(run)), tag) for tag, run in itertools.groupby("$".join(rows).rstrip("$") + "!")
    )
    body = textwrap.fill(" ".join(f"{n if n > 1 else ''}{tag}" for n, tag in runs), 100)
    lines = [f"x = {pattern.shape[1]}, y = {pattern.shape[0]}, rule = B3/S23"]
    return "\n".join([*lines, body.replace(" ", "")]) + "\n"


def format_plaintext(pattern: Mask, name: str) -> str:
    rows = ("".join(".O"[cell] for cell in row) for row in pattern.tolist())
    return "\n".join([f"!Name: {name}", *rows]) + "\n"


def _has_history(rule: str) -> bool:
    """Whether the rule is Life with more states, as LifeHistory is. Refuses other rules."""
    # Golly writes the size of a bounded grid after a colon.
    name = rule.partition(":")[0].replace(" ", "").lower().strip(",")
    plain = name.removesuffix("history").removesuffix("super")
    if plain not in _LIFE_RULES:
        raise PatternError(f"the rule is {rule[:40]}, but SafeLife follows Life (B3/S23)")
    return plain != name


def _rle_runs(lines: NumberedLines, history: bool) -> Runs:
    runs: Runs = []
    row = column = count = state = 0
    for number, tag in ((number, tag) for number, line in lines for tag in line):
        if tag in "0123456789":
            count = min(10 * count + int(tag), 10**12)
        elif tag == "$":
            row, column, count = row + (count or 1), 0, 0
        elif tag == "!":
            return runs
        elif history and "p" <= tag <= "y":
            state = 24 * (ord(tag) - ord("o"))  # the first of a high state's two letters
        elif tag == "." or (tag.isascii() and tag.isalpha()):
            if history and tag.isupper():
                alive = (state + ord(tag) - ord("A") + 1) % 2 == 1
            else:
                alive = tag not in "bB."
            if alive:
                runs.append((row, column, count or 1))
            column, count, state = column + (count or 1), 0, 0
        elif not tag.isspace():
            raise PatternError(f"line {number}: {tag!a} is not part of RLE")
    if count:
        raise PatternError("the pattern is cut short")
    return runs


def _picture_runs(lines: NumberedLines, top: int = 0, left: int = 0) -> Runs:
    runs = []
    for row, (number, line) in enumerate(lines, start=top):
        line = re.sub(r"\s", " ", line)
        if odd := _PICTURE.sub("", line):
            raise PatternError(f"line {number}: {odd[0]!a} is not part of RLE or of a picture")
        runs += [(row, left + run.start(), len(run[0])) for run in re.finditer("[^. ]+", line)]
    return runs


def _life_runs(lines: NumberedLines) -> Runs:
    """Version 1.05 has pictures, each after a `#P x y`; 1.06 has an `x y` for each cell."""
    runs: Runs = []
    row = column = 0
    for number, line in lines:
        if place := re.fullmatch(r"\s*(#P)?\s*(-?\d{1,9})\s+(-?\d{1,9})\s*", line):
            row, column = int(place[3]), int(place[2])
            runs += [] if place[1] else [(row, column, 1)]
        elif line.strip() and not line.lstrip().startswith("#"):
            runs += _picture_runs([(number, line.strip())], row, column)
            row += 1
    return runs


def _bitmap(runs: Runs) -> Mask:
    if not runs:
        raise PatternError("there is no pattern in it: no cell is alive")
    top, left = min(row for row, _, _ in runs), min(column for _, column, _ in runs)
    rows = max(row for row, _, _ in runs) + 1 - top
    columns = max(column + length for _, column, length in runs) - left
    if max(rows, columns) > MAX_SIDE:
        raise PatternError(f"the pattern is larger than the largest board, {MAX_SIDE}x{MAX_SIDE}")
    pattern = np.zeros((rows, columns), bool)
    for row, column, length in runs:
        pattern[row - top, column - left : column - left + length] = True
    return pattern
