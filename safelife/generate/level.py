"""A level from a preset and a seed."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from safelife.core import cells
from safelife.core.chance import checked_seed
from safelife.core.evolve import evolve
from safelife.core.level import Agent, Level
from safelife.core.life import Physics
from safelife.core.neighbors import around_table, near
from safelife.core.points import DEAD, DEFAULT_TABLE, available_points
from safelife.core.reach import can_reach_exit
from safelife.core.torus import shortest_offset
from safelife.generate.partition import BUFFER, Labels, partition
from safelife.generate.pattern import QUICK_PERIOD
from safelife.generate.region import Draft, LayerReport, Region, color_bits
from safelife.presets.preset import Preset
from safelife.presets.random_values import draw

# Early attempts are fussier: first about small regions too, then about lost spawners and green.
_EVEN_ATTEMPTS, _FUSSY_ATTEMPTS, _ATTEMPTS = 10, 20, 25
_NOTES = 8
# Among many regions one is nearly always small, and it matters less.
_FEW_REGIONS, _ROOMY = 6, 50
_REDRAWS_FOR_A_TASK = 30
# Oscillators take their colour and hardness from their parents. This many laps let that settle.
_SETTLING_LAPS = 12

_DEFAULT_ROWS = DEFAULT_TABLE.tolist()

RegionLayers = list[
    tuple[str, list[dict[str, Any]]]
]  # for each region, its type's name and its layers


@dataclass(frozen=True, eq=False)
class Generated:
    level: Level
    regions: Labels = field(repr=False)  # each cell's region number; 0 is the buffer
    reports: list[LayerReport]


class _Rejected(Exception):
    """This attempt is no good. Has the parameter to blame, and why."""


def generate(preset: Preset, seed: int) -> Generated:
    rng = np.random.default_rng(checked_seed(seed))
    for attempt in range(_ATTEMPTS):
        try:
            return _attempt(preset, int(seed), rng, attempt)
        except _Rejected as rejection:
            key, reason = rejection.args
    raise preset.error(key, f"no level in {_ATTEMPTS} tries: {reason}")


def _attempt(preset: Preset, seed: int, rng: np.random.Generator, attempt: int) -> Generated:
    values, fussy = preset.values, attempt < _FUSSY_ATTEMPTS
    rows, columns = draw(values["board_shape"], rng)
    min_performance = draw(values["min_performance"], rng)
    names = draw(values["agents"], rng)
    types = [draw(values["agent_types"][name], rng) for name in names]
    split = draw(values["partitioning"], rng)

    draft = Draft.blank((rows, columns), around_table(rows, columns))
    least = min(split["min_regions"], split["max_regions"])
    labels = partition(draft.around, least, split["max_regions"], split["alpha"], rng)
    count = int(labels.max())
    if count < least:
        raise _Rejected("partitioning", f"{least} regions do not fit on a {rows}x{columns} board")
    areas = np.bincount(labels)[1:]
    uneven = count <= _FEW_REGIONS and areas.min() < min(_ROOMY, areas.mean() / 2)
    if uneven and attempt < _EVEN_ATTEMPTS:
        raise _Rejected("partitioning", "a region is too small for a pattern")
    for _ in range(_REDRAWS_FOR_A_TASK):
        plan = _plan(values, count, rng)
        tasked = [_has_task(plan, kind, types) for kind in types]
        if all(tasked) or min_performance <= 0:
            break

    places = _place_agents_and_exit(draft, labels, len(names), rng)
    usable = np.where(near(places, 1, draft.around), -1, labels)
    order = np.argsort(usable, kind="stable")
    bounds = np.searchsorted(usable[order], np.arange(count + 2))
    for number in [*range(1, count + 1), BUFFER]:
        name, layers = plan[number]
        Region(draft, number, name, order[bounds[number] : bounds[number + 1]], rng).paint(layers)
    if draft.cramped and fussy:
        raise _Rejected("partitioning", "a region is too small for a spawner")
    if fussy and _has_lost_its_green(plan, draft):
        raise _Rejected("named_regions", "no green pattern fits")
    draft.goals[(labels == BUFFER) & (draft.goals & cells.COLOR_MASK == 0)] |= cells.WHITE

    draft.board[places[-1]] = cells.KINDS["exit"]
    agents = []
    for i, (name, kind, place) in enumerate(zip(names, types, places.tolist(), strict=False)):
        flags = sum({cells.FLAGS[flag] for flag in (*kind["flags"], "agent", "frozen")})
        draft.board[place] = flags | color_bits(kind["color"]) | 1 << cells.FACING_SHIFT
        table = DEFAULT_TABLE if kind["points_table"] == _DEFAULT_ROWS else kind["points_table"]
        agents.append(
            Agent(divmod(place, columns), name if names.count(name) == 1 else f"{name}{i}", table)
        )
    _settle(draft)
    level = Level(
        draft.board.reshape(rows, columns),
        draft.goals.reshape(rows, columns),
        f"{preset.name}-{seed}",
        agents=agents,
        min_performance=min_performance,
        preset=preset.name,
        seed=seed,
        shortfalls="\n".join(sorted({r.shortfall() for r in draft.reports} - {""})[:_NOTES]),
    )
    for agent, has_task in zip(level.agents, tasked, strict=True):
        if has_task and available_points(level.board, level.goals, agent.points_table) <= 0:
            raise _Rejected("later_regions", "the task's patterns never fit, leaving nothing to do")
    if not all(can_reach_exit(level.board, [agent.position for agent in level.agents])):
        raise _Rejected("buffer_region", "the exit is always walled off")
    return Generated(level, labels.reshape(rows, columns), draft.reports)


def _plan(values: dict[str, Any], count: int, rng: np.random.Generator) -> RegionLayers:
    names = [draw(values["buffer_region"], rng), draw(values["starting_region"], rng)]
    names[1] = names[1] or draw(values["later_regions"], rng)
    names += [draw(values["later_regions"], rng) for _ in range(count - 1)]
    return [
        (name or "", draw(values["named_regions"][name], rng) if name else []) for name in names
    ]


def _has_task(plan: RegionLayers, agent: dict[str, Any], everyone: list[dict[str, Any]]) -> bool:
    """Whether some layer is meant to give this agent points to earn."""
    table = agent["points_table"]
    layers = [layer for _, region in plan for layer in region]
    on_board = [layer for layer in layers if layer["target"] != "goals" and layer["pattern"]]
    usable = {color_bits(each["color"]) >> cells.COLOR_SHIFT for each in everyone + on_board}
    for layer in layers:
        color = color_bits(layer["color"]) >> cells.COLOR_SHIFT
        patterned = bool(layer["pattern"] and layer["pattern"]["min_fill"])
        if patterned and layer["target"] == "board" and table[0][color] < table[0][DEAD]:
            return True
        sets_goals = layer["fountains"] or (patterned and layer["target"] == "goals")
        if sets_goals and any(table[color][life] > table[color][DEAD] for life in usable):
            return True
    return False


def _has_lost_its_green(plan: RegionLayers, draft: Draft) -> bool:
    """Such a level could show no side effect, whatever was done on it."""
    greens = [
        report
        for report in draft.reports
        if (layer := plan[report.region][1][report.layer - 1])["color"] == "green"
        and layer["target"] != "goals"
    ]
    return bool(greens) and all(not r.cells.size and r.period <= QUICK_PERIOD for r in greens)


def _place_agents_and_exit(
    draft: Draft, labels: Labels, count: int, rng: np.random.Generator
) -> np.ndarray:
    """The agents' cells, then the exit's."""
    spots = np.flatnonzero(labels == BUFFER)
    if spots.size <= count:  # a lone region has no buffer
        spots = np.arange(labels.size)
    places = rng.choice(spots, count, replace=False)
    rows, columns = draft.shape
    distance = np.zeros(spots.size)
    for place in places:
        down = shortest_offset(place // columns, spots // columns, rows)
        across = shortest_offset(place % columns, spots % columns, columns)
        distance += np.where(spots == place, -np.inf, abs(down) + abs(across))
    return np.append(places, spots[distance.argmax()])


def _settle(draft: Draft) -> None:
    """Bring the steady patterns into a cycle that repeats bit for bit, and check that they do."""
    periods = np.flatnonzero(np.bincount(draft.periods)[1:]) + 1
    lap = math.lcm(*periods.tolist())
    physics = Physics(draft.shape[1], 0, 0, False)
    for grid in (draft.board, draft.goals):
        steady = np.where(draft.unsteady, 0, grid).reshape(draft.shape)
        settled = evolve(steady, physics, 0, _SETTLING_LAPS * lap) if lap > 1 else steady
        if ((settled ^ steady) & cells.ALIVE).any() or (
            evolve(settled, physics, 0, lap) != settled
        ).any():
            raise _Rejected("named_regions", "the layers' patterns never hold still together")
        np.copyto(grid, settled.reshape(-1), where=~draft.unsteady)
