import pytest

from safelife.measure.figures import HEADLINES

from pictures import level, played
from samples import TUB


def test_the_three_figures():
    start = level("........ .r.g.... .@g.g... .E.g.... ........ ......r.", min_performance=-1)
    result = played(start, "URd").result()
    assert (result.points, result.available, result.exited) == (3, 2, True)
    assert result.performance == 1
    assert result.score == pytest.approx(75 + 25 * 0.997 - 200 * result.side_effect)
    assert played(TUB, "R").result().score == pytest.approx(25 * 0.999 - 200)


def test_a_removed_spawner_counts_double_in_the_score():
    start = level("......... .@s...gg. ......gg. .........", spawn_prob=0)
    assert played(start, "R").result().score == pytest.approx(25 * 0.999 - 200 * 2 / 6)


def test_performance_is_whole_where_there_is_nothing_to_earn():
    assert played("..... .@E.. .....", ".").result().performance == 1


def test_a_figure_is_shown_as_its_row_says():
    result = played("..... .@E.. .....", "r").result()
    assert [result.text(name) for name in HEADLINES] == ["1.000", "1", "0.000", "100.0", "yes"]
