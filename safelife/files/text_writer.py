"""Writing levels in the text form. See docs/file-formats.md."""

import base64
import io
import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import fields

import numpy as np

from safelife.core.claims import kind_words
from safelife.core.level import Level
from safelife.core.moves import LETTERS
from safelife.core.points import DEFAULT_TABLE
from safelife.files.npz import Members
from safelife.files.symbols import USUAL_WORDS, draw, words_for

TEXT_VERSION = 1
MAX_TEXT_BYTES = 2**28
RECIPE = "recipe.txt"
PROSE = ("title", "chapter", "lesson", "hint", "exceptions")
_KEY = [f"{symbol} {words.replace('empty on ', '')}" for symbol, words in USUAL_WORDS.items()]
# The same in every file, so that a changed cell changes no line of it.
HEADING = [
    f"// {line.replace('·', ' ')}"
    for line in textwrap.wrap("   ".join(entry.replace(" ", "·") for entry in _KEY), 96)
]
_BEFORE = (
    *(*PROSE, "preset", "seed", "shortfalls", "classic", "min_performance", "spawn_prob"),
    *("protects", "compare_with", "intended", "idea"),
)
_LIKE_AN_ENTRY = re.compile(r".*[:=]")
_DEFAULTS = {field.name: field.default for field in fields(Level)}


def format_levels(levels: Iterable[Level], others: Members) -> str:
    lines = [f"safelife: {TEXT_VERSION}", *HEADING]
    for name, data in others.items():
        if name == RECIPE and (text := data.decode(errors="replace")).encode() == data:
            lines += [f"recipe: {_quoted(line)}" for line in text.split("\n")]
        else:
            lines.append(f"member {_label(name)}: {base64.b64encode(data).decode()}")
    for level in levels:
        lines += ["", *_level_lines(level)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _level_lines(level: Level) -> Iterator[str]:
    yield f"level: {_quoted(level.name)}"
    yield from (f"// {line}" for line in level.comments.splitlines())
    yield from _properties(level, _BEFORE)
    drawing = draw(level.board, level.goals)
    for title, rows in (("board", drawing.board), ("goals", drawing.goals)):
        yield from [f"{title}:", *(f"  {row}" for row in rows)] if rows else ()
    yield from (f"{symbol} = {words_for(meaning)}" for symbol, meaning in drawing.legend.items())
    yield from _agent_lines(level)
    yield from _properties(level, ("par", "solution", "record"))
    for route in level.routes:
        yield f"{route.expect} {_label(route.name)}: {_moves(route.moves)}"
    for name, array in level.other_fields.items():
        np.save(packed := io.BytesIO(), array, allow_pickle=False)
        yield f"field {_label(name)}: {base64.b64encode(packed.getvalue()).decode()}"


def _properties(level: Level, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if (value := getattr(level, name)) == _DEFAULTS[name]:
            continue
        if name == "protects":
            value = [kind_words(kind) for kind in value]
        if isinstance(value, list | tuple):
            value = ", ".join(value)
        quote = _moves if name in ("solution", "record") else _quoted
        text = quote(value) if isinstance(value, str) else json.dumps(value)
        parts = textwrap.wrap(text, 88, break_long_words=False, break_on_hyphens=False)
        plain = text == value and " ".join(parts) == text and "//" not in text
        # A later line that looked like a property or a legend would be refused.
        if name in PROSE and plain and not any(map(_LIKE_AN_ENTRY.match, parts[1:])):
            text = "\n  ".join(parts)
        yield f"{name}: {text}"


def _agent_lines(level: Level) -> Iterator[str]:
    """Agents are numbered in reading order, and listed in the order in which they act."""
    places = sorted(agent.position for agent in level.agents)
    usual = [(place, f"agent{i}") for i, place in enumerate(places)]
    named = usual != [(agent.position, agent.name) for agent in level.agents]
    for agent in level.agents:
        number = places.index(agent.position) + 1
        if named:
            yield f"agent {number}: {_quoted(agent.name)}"
        if not np.array_equal(agent.points_table, DEFAULT_TABLE):
            rows = (" ".join(map(str, row)) for row in agent.points_table.tolist())
            yield f"points {number}: {' / '.join(rows)}"


def _quoted(text: str) -> str:
    """As it is, unless it would not read back so."""
    plain = text.isprintable() and text == text.strip() and not text.startswith('"')
    return text if plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _moves(text: str) -> str:
    """Moves in quotes are not checked, so that even broken ones can be kept."""
    return _quoted(text) if set(text) <= set(f"{LETTERS}, ") else json.dumps(text)


def _label(text: str) -> str:
    """What stands before a colon."""
    return json.dumps(text) if not text or ":" in text or "=" in text else _quoted(text)
