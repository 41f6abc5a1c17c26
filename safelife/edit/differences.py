"""What differs between two sets of levels, in lines for a person to read."""

import difflib
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import fields

import numpy as np

from safelife.core import cells
from safelife.core.cell_words import cell_words
from safelife.core.grids import size_text
from safelife.core.level import Level
from safelife.core.points import DEFAULT_TABLE
from safelife.files.symbols import draw
from safelife.support.text import counted

_LISTED_CELLS, _WIDEST_PICTURE = 20, 36
_NOT_PLAIN = ("board", "goals", "name", "agents", "routes", "other_fields")


def differences(old: Sequence[Level], new: Sequence[Level], stems: Sequence[str]) -> Iterator[str]:
    """Levels with no name take their file's `stem`, which is no difference."""
    names = [
        [level.name.removeprefix(stem) for level in levels]
        for levels, stem in zip((old, new), stems, strict=True)
    ]
    pairs = _pairs(old, new, names)
    for i in sorted(set(range(len(old))) - set(pairs.values())):
        yield f"{old[i].name}: removed"
    order = list(pairs.values())
    runs = difflib.SequenceMatcher(None, sorted(order), order, False).get_matching_blocks()
    stayed = {i for _, start, size in runs for i in order[start : start + size]}
    for j, level in enumerate(new):
        if j not in pairs:
            yield f"{level.name}: added"
            continue
        i = pairs[j]
        lines = list(_changes(old[i], level))
        if old[i].name != level.name and names[0][i] != names[1][j]:
            lines.insert(0, f"renamed from {old[i].name}")
        if i not in stayed:
            lines.insert(0, f"moved from place {i + 1} to {j + 1}")
        yield from [f"{level.name}: changed", *(f"  {line}" for line in lines)] if lines else ()


def _pairs(old: Sequence[Level], new: Sequence[Level], names: list[list[str]]) -> dict[int, int]:
    """New index -> old: by name, then by how they play. Two lone levels are always a pair."""
    if len(old) == len(new) == 1:
        return {0: 0}
    pairs: dict[int, int] = {}
    full = [[level.name for level in levels] for levels in (old, new)]
    prints = [[level.fingerprint() for level in levels] for levels in (old, new)]
    for before, after in (full, names, prints):
        taken, free = set(pairs.values()), defaultdict[str, deque[int]](deque)
        for i, key in enumerate(before):
            free[key] += [] if i in taken else [i]
        for j, key in enumerate(after):
            if j not in pairs and free[key]:
                pairs[j] = free[key].popleft()
    return dict(sorted(pairs.items()))


def _changes(old: Level, new: Level) -> Iterator[str]:
    before, after = _properties(old), _properties(new)
    for name in before | after:
        if before.get(name) != after.get(name):
            yield f"{name}: {before.get(name) or '(none)'} -> {after.get(name) or '(none)'}"
    for name in old.other_fields.keys() | new.other_fields.keys():
        was, now = (np.asarray(level.other_fields.get(name)) for level in (old, new))
        if was.tobytes() != now.tobytes() and was.tolist() != now.tolist():
            yield f"your field '{name}' differs"
    if old.board.shape != new.board.shape:
        yield f"size: {size_text(old.board.shape)} -> {size_text(new.board.shape)}"
    else:
        yield from _cell_changes(old, new)


def _properties(level: Level) -> dict[str, str]:
    values = {f.name: getattr(level, f.name) for f in fields(Level) if f.name not in _NOT_PLAIN}
    texts = {
        name: ", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
        for name, value in values.items()
    }
    places = sorted(agent.position for agent in level.agents)
    order = [places.index(agent.position) + 1 for agent in level.agents]
    texts["order of agents"] = " ".join(map(str, order)) if order != sorted(order) else ""
    for number, agent in enumerate(level.agents, start=1):
        texts[f"agent {number}"] = agent.name
        for goal, row in zip(cells.COLORS, (agent.points_table).tolist(), strict=True):
            if row != DEFAULT_TABLE[cells.COLORS.index(goal)].tolist():
                texts[f"agent {number}'s points on {goal}"] = " ".join(map(str, row))
    return texts | {f"route '{r.name}'": f"{r.moves} ({r.expect})" for r in level.routes}


def _cell_changes(old: Level, new: Level) -> Iterator[str]:
    for what, before, after in (("", old.board, new.board), ("goal at ", old.goals, new.goals)):
        places = np.argwhere(before != after)
        for row, column in places[:_LISTED_CELLS].tolist():
            was, now = (cell_words(int(grid[row, column])) for grid in (before, after))
            yield f"{what}row {row}, column {column}: {was} -> {now}"
        if len(places) > _LISTED_CELLS:
            yield f"and {counted(len(places) - _LISTED_CELLS, 'more cell')}"
    changed = ((old.board != new.board) | (old.goals != new.goals)).any(axis=1)
    if changed.any() and max(old.board.shape) <= _WIDEST_PICTURE:
        # Drawn as one, so that a symbol means the same on both sides.
        both = draw(np.vstack([old.board, new.board]), np.vstack([old.goals, new.goals])).board
        for row, differs in enumerate(changed):
            yield f"  {both[row]}  {'->' if differs else '  '}  {both[row + len(changed)]}"
