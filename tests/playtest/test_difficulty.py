import statistics

import pytest

from safelife import generate_level
from safelife.playtest.curate import Criteria, curated
from safelife.playtest.difficulty import assess_seed, difficulty
from safelife.sources.resolve import open_preset

pytestmark = pytest.mark.slow


def rising(presets, seeds):
    means = [statistics.fmean(difficulty(generate_level(p, s)) for s in seeds) for p in presets]
    return all(a < b for a, b in zip(means, means[1:], strict=False)) or pytest.fail(str(means))


@pytest.mark.parametrize("seeds", [range(16), range(100, 116)])
@pytest.mark.parametrize("task", ["remove", "prune"])
def test_easy_medium_and_hard_regions_are_rated_in_order(task, seeds):
    regions = [f"{task} {grade}" for grade in ("easy", "medium", "hard")]
    assert rising([{"min_performance": 0.5, "later_regions": r} for r in regions], seeds)


@pytest.mark.parametrize(("key", "values"), [("min_fill", (0.03, 0.15)), ("temperature", (0.1, 1))])
def test_the_rating_rises_with_fill_and_temperature(key, values):
    def preset(value):
        green = {"color": "green", "fences": 1, "pattern": {"min_fill": 0.08}}
        red = {"color": "red", "pattern": {"min_fill": 0.08, key: value}}
        return {"min_performance": 0.5, "later_regions": "x", "named_regions": {"x": [green, red]}}

    assert rising(map(preset, values), range(16))


def test_the_careless_search_does_harm_where_the_planner_does_none():
    figures = [assess_seed(open_preset("prune-still"), 0.3, seed) for seed in range(5)]
    assert all(each.solved_cleanly for each in figures)
    assert statistics.fmean(each.careless_side_effect for each in figures) > 0.15


def test_curating_keeps_to_both_ends_of_a_band():
    def ratings(count, criteria):
        return [
            rating for _, rating in curated(open_preset("prune-still-easy"), 0, count, criteria, 1)
        ]

    every = ratings(7, Criteria(rated=True))
    middle = sorted(every)[3]
    assert min(every) < middle < max(every) and every[0] != middle
    assert ratings(every.count(middle), Criteria(band=(middle, middle))) == [middle] * every.count(
        middle
    )
