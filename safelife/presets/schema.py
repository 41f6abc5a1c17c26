"""Every generator parameter: its type, its default and what it does.

docs/parameters.md is made from this: `python -m safelife.presets.reference > docs/parameters.md`.
"""

from typing import Any

from safelife.core.cells import COLORS
from safelife.core.grids import MAX_SIDE, MIN_SIDE
from safelife.core.level import MAX_AGENTS, MAX_POINTS
from safelife.core.points import DEFAULT_TABLE
from safelife.presets.random_values import possibilities
from safelife.presets.types import Field, Flag, ListOf, NamedTable, NameIn, Number, Section, Word

MAX_PERIOD = 8
MAX_REGIONS = 1000

SHARE = Number(0, 1)
COLOR = Word(("black", *COLORS))
PENALTY = ListOf(Number(-1000, 1000), "numbers", 2, 2)
AGENT_FLAGS = (
    *("preserving", "inhibiting", "alive", "pushable", "pullable", "destructible", "spawning"),
    *("agent", "frozen"),
)


def _always_above(first: Any, second: Any) -> bool:
    return min(possibilities(first)) > max(possibilities(second))


def _check_fills(pattern: dict[str, Any]) -> str | None:
    if pattern["max_fill"] is not None and _always_above(pattern["min_fill"], pattern["max_fill"]):
        return "min_fill is above max_fill"
    return None


def _check_region_counts(values: dict[str, Any]) -> str | None:
    if _always_above(values["min_regions"], values["max_regions"]):
        return f"min_regions is above max_regions ({max(possibilities(values['max_regions']))})"
    return None


PATTERN = Section(
    {
        "period": Field(
            Number(0, MAX_PERIOD, whole=True),
            1,
            "1 for still lifes, 2 or more for oscillators, 0 for unstable scatter.",
        ),
        "min_fill": Field(SHARE, 0.2, "Least share of the free cells to fill. 0 adds nothing."),
        "max_fill": Field(
            Number(0, 2), None, "Greatest share to fill. Twice `min_fill` if not given."
        ),
        "temperature": Field(
            Number(0.001, 1000),
            0.5,
            "Higher gives larger, more intricate patterns; below about 0.3, small simple ones.",
        ),
        "alive": Field(
            PENALTY,
            [0, 0],
            "How much the search avoids adding life. The first number holds while the pattern has "
            "no life, and the second when it is all life.",
        ),
        "wall": Field(PENALTY, [100, 100], "The same, for walls."),
        "tree": Field(PENALTY, [100, 100], "The same, for trees."),
        "osc_bonus": Field(Number(-100, 100), 0.3, "Reward for each oscillating cell."),
        "max_iter": Field(
            Number(0, 10**6), 40, "Changes an attempt may make, per free cell and period."
        ),
        "num_retries": Field(
            Number(0, 1000, whole=True), 10, "Further attempts, each a little relaxed."
        ),
    },
    optional=True,
    check=_check_fills,
)

LATTICE = Section(
    {
        "spacing": Field(Number(1, MAX_SIDE, whole=True), 5, "Distance between trees."),
        "stagger": Field(Flag(), True, "Offset the rows. Staggered spacings run from 3 to 6."),
    },
    optional=True,
    shorthand=True,
)

LAYER = Section(
    {
        "color": Field(
            COLOR, "black", "Colour of the layer's life, trees, spawners and fountains."
        ),
        "fences": Field(
            SHARE,
            0,
            "How much of a fence to put round the region. A whole fence has gaps that let agents "
            "through, but not life.",
        ),
        "spawners": Field(SHARE, 0, "Chance of a spawner in each interior cell; at least one."),
        "tree_lattice": Field(LATTICE, None, "Regular trees, which make disturbed life spread."),
        "pattern": Field(PATTERN, None, "Still lifes, oscillators or scatter."),
        "movable_walls": Field(SHARE, 0, "Share of the layer's walls that become crates."),
        "movable_trees": Field(SHARE, 0, "Share of its trees that become plants."),
        "hardened_life": Field(SHARE, 0, "Share of its life that cannot be removed directly."),
        "buffer_zone": Field(
            Number(0, MAX_SIDE, whole=True), 0, "Later layers keep this far from all life so far."
        ),
        "target": Field(
            Word(("board", "goals", "both")),
            "board",
            "Where the layer goes. With `goals`, only its walls are on the board as well.",
        ),
        "fountains": Field(SHARE, 0, "Chance in each free cell of a fountain ringed with goals."),
    }
)

AGENT_TYPE = Section(
    {
        "color": Field(COLOR, "black", "Colour of the agent and of the life it makes."),
        "flags": Field(
            ListOf(Word(AGENT_FLAGS), f"flags: {', '.join(AGENT_FLAGS[:-2])}", 0, 20),
            ["preserving", "inhibiting"],
            "Agents are always frozen as well.",
        ),
        "points_table": Field(
            ListOf(
                ListOf(Number(-MAX_POINTS, MAX_POINTS, True), "numbers", 9, 9), "rows of 9", 8, 8
            ),
            DEFAULT_TABLE.tolist(),
            "A row per goal colour; a column per colour of life, then one for a dead cell.",
        ),
    }
)

PARTITIONING = Section(
    {
        "min_regions": Field(Number(0, MAX_REGIONS, whole=True), 2, "Fewest regions."),
        "max_regions": Field(Number(1, MAX_REGIONS, whole=True), 5, "Most regions."),
        "alpha": Field(Number(0, 10**6), 1, "Higher starts new regions sooner, so makes more."),
    },
    check=_check_region_counts,
)

# The defaults at this level are in levels/presets/_defaults.yaml.
PRESET = Section(
    {
        "board_shape": Field(
            ListOf(Number(MIN_SIDE, MAX_SIDE, whole=True), f"sides of up to {MAX_SIDE:,}", 2, 2),
            None,
            "Rows and columns.",
        ),
        "min_performance": Field(
            Number(-(10**6), 1), None, "Share of the available points that opens the exit."
        ),
        "partitioning": Field(PARTITIONING, None, "How the board is split into regions."),
        "starting_region": Field(
            NameIn("named_regions", True),
            None,
            "Type of the first region; null for as the others.",
        ),
        "later_regions": Field(NameIn("named_regions", True), None, "Type of each other region."),
        "buffer_region": Field(
            NameIn("named_regions", True), None, "Type for the space between regions."
        ),
        "named_regions": Field(
            NamedTable(ListOf(LAYER, "layers", 0, 100), "lists of layers"),
            None,
            "Region types. Layers are painted in order.",
        ),
        "agents": Field(
            ListOf(NameIn("agent_types"), "names in agent_types", 0, MAX_AGENTS),
            None,
            "One entry for each agent.",
        ),
        "agent_types": Field(NamedTable(AGENT_TYPE, "agent types"), None, "Kinds of agent."),
    }
)
