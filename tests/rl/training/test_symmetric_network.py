import numpy as np
import pytest
import torch

from safelife import Game, load_levels
from safelife.core.cells import GREEN, YELLOW
from safelife.core.moves import LETTERS
from safelife.rl import observe
from safelife.rl.training import features, model

from pictures import level
from training import new_run

UP, RIGHT, DOWN, LEFT = (-1, 0), (0, 1), (1, 0), (0, -1)


def seen(start):
    return observe(Game(start), (features.SIDE, features.SIDE), None)


def inputs_of(picture, **properties):
    """By place and meaning. The picture is set in a larger field, so that it is seen only once."""
    rows = picture.split()
    field = [row.ljust(32, ".") for row in rows] + ["." * 32] * (32 - len(rows))
    values = features.Features(4)(seen(level(" ".join(field), **properties))[None])[0]
    return {(at, what): v for (at, what, _), v in zip(features.layout(4), values, strict=True) if v}


@pytest.mark.parametrize("suite", ["append-spawn", "prune-still", "navigation"])
def test_turning_or_mirroring_the_board_turns_or_mirrors_the_answers(suite):
    network = new_run(precision="float32").model
    windows = np.array([seen(each) for each in load_levels(f"benchmarks/{suite}")[:20]])
    scores, values = network.judge(network.prepare(windows))
    assert scores.std(1).min() > 1e-3
    for changed, letters in (
        (np.rot90(windows, -1, (1, 2)), ".rdluRDLU"),
        (windows[:, :, ::-1], ".uldrULDR"),
    ):
        new_scores, new_values = network.judge(network.prepare(changed))
        order = [LETTERS.index(letter) for letter in letters]
        assert np.allclose(new_scores[:, order], scores, atol=1e-5)
        assert np.allclose(new_values, values, atol=1e-5)


def test_the_ways_lead_round_walls_or_through_life_and_only_to_an_open_exit():
    picture = "....... ...#... ..@g.E. ...#... ...#..."
    found = inputs_of(picture)
    ways = {(at, int(what[4:])) for at, what in found if what.startswith("way")}
    on_foot, by_force, by_yellow, by_green = range(4, 8)
    assert {(at, n) for at, n in ways if n != by_yellow} == {
        (UP, on_foot),
        (RIGHT, by_force),
        (RIGHT, by_green),
    }
    assert found[(0, 0), f"nearness {by_force}"] - found[(0, 0), f"nearness {on_foot}"] == 4
    shut = inputs_of(picture + " ..r....", min_performance=1)
    assert {(at, what) for at, what in shut if what.startswith("way")} == {
        (DOWN, "way 0"),
        (DOWN, "way 1"),
    }


def test_the_forecast_sees_harm_now_and_later():
    """Of a tub, the agent takes one cell. Two more die at once, and the last one later."""
    found = inputs_of("...... ...g.. .@g.g. ...g.. ......")
    green_gone_now, green_gone_later = "toggle 2", "toggle 14"
    assert (found[RIGHT, green_gone_now], found[RIGHT, green_gone_later]) == (3, 4)
    assert not [at for at, what in found if what == green_gone_later and at != RIGHT]


def test_green_is_treated_as_yellow_is():
    start = load_levels("benchmarks/navigation")[0]
    window = seen(start)
    window[window & 0x80 != 0] = 0
    swapped = np.where(window & GREEN, window ^ (GREEN ^ YELLOW), window)
    both = features.Features(4)(np.array([window, swapped]))
    start = next(i for i, (_, what, _) in enumerate(features.layout(4)) if "near" in what)
    assert sorted(both[0, start:]) == sorted(both[1, start:]) and both[0, start:].any()


def test_a_processor_without_bfloat16_uses_float32_and_agrees(monkeypatch):
    halved = new_run(precision="bfloat16").model
    monkeypatch.setattr(model, "_processor_has_bfloat16", lambda: False)
    plain = new_run().model
    inputs = plain.prepare(np.array([seen(each) for each in load_levels("benchmarks/prune-still")]))
    assert plain(inputs)[0].dtype == torch.float32 and halved.halved and not plain.halved
    assert 0 < np.abs(plain.judge(inputs)[0] - halved.judge(inputs)[0]).max() < 0.01
