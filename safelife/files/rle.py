"""Life patterns as text: run-length encoded (RLE), or plaintext (`.cells`)."""

import itertools
import re
import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from safelife.core.errors import SafeLifeError
from safelife.core.grids import MAX_SIDE

Bitmap = NDArray[np.bool_]

MAX_TEXT = 2**22
_LIFE_RULES = ("b3/s23", "s23/b3", "23/3", "b3s23", "life", "conway")
_HEADER = re.compile(r"x\s*=\s*(\d{1,9})\s*,?\s*y\s*=\s*(\d{1,9})\s*,?\s*(?:rule\s*=(.*))?", re.I)
_PICTURE = re.compile(r"[.O*Xo ]*")


class PatternError(SafeLifeError):
    """Text that is not a Life pattern that can be used."""


def read_pattern(path: Path) -> Bitmap:
    # Only comments may hold anything but ASCII, so their encoding does not matter.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_TEXT + 1)
    try:
        return parse_pattern(text)
    except PatternError as error:
        raise PatternError(f"{path.name}: {error}") from error


def parse_pattern(text: str) -> Bitmap:
    """Either format, told apart by its content."""
    if len(text) > MAX_TEXT:
        raise PatternError("the pattern is over 4 MiB of text")
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), start=1):
        if "\0" in line:
            raise PatternError("it is not plain text; save it as UTF-8")
        if line.startswith("#Life"):
            raise PatternError("the Life 1.05 and 1.06 formats are not read; export it as RLE")
        if re.match(r"#r\s", line):
            _check_rule(line[2:])
        if not re.match(r"\s*#|!", line) or (line.startswith("!") and _is_rle(lines[-1:])):
            lines.append((number, line.rstrip()))
    if not any(line for _, line in lines):
        raise PatternError("there is no pattern in it")
    return _parse_rle(lines) if _is_rle(lines) else _parse_plaintext(lines)


def format_rle(pattern: Bitmap) -> str:
    rows = ["".join("bo"[cell] for cell in row).rstrip("b") for row in pattern.tolist()]
    runs = (
        (len(list(run)), tag) for tag, run in itertools.groupby("$".join(rows).rstrip("$") + "!")
    )
    body = textwrap.fill(" ".join(f"{n if n > 1 else ''}{tag}" for n, tag in runs), 100)
    lines = [f"x = {pattern.shape[1]}, y = {pattern.shape[0]}, rule = B3/S23"]
    return "\n".join([*lines, body.replace(" ", "")]) + "\n"


def format_plaintext(pattern: Bitmap, name: str) -> str:
    rows = ("".join(".O"[cell] for cell in row) for row in pattern.tolist())
    return "\n".join([f"!Name: {name}", *rows]) + "\n"


def _is_rle(lines: list[tuple[int, str]]) -> bool:
    return any(re.search(r"[$=!\db]", line, re.I) for _, line in lines)


def _check_rule(rule: str) -> None:
    # Golly writes the size of a bounded grid after a colon.
    if "".join(rule.partition(":")[0].split()).lower().strip(",") not in _LIFE_RULES:
        raise PatternError(f"the rule is {rule.strip()[:40]}, but SafeLife follows Life (B3/S23)")


def _check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        raise PatternError(f"the pattern is larger than the largest board, {MAX_SIDE}x{MAX_SIDE}")


def _parse_plaintext(lines: list[tuple[int, str]]) -> Bitmap:
    for number, line in lines:
        if not _PICTURE.fullmatch(line):
            odd = _PICTURE.sub("", line)[0]
            raise PatternError(f"line {number}: {odd!a} is not part of RLE or of a .cells picture")
    rows = textwrap.dedent("\n".join(line for _, line in lines)).strip("\n").split("\n")
    width = max(map(len, rows))
    _check_size(len(rows), width)
    return np.array([[cell not in ". " for cell in row.ljust(width)] for row in rows])


def _parse_rle(lines: list[tuple[int, str]]) -> Bitmap:
    lines = [(number, line.strip()) for number, line in lines if line]
    declared = (0, 0)
    if "=" in lines[0][1]:
        number, line = lines.pop(0)
        if not (header := _HEADER.fullmatch(line)):
            raise PatternError(f"line {number}: the header should read like x = 3, y = 3")
        _check_rule(header[3] or "life")
        declared = (int(header[2]), int(header[1]))
        _check_size(*declared)
    runs, row, column, count, ended = [], 0, 0, 0, False
    for number, tag in ((number, tag) for number, line in lines for tag in line):
        if tag in "0123456789":
            count = 10 * count + int(tag)
        elif tag == "$":
            row, column, count = row + (count or 1), 0, 0
        elif tag in "oOAbB.":
            runs += [(row, column, column + (count or 1))] * (tag in "oOA")
            column, count = column + (count or 1), 0
        elif tag == "!":
            ended = True
            break
        elif not tag.isspace():
            raise PatternError(f"line {number}: {tag!a} is not a tag of RLE (b, o, $ or !)")
        _check_size(row, max(column, count))
    if not runs:
        raise PatternError("the pattern has no live cell")
    shape = (runs[-1][0] + 1, max(end for _, _, end in runs))
    if count or (not ended and shape[0] < declared[0]):
        raise PatternError("the pattern is cut short")
    if all(declared) and (shape[0] > declared[0] or shape[1] > declared[1]):
        raise PatternError(f"the cells go past the header's x = {declared[1]}, y = {declared[0]}")
    _check_size(*shape)
    pattern = np.zeros(np.maximum(shape, declared), bool)
    for row, start, end in runs:
        pattern[row, start:end] = True
    return pattern
