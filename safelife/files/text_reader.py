"""Reading levels in the text form. See docs/file-formats.md."""

import base64
import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from safelife.core import claims
from safelife.core.chance import checked_seed
from safelife.core.grids import checked_number, parse_share
from safelife.core.level import Agent, Level
from safelife.core.moves import parse_moves
from safelife.files.archive import read_array
from safelife.files.npz import MAX_LEVELS, Members
from safelife.files.pictures import read_pictures
from safelife.files.records import MAX_TEXT
from safelife.files.symbols import USUAL, Meaning, check_symbol, meaning_of
from safelife.files.text_lines import COMMENT, LEGEND, PICTURES, Statement, statements, unquoted
from safelife.files.text_writer import MAX_TEXT_BYTES, PROSE, RECIPE, TEXT_VERSION
from safelife.support.errors import LevelError
from safelife.support.text import printable, suggestion

_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_VALUES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys((*PROSE, "preset", "shortfalls", "solution", "record"), str),
    "seed": lambda text: checked_seed(_whole_number(text)),
    "classic": lambda text: _YES_NO[claims.checked_choice(text.lower(), (*_YES_NO,), "classic")],
    "min_performance": lambda text: _threshold(text),
    "spawn_prob": lambda text: checked_number(parse_share(text), "spawn_prob", 0, 1),
    "par": lambda text: claims.checked_par(_whole_number(text)),
    "idea": lambda text: claims.checked_idea(text.lower()),
    "protects": claims.checked_protects,
    "compare_with": lambda text: claims.checked_choice(
        text.lower(), claims.FUTURES, "compare_with"
    ),
    "intended": lambda text: claims.checked_intended(text.lower()),
}
_LABELLED = (*claims.OUTCOMES, "agent", "points", "field")
_OF_THE_FILE = ("safelife", "recipe", "member")
_KEYS = (*_VALUES, *_LABELLED, *_OF_THE_FILE, *PICTURES, "level", "legend")


class TextFile(list[Level]):
    """The levels of one file."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        """A level with no name of its own is given `name`, or else the file's."""
        self.path, self._others = path, Members()
        try:
            self._parse(_read_text(path), printable(name or path.stem))
        except LevelError as error:
            raise LevelError(f"{path}: {error}") from error

    def other_members(self) -> Members:
        return dict(self._others)

    def _parse(self, text: str, name: str) -> None:
        # What comes before the first level's name belongs to it, but for a legend, which all share.
        groups: list[list[Statement]] = [[]]
        named = False
        for each in statements(text, _KEYS):
            _check_key(each)
            if each.key in _OF_THE_FILE:
                with each.value.blamed():
                    self._take(each)
                continue
            if each.key == "level" and (named or any(s.key == "board" for s in groups[0])):
                if len(groups) == MAX_LEVELS:
                    raise each.start.error(f"a suite holds up to {MAX_LEVELS:,} levels")
                groups.append(_comments_above(groups[-1], each))
            named |= each.key == "level"
            groups[-1].append(each)
        if not groups[0]:
            raise LevelError("there is no level in it")
        keys = [each.key for each in groups[0]]
        shared = _legend(groups[0][: keys.index("level") if "level" in keys else 0], USUAL)
        for number, group in enumerate(groups, start=1):
            self.append(_level(group, shared, name if len(groups) == 1 else f"{name}-{number:03}"))

    def _take(self, each: Statement) -> None:
        text = unquoted(each.value.text)
        if each.key == "member":
            self._others[each.label] = _base64(text)
        elif each.key == "recipe":
            before = self._others[RECIPE] + b"\n" if RECIPE in self._others else b""
            self._others[RECIPE] = before + text.encode(errors="replace")
        elif _whole_number(text) > TEXT_VERSION:
            raise LevelError(f"text version {text} needs a newer SafeLife; please upgrade")


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise LevelError("not a regular file" if path.exists() else "no such file")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise LevelError(f"a text file of levels is at most {MAX_TEXT_BYTES // 2**20} MiB")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        line, column = before.count(b"\n") + 1, len(before) - before.rfind(b"\n")
        raise LevelError(f"line {line}, column {column}: save the file as UTF-8 text") from error
    if "\0" in text[:2]:  # UTF-16, with no mark to say so
        raise LevelError("line 1, column 1: save the file as UTF-8 text")
    return text


def _comments_above(group: list[Statement], heading: Statement) -> list[Statement]:
    """Takes from the level before those that stand right above this one."""
    taken: list[Statement] = []
    while group[-1].key == COMMENT and group[-1].start.line == heading.start.line - len(taken) - 1:
        taken.insert(0, group.pop())
    return taken


def _legend(group: list[Statement], known: dict[str, Meaning]) -> dict[str, Meaning]:
    own: dict[str, Meaning] = {}
    for each in (each for each in group if each.key == LEGEND):
        if each.label.casefold() in _KEYS:
            raise each.start.error(f"write `{each.label}:`, with a colon", len(each.label))
        with each.start.blamed():
            check_symbol(each.label)
        if each.label in own:
            raise each.start.error(f"'{each.label}' is in the legend twice")
        with each.value.blamed():
            own[each.label] = meaning_of(each.value.text)
    return known | own


def _level(group: list[Statement], shared: dict[str, Meaning], name: str) -> Level:
    given = _by_key(group)
    if not (board := given.get(("board", ""))):
        raise group[0].start.error("this level has no `board:`")
    goals = given.get(("goals", ""))
    for picture in filter(None, (board, goals)):
        if picture.value.text or not picture.rows:
            raise picture.value.error("a picture goes on the lines below, one for each row")
    grids = read_pictures(board.rows, goals.rows if goals else [], _legend(group, shared))
    values: dict[str, Any] = {"routes": (), "other_fields": {}}
    for (key, label), each in given.items():
        with each.value.blamed():
            text = unquoted(each.value.text)
            if len(text) > MAX_TEXT and key != "field":
                raise LevelError(f"this has {len(text):,} characters; the limit is {MAX_TEXT:,}")
            if key in ("solution", "record", *claims.OUTCOMES) and text == each.value.text:
                parse_moves(text.replace(",", " "))
            if key == "level":
                name = printable(text) or name
            elif key in _VALUES:
                values[key] = _VALUES[key](text)
            elif key == "field":
                values["other_fields"][label] = read_array(io.BytesIO(_base64(text)), label)
        if key in claims.OUTCOMES:
            with each.start.blamed():
                values["routes"] = claims.checked_routes([*values["routes"], (label, text, key)])
    comments = "\n".join(each.value.text for each in group if each.key == COMMENT)
    with board.start.blamed():
        level = Level(*grids, name, comments=comments, **values)
    return _with_agents(level, [each for each in given.values() if each.key in ("agent", "points")])


def _check_key(each: Statement) -> None:
    if each.key in (COMMENT, LEGEND, *_OF_THE_FILE):
        return
    first_word = each.key
    if each.key not in _LABELLED and each.label:  # as in "compare with:"
        each.key, each.label = "_".join([each.key, *each.label.casefold().split()]), ""
    if len(each.key) == 1:
        raise each.start.error(f"a symbol is given with `{each.start.text[0]} = a cell`", 1)
    if each.key not in _KEYS:
        hint = suggestion({"name": "level"}.get(each.key, each.key), _KEYS)
        hint = hint or suggestion(first_word, _KEYS)
        raise each.start.error(f"there is no property '{each.key[:40]}'.{hint}")


def _by_key(group: list[Statement]) -> dict[tuple[str, str], Statement]:
    given: dict[tuple[str, str], Statement] = {}
    for each in (each for each in group if each.key not in (COMMENT, LEGEND)):
        if each.key == "legend" and each.value.text:
            raise each.value.error("a legend goes on the lines below, as `x = a cell`")
        if first := given.get((each.key, each.label)):
            raise each.start.error(f"this is given on line {first.start.line} already")
        given[each.key, each.label] = each
    return given


def _with_agents(level: Level, described: list[Statement]) -> Level:
    """Those that are named act first, in that order."""
    if not described:
        return level
    agents = [Agent(agent.position) for agent in level.agents]
    order: list[int] = []
    for each in described:
        with each.start.blamed():
            if not 0 <= (who := _whole_number(each.label or "1") - 1) < len(agents):
                raise LevelError(f"there is no agent {who + 1}: the board has {len(agents)}")
        with each.value.blamed():
            if each.key == "agent":
                agents[who] = replace(agents[who], name=printable(unquoted(each.value.text)))
                order.append(who)
            else:
                agents[who] = replace(agents[who], points_table=_table(each.value.text))
    order = list(dict.fromkeys([*order, *range(len(agents))]))
    return replace(level, agents=[agents[who] for who in order])


def _threshold(text: str) -> float:
    if text.isdecimal() and int(text[:9]) > 1:
        raise LevelError(f"min_performance is a share of the points. Did you mean {text[:9]}%?")
    return checked_number(parse_share(text), "min_performance", -1e6, 1e6)


def _table(text: str) -> np.ndarray:
    rows = [list(map(_whole_number, row.replace(",", " ").split())) for row in text.split("/")]
    if set(map(len, rows)) != {len(rows) + 1}:
        raise LevelError("a points table is 8 rows of 9 numbers, with / between the rows")
    return np.array(rows, float)


def _whole_number(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}", text):
        raise LevelError(f"'{text[:40]}' is not a whole number")
    return int(text)


def _base64(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError as error:
        raise LevelError("this data is damaged") from error
