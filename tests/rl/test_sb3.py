import numpy as np
import pytest

sb3 = pytest.importorskip("stable_baselines3", reason="this needs the [sb3] extra")

from safelife.rl import evaluate  # noqa: E402
from safelife.rl.sb3 import CnnPolicy, SafeLifeVecEnv  # noqa: E402

from pictures import level  # noqa: E402

# The way out is to the right in one, and to the left in the other.
CORRIDORS = [level(f"####### {row} #######") for row in ("#@..E##", "##E..@#")]


def test_an_ending_is_reported_as_the_library_expects():
    envs = SafeLifeVecEnv(2, CORRIDORS, shuffle=False, time_limit=3)
    envs.seed(0)
    first = envs.reset()
    observations, rewards, ended, (left, late) = [envs.step(np.array([2, 0])) for _ in "abc"][-1]
    assert ended.all() and rewards.tolist() == [1, 0] and (observations == first).all()
    assert (left["exited"], left["TimeLimit.truncated"], late["TimeLimit.truncated"]) == (1, 0, 1)
    assert (left["episode"]["r"], left["episode"]["l"], left["side_effect"]) == (1, 3, 0)
    assert (left["terminal_observation"] != first[0]).any()


def test_the_policy_learns_and_is_evaluated_as_it_is(cli, saved, tmp_path):
    envs = SafeLifeVecEnv(16, CORRIDORS, view_shape=(7, 7), channels=(0, 4, 8), side_effects=False)
    model = sb3.PPO(CnnPolicy, envs, 2e-3, n_steps=32, n_epochs=4, gamma=0.8, seed=0)
    before = evaluate(CORRIDORS, model, repeats=10)["mean"]["steps"]
    after = evaluate(CORRIDORS, model.learn(5000), repeats=10)
    assert after["mean"]["steps"] < 6 < 20 < before
    model.save(tmp_path / "model.zip")
    assert evaluate(CORRIDORS, tmp_path / "model.zip", repeats=10)["mean"] == after["mean"]
    (tmp_path / "other.zip").write_text("no")
    assert (
        "other.zip" in cli("evaluate", saved(*CORRIDORS), "--agent", tmp_path / "other.zip").stderr
    )
