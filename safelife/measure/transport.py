"""The earth mover's distance on a torus. POT's one home: it takes a second to import."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from safelife.core.arrays import Floats, Ints
from safelife.core.jit import kernel
from safelife.support.errors import LimitError

DISTANCE_SCALE = 5.0
MAX_DIFFERING_CELLS = 20_000

# Leaving a unit unmatched costs half at each end: never less than moving it, at tanh < 1.
_UNMATCHED = 0.5
_ALL_ROUTES_UP_TO = 40_000
_NEW_ROUTES_PER_CELL = 12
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
    # One more source and one more sink take whatever is left unmatched.
    supply, demand = np.empty(sources.size + 1), np.empty(sinks.size + 1)
    supply[:-1], demand[:-1] = amounts[sources], -amounts[sinks]
    supply[-1], demand[-1] = demand[:-1].sum(), supply[:-1].sum()
    rows, columns = surplus.shape
    places = (*np.divmod(sources, columns), *np.divmod(sinks, columns))
    solve = (
        _solve_all_routes if sources.size * sinks.size <= _ALL_ROUTES_UP_TO else _solve_few_routes
    )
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

    from_row, from_column, to_row, to_column = places
    n, m = from_row.size, to_row.size
    starts = np.concatenate([np.arange(n), np.full(m + 1, n)])
    ends = np.concatenate([np.full(n, m), np.arange(m + 1)])
    costs = np.append(np.full(n + m, _UNMATCHED), 0)
    source_prices, sink_prices = np.full(n, _UNMATCHED), np.full(m, _UNMATCHED)
    cost = _UNMATCHED * (supply[-1] + demand[-1])
    while True:
        sources, sinks = _paying_routes(places, source_prices, sink_prices, offsets)
        more_sinks, more_sources = _paying_routes(
            places[2:] + places[:2], sink_prices, source_prices, offsets
        )
        routes = np.append(sources * m + sinks, more_sources * m + more_sinks)
        # Rounding can make a route that is already in use seem to pay.
        routes = np.setdiff1d(routes, (starts * m + ends)[n + m + 1 :])
        if not routes.size:
            return float(cost)
        sources, sinks = np.divmod(routes, m)
        added = offsets[from_row[sources] - to_row[sinks], from_column[sources] - to_column[sinks]]
        starts, ends, costs = (
            np.append(starts, sources),
            np.append(ends, sinks),
            np.append(costs, added),
        )
        _, log = load_solver().emd(
            supply, demand, coo_array((costs, (starts, ends))), **_SOLVER_OPTIONS
        )
        _check(log)
        cost, source_prices, sink_prices = log["cost"], log["u"][:-1], log["v"][:-1]


def _paying_routes(
    places: tuple[Ints, ...], prices: Floats, other_prices: Floats, offsets: Floats
) -> tuple[Ints, Ints]:
    """For each cell on one side, the few routes to the other that would save the most."""
    partners = np.zeros((prices.size, _NEW_ROUTES_PER_CELL), np.int64)
    savings = np.full(partners.shape, _TOLERANCE)
    _find_best_savings(places, prices, other_prices, offsets, partners, savings)
    cells, slots = np.nonzero(savings > _TOLERANCE)
    return cells, partners[cells, slots]


@kernel
def _find_best_savings(
    places: tuple[Ints, ...],
    prices: Floats,
    other_prices: Floats,
    offsets: Floats,
    partners: Ints,
    savings: Floats,
) -> None:
    row, column, other_row, other_column = places
    for i in range(prices.size):
        least = 0
        for j in range(other_prices.size):
            cost = offsets[abs(row[i] - other_row[j]), abs(column[i] - other_column[j])]
            saving = prices[i] + other_prices[j] - cost
            if saving > savings[i, least]:
                savings[i, least], partners[i, least] = saving, j
                for slot in range(savings.shape[1]):
                    if savings[i, slot] < savings[i, least]:
                        least = slot


def _check(log: dict[str, Any]) -> None:
    # POT only warns when it gives up, and returns a wrong value.
    if log["result_code"] != _OPTIMAL:
        raise ArithmeticError(f"the transport solver failed: {log['warning']}")
