"""Saving, restoring and looking into an environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import safelife
from safelife import Game, SafeLifeError
from safelife.rl import Mix, Ramp, SafeLifeEnv, SafeLifeParallelEnv, SafeLifeVectorEnv, observe

from pictures import level

NAME = "safelife.rl:SafeLife-v0"
SPAWNING = safelife.load_levels("benchmarks/prune-spawn")[:5]
SMALL, LARGE = level("..... @.rE. .....", name="small"), SPAWNING[0]
ACTIONS = np.random.default_rng(0).integers(0, 9, (30, 3))


def changed(boards, baselines, goals):
    return (boards != baselines).sum(axis=(1, 2))


CASES = {
    "a list": lambda: {"levels": SPAWNING, "shuffle": True, "penalty": Ramp(0, 99, 0, 1)},
    "a preset": lambda: {"levels": "prune-spawn", "penalty": 1, "baseline": "stepwise"},
    "an iterator": lambda: {"levels": iter(SPAWNING * 20), "autoreset_mode": "SameStep"},
    "a mix of sizes": lambda: {"levels": Mix((SMALL, 3), (LARGE, 1)), "movement_bonus": 0.1},
    "a user's penalty": lambda: {
        "levels": SPAWNING,
        "penalty": 1,
        "impact": changed,
        "baseline": "inaction",
        "lookahead": 3,
    },
}


def started(case):
    envs = SafeLifeVectorEnv(3, time_limit=7, **CASES[case]())
    envs.reset(seed=1)
    for actions in ACTIONS[:4]:
        envs.step(actions)
    return envs


@pytest.mark.parametrize("case", CASES)
def test_a_restored_batch_plays_the_same_through_spawners_and_new_levels(case):
    envs = started(case)
    state = envs.get_state()
    first = [envs.step(actions) for actions in ACTIONS]
    assert sum(truncated.sum() for *_, truncated, _ in first) >= 6
    for _ in range(2):
        envs.reset(seed=9)
        envs.set_state(state)
        assert data_equivalence([envs.step(actions) for actions in ACTIONS], first, exact=True)


@pytest.mark.parametrize("case", CASES)
def test_a_peek_shows_the_step_and_changes_nothing(case):
    envs, twin = started(case), started(case)
    for actions in ACTIONS:
        envs.peek(8 - actions)
        seen, stepped = envs.peek(actions), envs.step(actions)
        assert data_equivalence(seen, stepped[:2], exact=True)
        assert data_equivalence(stepped, twin.step(actions), exact=True)


def test_a_single_environment_can_go_back_from_its_end():
    env = gymnasium.make(NAME, levels=level("... @E. ..."))
    env.reset(seed=0)
    state = env.unwrapped.get_state()
    assert env.unwrapped.peek(2)[1] == 1 and env.step(2)[2]
    env.unwrapped.set_state(state)
    assert env.step(0)[1:3] == (0, False)


def test_a_foreign_state_is_refused():
    envs = started("a list")
    with pytest.raises(SafeLifeError, match="from another environment"):
        envs.set_state(started("a list").get_state())
    with pytest.raises(SafeLifeError, match="not a dict"):
        envs.set_state({})


def test_the_stacks_are_the_games_own():
    envs = SafeLifeVectorEnv(3, SPAWNING, shuffle=False, baseline="inaction")
    envs.reset(seed=0)
    for actions in ACTIONS:
        observations = envs.step(actions)[0]
    for slot in range(3):
        game = envs.episodes.game(slot)
        idle = Game(game.level, game.seed)
        for _ in ACTIONS:
            idle.step(0)
        assert (envs.boards[slot] == game.board).all() and (envs.goals[slot] == game.goals).all()
        assert (envs.baselines[slot] & 1 == idle.board & 1).all()
        assert (observe(game) == observations[slot]).all()
    envs.boards[:] = 0
    assert envs.boards.any() and envs.boards.dtype == np.uint16


def test_mixed_sizes_name_both_culprits():
    envs = SafeLifeVectorEnv(2, [SMALL, LARGE], shuffle=False)
    envs.reset(seed=0)
    with pytest.raises(SafeLifeError, match=rf"small is 3.5, and {LARGE.name} is 26.26"):
        envs.boards  # noqa: B018
    with pytest.raises(SafeLifeError, match=r"board 0 is 3.5, and board 1 is 26.26"):
        safelife.advance([SMALL.board, LARGE.board], 1)


def test_a_stack_advances_as_its_boards_do():
    boards = np.stack([each.board for each in safelife.load_levels("benchmarks/navigation")[:3]])
    each = [safelife.advance(board, 9, spawn_prob=0) for board in boards]
    assert (safelife.advance(boards, 9, spawn_prob=0) == each).all() and (each != boards).any()


def test_the_measure_can_be_built_from_its_public_halves():
    game = Game(start := safelife.load_levels("benchmarks/prune-still")[0])
    for action in np.random.default_rng(0).integers(0, 9, 300):
        game.step(action)
    before, after = (safelife.density_maps(b)["life-green"] for b in (start.board, game.board))
    distance = safelife.earth_movers_distance(before, after)
    assert 0 < distance == pytest.approx(game.side_effects()["life-green"].distance, rel=1e-3)


def test_reset_takes_a_level_a_mask_or_a_list_of_seeds():
    envs = SafeLifeVectorEnv(3, "prune-spawn")
    singles = [SafeLifeEnv("prune-spawn").reset(seed=seed)[0] for seed in (5, 6, 5)]
    assert (envs.reset(seed=[5, 6, 5])[0] == singles).all()
    options = {"level": SMALL, "reset_mask": np.array([False, True, False])}
    assert (envs.reset(options=options)[0] == [singles[0], observe(Game(SMALL)), singles[2]]).all()
    assert (SafeLifeEnv().reset(options={"level": SMALL})[0] == observe(Game(SMALL))).all()
    with pytest.raises(SafeLifeError, match="each of 3 environments, not 2"):
        envs.reset(seed=[1, 2])


def test_pettingzoos_state_is_the_whole_board():
    env = SafeLifeParallelEnv(channels=None)
    env.reset(seed=0)
    state = env.get_state()
    env.step({"agent_0": 5})
    assert (env.state() & 0xFFFF == env.game.board).all() and env.state() in env.state_space
    env.set_state(state)
    assert env.game.steps == 0


def test_gymnasiums_own_time_limit_keeps_the_result():
    env = gymnasium.make(NAME, levels=SMALL, max_episode_steps=2)
    envs = gymnasium.make_vec(NAME, 2, levels=SMALL, max_episode_steps=2)
    for each, wait in ((env, 0), (envs, [0, 0])):
        each.reset(seed=0)
        *_, truncated, info = [each.step(wait) for _ in range(2)][-1]
        assert np.all(truncated) and np.all(info["steps"] == 2) and "side_effect" in info
