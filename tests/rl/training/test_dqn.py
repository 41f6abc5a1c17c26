import numpy as np
import pytest

from safelife.rl.training import dqn


def test_returns_stop_at_an_exit_and_those_cut_by_the_time_limit_are_left_out():
    replay = dqn.ReplayBuffer(6, np.zeros((1, 1)), return_steps=2)
    exits, timeouts = {3}, {5}
    for t in range(8):
        step = [t], t, 10**t, 0.5 * (t not in exits), t in timeouts
        replay.add(*(np.array([each]) for each in step))
    inputs, actions, returns, later, discounts, whole = replay.sample(99, np.random.default_rng(0))
    assert (inputs[:, 0] == actions).all() and (later == inputs + 2).all()
    assert set(zip(actions, returns, discounts, whole, strict=True)) == {
        (2, 100 + 500, 0, True),
        (3, 1000, 0, True),
        (4, 10_000 + 50_000, 0.25, False),
        (5, 100_000 + 500_000, 0.25, False),
    }


def test_it_takes_the_best_action_but_for_a_share_of_random_ones():
    chances = dqn.action_chances(np.array([[0, 3, 1, 0, 0, 0, 0, 0, 0]]), 0.09)[0]
    assert chances.tolist() == pytest.approx([0.01, 0.92, *[0.01] * 7])
