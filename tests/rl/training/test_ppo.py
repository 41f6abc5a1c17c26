import math

import numpy as np
import pytest
import torch

from safelife.rl.training import ppo

SETTINGS = ppo.Settings(clip=0.2, entropy_weight=0, value_weight=0)


def test_advantages_carry_back_and_stop_at_the_end_of_an_episode():
    rewards, values = np.array([[1.0], [0], [4], [8]]), np.array([[1.0], [2], [2], [4], [6]])
    going_on = np.array([[1.0], [1], [0], [1]])
    # The one-step errors are 1, -1, 2 and 7. Each passes a quarter back, but not past the end.
    assert ppo.advantages(rewards, values, going_on / 2, 0.5)[:, 0].tolist() == [0.875, -0.5, 2, 7]


def loss_and_slope(ratio, advantage, settings=SETTINGS):
    """For an even choice of two actions, which has become `ratio` times as likely."""
    logits = torch.zeros(1, 2, requires_grad=True)
    played = [torch.tensor([v]) for v in (0, math.log(0.5 / ratio), float(advantage), 0.0, 3.0)]
    total = ppo.loss(logits, torch.tensor([1.0]), played, settings)[0]
    total.backward()
    return total.item(), logits.grad[0, 0].item()


@pytest.mark.parametrize(
    ("ratio", "advantage", "loss", "slope"),
    [
        (1, 2, -2, -1),
        (2, 1, -1.2, 0),  # it has gone far enough the right way
        (0.5, -1, 0.8, 0),
        (2, -1, 2, 1),  # it has gone the wrong way, and is always brought back
        (0.5, 1, -0.5, -0.25),
    ],
)
def test_the_policys_gain_is_clipped(ratio, advantage, loss, slope):
    assert loss_and_slope(ratio, advantage) == pytest.approx((loss, slope), abs=1e-6)


def test_the_loss_charges_for_value_error_and_pays_for_entropy():
    settings = ppo.Settings(entropy_weight=0.1, value_weight=0.5)
    assert loss_and_slope(1, 0, settings)[0] == pytest.approx(0.5 * 2**2 - 0.1 * math.log(2))


def test_the_papers_clip_fades_and_is_wider_for_unlikely_actions():
    settings = ppo.Settings(**ppo.PAPER)

    def slope(ratio, chance, advantage=1.0):
        ratio = torch.tensor(ratio, requires_grad=True)
        ppo.policy_gain(ratio, torch.tensor(chance), torch.tensor(advantage), settings).backward()
        return ratio.grad.item()

    assert slope(0.5, 0.5) == slope(1.04, 0.5) == slope(1.09, 0.01) == pytest.approx(1)
    assert 1 > slope(1.09, 0.5) > slope(1.2, 0.5) > 0
    assert slope(1.5, 0.5, -1.0) == pytest.approx(-1) and -1 < slope(0.8, 0.5, -1.0) < 0


def test_the_papers_entropy_and_value_clip():
    settings = ppo.Settings(entropy="gini", entropy_weight=1, value_weight=1, value_clip=0.1)
    # The value went from 0 to 1, towards 3, but is credited with only 0.1 of that.
    assert loss_and_slope(1, 0, settings)[0] == pytest.approx(2.9**2 - 0.5)
