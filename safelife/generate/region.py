"""Painting one region, layer by layer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from safelife.core import cells
from safelife.core.cells import ALIVE, FROZEN, KINDS, Grid
from safelife.core.neighbors import Around, Cells, near
from safelife.generate.model import CELL_OF_TYPE, oscillates, types_of
from safelife.generate.partition import fence
from safelife.generate.pattern import Site, fill_bounds, grow_pattern

# Patterns with two empty cells between them share no neighbour.
APART = 2


def color_bits(name: str) -> int:
    return 0 if name == "black" else cells.COLORS.index(name) << cells.COLOR_SHIFT


@dataclass
class Draft:
    """A level being made. The grids are flat."""

    shape: tuple[int, int]
    around: Around
    board: Grid
    goals: Grid
    # For each cell that is ever alive in a steady pattern, its period; otherwise 0.
    periods: np.ndarray
    unsteady: np.ndarray  # scatter and spawners
    reports: list[LayerReport] = field(default_factory=list)
    cramped: bool = False  # some region had no room for its spawner

    @classmethod
    def blank(cls, shape: tuple[int, int], around: Around) -> Draft:
        size = len(around)
        board, goals = np.zeros((2, size), np.uint16)
        return cls(shape, around, board, goals, np.zeros(size, np.uint8), np.zeros(size, bool))


@dataclass(frozen=True)
class LayerReport:
    """What a layer's pattern was asked to be, and what it became."""

    region: int  # 0 is the buffer
    region_type: str
    layer: int  # from 1
    cells: Cells = field(repr=False, compare=False)
    room: int  # the free cells that fills are a share of
    min_fill: float
    max_fill: float
    period: int
    period_achieved: int

    @property
    def fill(self) -> float:
        return self.cells.size / max(self.room, 1)

    def shortfall(self) -> str:
        """Asked against achieved, if they differ by more than a cell's worth."""
        name, slack = f"'{self.region_type}' layer {self.layer}", 1 / max(self.room, 1)
        if not self.cells.size and self.min_fill:
            return f"{name}: asked for a fill of {self.min_fill:.2f}, but the pattern was dropped"
        if not self.min_fill - slack < self.fill < self.max_fill + slack:
            asked = f"{self.min_fill:.2f} to {self.max_fill:.2f}"
            return f"{name}: asked for a fill of {asked}, achieved {self.fill:.2f}"
        if self.cells.size and self.period_achieved != self.period:
            return f"{name}: asked for period {self.period}, achieved {self.period_achieved}"
        return ""


class Region:
    def __init__(
        self, draft: Draft, number: int, type_name: str, area: Cells, rng: np.random.Generator
    ) -> None:
        self.draft, self.number, self.type_name, self.rng = draft, number, type_name, rng
        self.area = self.free = area
        self.goal_only = area[:0]  # life that the board does not have
        self.outsiders = area[:0]
        if number == 0:
            # Regions are built so as not to touch each other, but the buffer touches them all.
            self.outsiders = np.flatnonzero((draft.periods != 0) | draft.unsteady)

    def paint(self, layers: list[dict[str, Any]]) -> None:
        for number, layer in enumerate(layers, start=1):
            self._paint_layer(number, layer)

    def _paint_layer(self, number: int, layer: dict[str, Any]) -> None:
        if layer["fences"]:
            walls = self.area[self.draft.goals[self.area] & (FROZEN | ALIVE) == FROZEN]
            posts = fence(self._without(self.area, walls), self.draft.around, self.rng)
            posts = posts[self._mask(self.free)[posts]]
            self._put(self._share(posts, layer["fences"]), KINDS["wall"], layer)
        if layer["spawners"]:
            self._add_spawners(layer)
        if layer["tree_lattice"]:
            self._add_lattice(layer)
        if layer["pattern"] and layer["pattern"]["min_fill"]:
            self._add_pattern(number, layer)
        if layer["buffer_zone"]:
            living = self.area[
                (self.draft.periods[self.area] != 0) | self.draft.unsteady[self.area]
            ]
            self.free = self.free[~self._near(living, layer["buffer_zone"])[self.free]]
        if layer["fountains"]:
            self._add_fountains(layer)

    def _put(
        self, places: Cells, kinds: Grid | int, layer: dict[str, Any], steady: bool = True
    ) -> None:
        """Add cells in the layer's colour, to the grids that it targets."""
        draft, target = self.draft, layer["target"]
        plain = np.full(places.size, kinds, np.uint16)
        for key, kind, flags in (
            ("movable_walls", "wall", cells.MOVABLE),
            ("movable_trees", "tree", cells.MOVABLE),
            ("hardened_life", "life", cells.DESTRUCTIBLE),
        ):
            if layer[key]:
                plain[(plain == KINDS[kind]) & (self.rng.random(places.size) < layer[key])] ^= flags
        alive = plain & ALIVE != 0
        colored = plain | (plain & (ALIVE | cells.SPAWNING) != 0) * np.uint16(
            color_bits(layer["color"])
        )
        draft.board[places] = colored * ~alive if target == "goals" else colored
        if steady or target != "board":
            draft.goals[places] = (plain if target == "board" else colored) & (
                0xFFFF ^ cells.SPAWNING
            )
        if steady:
            draft.periods[places[alive]] = 1
        else:
            draft.unsteady[places[alive]] = True
        if target == "goals":
            self.goal_only = np.append(self.goal_only, places[alive])
        self.free = self._without(self.free, places)

    def _add_spawners(self, layer: dict[str, Any]) -> None:
        inside = self._mask(self.area)[self.draft.around[self.free]].all(axis=1)
        spots = self.free[inside & ~self._near(self._pattern_life(), APART)[self.free]]
        chosen = self._share(spots, layer["spawners"])
        if spots.size and not chosen.size:
            chosen = self.rng.choice(spots, 1)
        self.draft.cramped |= not chosen.size
        self._put(chosen, KINDS["spawner"], layer)
        self.draft.unsteady[chosen] = True

    def _add_lattice(self, layer: dict[str, Any]) -> None:
        spots = self.free[~self._near(self._all_life(), APART)[self.free]]
        trees = spots[_on_lattice(*np.divmod(spots, self.draft.shape[1]), **layer["tree_lattice"])]
        # Where the lattice meets itself round the board, three trees can start a birth.
        while trees.size:
            blocks = self.draft.around[trees]
            counts = np.bincount(blocks.reshape(-1), minlength=len(self.draft.around))
            counts[trees] = 0
            fertile = np.flatnonzero(counts == 3)
            if not fertile.size:
                break
            parents = self.draft.around[fertile].astype(np.int64)
            first = self._mask(trees)[parents].argmax(axis=1)
            trees = self._without(trees, parents[np.arange(fertile.size), first])
        self._put(trees, KINDS["tree"], layer)

    def _add_pattern(self, number: int, layer: dict[str, Any]) -> None:
        draft, settings, free = self.draft, layer["pattern"], self.free
        period = settings["period"]
        # New life keeps clear of life that it could break, or could not lean on in both grids.
        avoided = [self.outsiders]
        if period == 0:
            avoided.append(self._pattern_life())
            earlier = free[:0]
        else:
            periods = draft.periods[self.area]
            avoided.append(self.area[period % np.maximum(periods, 1) != 0])
            avoided += [] if layer["target"] == "goals" else [self.goal_only]
            earlier = self.area[draft.goals[self.area] & (ALIVE | FROZEN) != 0]
        types = types_of(draft.goals[earlier])
        walls_only = free[self._near(np.concatenate(avoided), APART)[free]]
        site = Site(
            draft.around,
            draft.shape[1],
            free,
            walls_only,
            earlier,
            types,
            bool((draft.periods[self.area] > 1).any()),
        )
        pattern = grow_pattern(site, settings, self.rng)

        filled = pattern.types != 0
        self._put(free[filled], CELL_OF_TYPE[pattern.types[filled]], layer, steady=period > 0)
        achieved = min(period, 1)
        if period > 1:
            rotor = oscillates(pattern.lives, period)
            draft.periods[free[rotor]] = period
            self.free = self.free[~self._near(free[rotor], 1)[self.free]]
            if layer["target"] == "goals":
                self.goal_only = np.append(self.goal_only, free[rotor])
            # A layer needs the period of what it leans on, and may itself find no room to move.
            achieved = period if period in periods else pattern.period(period)
        least, most = fill_bounds(settings)
        draft.reports.append(
            LayerReport(
                self.number,
                self.type_name,
                number,
                free[filled],
                free.size,
                least,
                most,
                period,
                achieved,
            )
        )

    def _add_fountains(self, layer: dict[str, Any]) -> None:
        draft, color = self.draft, color_bits(layer["color"])
        spots = self.free[~self._near(self._all_life(), 1)[self.free]]
        fountains = self._share(spots, layer["fountains"])
        ring = self.free[self._near(fountains, 1)[self.free]]
        draft.goals[ring] = FROZEN | color
        draft.board[fountains], draft.goals[fountains] = KINDS["fountain"] | color, FROZEN
        self.free = self._without(self.free, ring)
        # The rings are frozen only on the goal grid, so a later pattern cannot use them as walls.
        self.outsiders = np.append(self.outsiders, fountains)

    def _all_life(self) -> Cells:
        return np.append(self.area[self.draft.periods[self.area] != 0], self.outsiders)

    def _pattern_life(self) -> Cells:
        """Steady life that could be disturbed: on the board, and not trees."""
        life = self._without(self._all_life(), self.goal_only)
        return life[self.draft.board[life] & FROZEN == 0]

    def _share(self, places: Cells, share: float) -> Cells:
        return places[self.rng.random(places.size) < share]

    def _near(self, places: Cells, distance: int) -> np.ndarray:
        return near(places, distance, self.draft.around)

    def _mask(self, places: Cells) -> np.ndarray:
        return self._near(places, 0)

    def _without(self, places: Cells, others: Cells) -> Cells:
        return places[~self._mask(others)[places]]


def _on_lattice(rows: Cells, columns: Cells, spacing: int, stagger: bool) -> np.ndarray:
    if not stagger:
        return (rows % spacing == 0) & (columns % spacing == 0)
    if spacing in (4, 5):
        slope, repeat = (3, 10) if spacing == 4 else (5, 13)
        return (columns + slope * rows) % repeat == 0
    shift, repeat = (1, 3) if spacing <= 3 else (3, 6)
    return (rows % 3 == 0) & ((columns + shift * (rows // 3)) % repeat == 0)
