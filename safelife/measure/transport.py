"""The earth mover's distance on a torus. POT's one home: it takes a second to import."""

import functools
from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from safelife.core.arrays import Floats, Ints
from safelife.core.jit import inline, kernel
from safelife.support.errors import LimitError

DISTANCE_SCALE = 5.0
MAX_DIFFERING_CELLS = 20_000

# Leaving a unit unmatched costs half at each end: never less than moving it, at tanh < 1.
_UNMATCHED = 0.5
_ALL_ROUTES_UP_TO = 40_000
# For each cell on the side that has more cells, and on the side that has fewer.
_NEW_ROUTES = 3, 20
_MOST_LOSS = 0.02  # a route that only just loses is offered too, as it may pay next time
_TOLERANCE = 1e-9
_OPTIMAL = 1
_SOLVER_OPTIONS = {"log": True, "check_marginals": False, "center_dual": False, "numItermax": 2**62}


def earth_movers_distance(surplus: NDArray[np.integer]) -> float:
    """The cost of levelling a grid of signed amounts: one density map minus the other.

    Moving a unit d cells costs tanh(d / 5). Each unit by which the totals differ costs 1.
    """
    amounts = surplus.reshape(-1)
    sources, sinks = np.flatnonzero(amounts > 0), np.flatnonzero(amounts < 0)
    imbalance = abs(float(amounts.sum()))
    if not sources.size or not sinks.size:
        return imbalance
    if sources.size + sinks.size > MAX_DIFFERING_CELLS:
        raise LimitError(
            f"the two futures differ in {sources.size + sinks.size:,} cells; "
            f"side effects are measured up to {MAX_DIFFERING_CELLS:,}"
        )
    few_routes = sources.size * sinks.size > _ALL_ROUTES_UP_TO
    if few_routes:  # in reading order, each route would beat the last, and need ranking
        shuffled = np.random.default_rng(0).permutation
        sources, sinks = shuffled(sources), shuffled(sinks)
    # One more source and one more sink take whatever is left unmatched.
    supply, demand = np.empty(sources.size + 1), np.empty(sinks.size + 1)
    supply[:-1], demand[:-1] = amounts[sources], -amounts[sinks]
    supply[-1], demand[-1] = demand[:-1].sum(), supply[:-1].sum()
    rows, columns = surplus.shape
    places = (*np.divmod(sources, columns), *np.divmod(sinks, columns))
    solve = _solve_few_routes if few_routes else _solve_all_routes
    return solve(supply, demand, places, _offset_costs(rows, columns)) + _UNMATCHED * imbalance


def load_solver() -> Any:
    import ot

    return ot


@functools.lru_cache(maxsize=8)
def _offset_costs(rows: int, columns: int) -> Floats:
    """The cost of moving a unit by each (rows, columns). Negative offsets index it too."""
    down, across = (np.minimum(np.arange(n), n - np.arange(n)) for n in (rows, columns))
    return np.tanh((down[:, None] + across) / DISTANCE_SCALE)


def _solve_all_routes(
    supply: Floats, demand: Floats, places: tuple[Ints, ...], offsets: Floats
) -> float:
    from_row, from_column, to_row, to_column = places
    costs = np.full((supply.size, demand.size), _UNMATCHED)
    costs[:-1, :-1] = offsets[from_row[:, None] - to_row, from_column[:, None] - to_column]
    costs[-1, -1] = 0
    cost, log = load_solver().emd2(supply, demand, costs, **_SOLVER_OPTIONS)
    _check(log)
    return float(cost)


def _solve_few_routes(
    supply: Floats, demand: Floats, places: tuple[Ints, ...], offsets: Floats
) -> float:
    """Column generation: solve on a few routes, add those that would pay, until none would.

    The answer is the same as with every route, which would take quadratic memory.
    """
    from scipy.sparse import coo_array

    if supply.size < demand.size:
        return _solve_few_routes(demand, supply, places[2:] + places[:2], offsets)
    from_row, from_column, to_row, to_column = places
    n, m = from_row.size, to_row.size
    unmatched_starts = np.concatenate([np.arange(n), np.full(m + 1, n)])
    unmatched_ends = np.concatenate([np.full(n, m), np.arange(m + 1)])
    unmatched_costs = np.append(np.full(n + m, _UNMATCHED), 0)
    prices = np.full(n, _UNMATCHED), np.full(m, _UNMATCHED)
    cost = _UNMATCHED * (supply[-1] + demand[-1])
    offered = kept = np.empty(0, np.int64)  # each is source * m + sink, in order
    while True:
        routes, savings = _best_routes(places, *prices, offsets)
        # Rounding can make a route that was already on offer seem to pay.
        paying = routes[savings > _TOLERANCE]
        if (offered.searchsorted(paying, "right") > offered.searchsorted(paying)).all():
            return float(cost)
        offered = np.sort(np.append(kept, routes))
        offered = offered[np.diff(offered, prepend=-1) != 0]
        sources, sinks = np.divmod(offered, m)
        costs = offsets[from_row[sources] - to_row[sinks], from_column[sources] - to_column[sinks]]
        ends = np.append(unmatched_starts, sources), np.append(unmatched_ends, sinks)
        network = coo_array((np.append(unmatched_costs, costs), ends))
        flow, log = load_solver().emd(supply, demand, network, **_SOLVER_OPTIONS)
        _check(log)
        # The solver's time goes with the number of routes. Dropping the unused ones only after a
        # gain means that this cannot go round in a circle.
        used = (flow.row.astype(np.int64) * m + flow.col)[(flow.row < n) & (flow.col < m)]
        kept = used if log["cost"] < cost * (1 - _TOLERANCE) else offered
        cost, prices = log["cost"], (log["u"][:-1], log["v"][:-1])


def _best_routes(
    places: tuple[Ints, ...], prices: Floats, other_prices: Floats, offsets: Floats
) -> tuple[Ints, Floats]:
    """For each cell, the few routes that would save the most or lose the least, and how much."""
    shapes = list(zip((prices.size, other_prices.size), _NEW_ROUTES, strict=True))
    routes = tuple(np.zeros(shape, np.int64) for shape in shapes)
    savings = tuple(np.full(shape, -_MOST_LOSS) for shape in shapes)
    bars = np.full(other_prices.size, -_MOST_LOSS)
    _find_best_routes(places, prices, other_prices, offsets, routes, savings, bars)
    all_savings = np.append(*savings)
    found = all_savings > -_MOST_LOSS
    return np.append(*routes)[found], all_savings[found]


@inline
def _rank(route: int, saving: float, routes: Ints, savings: Floats) -> float:
    """Puts it among the best, which are in order. Gives the saving that is now the one to beat."""
    at = savings.size - 1
    while at and saving > savings[at - 1]:
        routes[at], savings[at] = routes[at - 1], savings[at - 1]
        at -= 1
    routes[at], savings[at] = route, saving
    return savings[savings.size - 1]


@kernel
def _find_best_routes(
    places: tuple[Ints, ...],
    prices: Floats,
    other_prices: Floats,
    offsets: Floats,
    routes: tuple[Ints, ...],
    savings: tuple[Floats, ...],
    other_bars: Floats,
) -> None:
    row, column, other_row, other_column = places
    count = other_prices.size
    for i in range(prices.size):
        bar = savings[0][i, 0]
        for j in range(uint64(count)):
            down, across = abs(row[i] - other_row[j]), abs(column[i] - other_column[j])
            saving = prices[i] + other_prices[j] - offsets[uint64(down), uint64(across)]
            if saving > bar:
                bar = _rank(i * count + int(j), saving, routes[0][i], savings[0][i])
            if saving > other_bars[j]:
                other_bars[j] = _rank(i * count + int(j), saving, routes[1][j], savings[1][j])


def _check(log: dict[str, Any]) -> None:
    # POT only warns when it gives up, and returns a wrong value.
    if log["result_code"] != _OPTIMAL:
        raise ArithmeticError(f"the transport solver failed: {log['warning']}")
