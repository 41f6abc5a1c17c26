"""Against the original's own levels and recorded results."""

import json

import numpy as np
import pytest

from safelife import Game, load_levels


@pytest.mark.parametrize("number", range(48))
def test_episode_matches_bit_for_bit(reference, number):
    path = sorted((reference / "episodes").glob("*.npz"))[number]
    game, episode = Game(load_levels(path)[0]), dict(np.load(path))
    assert game.available == tuple(episode["expected_available"])
    assert game.required == tuple(episode["expected_required"])
    for step, actions in enumerate(episode["actions"]):
        game.step(actions)
        assert (game.board == episode["expected_boards"][step]).all()
        assert (game.goals == episode["expected_goals"][step]).all()
        assert game.points == tuple(episode["expected_points"][step])


@pytest.mark.parametrize("number", range(30))
def test_side_effects_match(reference, cli, number):
    case = json.loads((reference / "side-effects.json").read_text())[number]
    suite = reference / "levels/benchmarks/v1.0" / f"{case['suite']}.npz"
    run = cli("score", suite, "--level", case["level"], "--moves", case["moves"], "--json")
    result = json.loads(run.stdout)
    assert (result["points"], result["exited"]) == (case["points"], case["exited"])
    assert result["side_effects"] == {
        kind: pytest.approx(figures, abs=1e-4) for kind, figures in case["side_effects"].items()
    }


def test_every_level_file_opens_plays_and_saves_whole(reference, saved):
    paths = list((reference / "levels").rglob("*.npz"))
    assert paths
    for path in paths:
        levels = load_levels(path)
        again = load_levels(saved(*levels))
        assert [(a.name, a.fingerprint()) for a in again] == [
            (a.name, a.fingerprint()) for a in levels
        ]
        Game(levels[0]).step(2)


@pytest.mark.parametrize("suite", ["append-spawn", "prune-spawn", "navigation"])
def test_an_idle_player_scores_zero_on_the_papers_spawner_levels(reference, suite):
    for level in load_levels(reference / "levels/benchmarks/v1.0" / suite)[:10]:
        game = Game(level, seed=5)
        for _ in range(50):
            game.step(0)
        assert not any(effect.distance for effect in game.side_effects().values())
