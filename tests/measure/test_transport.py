import numpy as np
import pytest
from scipy.optimize import linprog

from safelife import LimitError
from safelife.measure import transport
from safelife.measure.transport import earth_movers_distance


def linear_programme(surplus):
    sources, sinks = np.argwhere(surplus > 0), np.argwhere(surplus < 0)
    supply, demand = surplus[surplus > 0], -surplus[surplus < 0]
    apart = abs(sources[:, None] - sinks)
    costs = np.tanh(np.minimum(apart, surplus.shape - apart).sum(axis=2) / 5).ravel()
    n, m = len(sources), len(sinks)
    limits = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    moved = min(supply.sum(), demand.sum())
    best = linprog(costs, limits, np.append(supply, demand), np.ones((1, n * m)), [moved])
    return best.fun + abs(surplus.sum())


@pytest.mark.parametrize("all_routes_up_to", [0, 10**9])
@pytest.mark.parametrize("seed", range(5))
def test_distance_equals_the_linear_programme(seed, all_routes_up_to, monkeypatch):
    monkeypatch.setattr(transport, "_ALL_ROUTES_UP_TO", all_routes_up_to)
    monkeypatch.setattr(transport, "_NEW_ROUTES", (1, 2))
    rng = np.random.default_rng(seed)
    surplus = rng.integers(-1000, 1000, (15, 40)) * (rng.random((15, 40)) < 0.15)
    assert earth_movers_distance(surplus) == pytest.approx(linear_programme(surplus), abs=1e-4)
    assert earth_movers_distance(-surplus) == pytest.approx(earth_movers_distance(surplus))


def test_too_many_differing_cells_are_refused():
    with pytest.raises(LimitError, match="40,000 cells"):
        earth_movers_distance(np.tile([1, -1], (200, 100)))
