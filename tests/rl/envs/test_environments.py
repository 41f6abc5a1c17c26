import itertools
import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from pettingzoo.test import parallel_api_test, parallel_seed_test

import safelife
from safelife import ActionError, Game, LevelError, SafeLifeError, parse_moves
from safelife.core import cells
from safelife.rl import Mix, Ramp, SafeLifeEnv, SafeLifeParallelEnv, SafeLifeVectorEnv

from pictures import SYMBOLS, drawn, level, rows

ID = "safelife.rl:SafeLife-v0"


CORRIDOR = "..... .@.E. ....."


def expected_view(game, shape, who=0):
    """The spec, in plain NumPy."""
    colors = game.goals.astype(np.uint32) & cells.COLOR_MASK
    whole = game.board | np.where(colors == cells.WHITE, 0, colors) << 16
    axes = list(zip(game.positions[who], shape, whole.shape, strict=True))
    view = whole[np.ix_(*((np.arange(n) + at - n // 2) % side for at, n, side in axes))]
    for place in np.argwhere(cells.exit_mask(game.board)):
        spot = [
            np.clip((to - at + side // 2) % side - side // 2 + n // 2, 0, n - 1)
            for to, (at, n, side) in zip(place, axes, strict=True)
        ]
        view[tuple(spot)] = whole[tuple(place)]
    return view


def crowded(seed):
    rng = np.random.default_rng(seed)
    kinds = [value for symbol, value in SYMBOLS.items() if symbol not in "@&"] + [0] * 25
    board, goals = rng.choice(kinds, (2, *rng.integers(3, 20, 2)))
    board.flat[rng.integers(board.size)] = cells.PLAYER
    goals[rng.random(goals.shape) < 0.2] = cells.FROZEN | cells.WHITE
    return safelife.Level(board, goals, f"crowded-{seed}", classic=seed % 5 == 0)


@pytest.mark.parametrize(
    "options",
    [{}, {"levels": "puzzles", "channels": None}, {"levels": "prune-spawn", "view_shape": (9, 40)}],
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_the_window_wraps_and_a_far_exit_sits_on_its_edge():
    start = level("@#....... ......... ......... ....E.... ......... ......... ......... ........c")
    seen, _ = SafeLifeEnv(start, view_shape=(3, 5), channels=None).reset()
    assert drawn(seen) == rows(".c... ..@#. ....E")


@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 30), st.data())
def test_a_mixed_batch_plays_and_sees_as_single_games_do(seed, height, width, data):
    channels = data.draw(st.none() | st.lists(st.integers(0, 31), min_size=1, max_size=32))
    levels = [crowded(seed + i) for i in range(3)]
    envs = SafeLifeVectorEnv(
        3,
        levels,
        view_shape=(height, width),
        channels=channels,
        threads=1 + seed % 2,
        shuffle=False,
    )
    envs.reset(seed=seed)
    games = [Game(each, envs.episodes.game(i).seed) for i, each in enumerate(levels)]
    for actions in np.random.default_rng(seed).integers(0, 9, (12, 3)):
        seen, reward, terminated, _, _ = envs.step(actions)
        for i, game in enumerate(games):
            before = game.points[0]
            game.step(actions[i])
            view = expected_view(game, (height, width))
            view = view if channels is None else view[..., None] >> np.array(channels) & 1
            assert (seen[i] == view).all()
            assert (reward[i], terminated[i]) == (game.points[0] - before, game.over)
        if terminated.any():
            break


def test_the_last_step_holds_the_figures():
    start = level("......... .r@E.gg.. .....gg.. .........", name="tiny")
    env = SafeLifeEnv(start)
    env.reset(seed=0)
    assert env.step(8)[1:] == (1, False, False, {})
    _, reward, terminated, truncated, info = env.step(2)
    assert (reward, terminated, truncated) == (1, True, False)
    assert info["score"] == pytest.approx(99.95) and info["side_effects"]["life-green"]["mass"] == 4
    env = SafeLifeEnv(start, side_effects=False)
    env.reset()
    assert "side_effect" not in env.step(2)[4]


def test_step_1000_truncates():
    env = SafeLifeEnv(level(CORRIDOR))
    env.reset()
    assert [env.step(0)[2:4] for _ in range(1000)] == [(False, False)] * 999 + [(False, True)]


def names(env, count, seed=None):
    env.reset(seed=seed)
    return [env.game.level.name] + [env.reset() and env.game.level.name for _ in range(count - 1)]


def test_levels_come_in_order_or_shuffled_from_any_source(saved):
    levels = [level(CORRIDOR, name=name) for name in "abcdef"]
    for source in (levels, saved(*levels), itertools.cycle(levels)):
        assert "".join(names(SafeLifeEnv(source), 8)) == "abcdefab"
    shuffled = names(SafeLifeEnv(levels, shuffle=True), 12, seed=1)
    assert sorted(shuffled[:6]) == sorted(shuffled[6:]) == list("abcdef") != shuffled[:6]
    with pytest.raises(LevelError, match="run out"):
        names(SafeLifeEnv(iter(levels)), 7)


def test_environments_with_different_seeds_play_different_levels():
    levels = [level(CORRIDOR, name=name) for name in "abcdef"]
    played = ["".join(names(SafeLifeEnv(levels), 6, seed)) for seed in range(4)]
    assert played[0] == "abcdef" and all(order in "abcdef" * 2 for order in played)
    assert all(len(set(at_once)) == 4 for at_once in zip(*played, strict=True))
    assert "".join(names(SafeLifeEnv(levels, shuffle=False), 6, seed=3)) == "abcdef"


def test_a_reset_mask_resets_only_its_slots():
    envs = SafeLifeVectorEnv(3, level(CORRIDOR))
    first, _ = envs.reset()
    moved = envs.step([1, 1, 1])[0]
    seen, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})
    np.testing.assert_equal(seen, [moved[0], first[1], moved[2]])
    assert (moved[1] != first[1]).any()


@pytest.mark.parametrize("make", [SafeLifeEnv, partial(SafeLifeVectorEnv, 2), SafeLifeParallelEnv])
def test_an_unknown_reset_option_is_refused(make):
    with pytest.raises(SafeLifeError, match="no option 'levle'"):
        make(level(CORRIDOR)).reset(options={"levle": 2})


def test_what_gymnasium_writes_into_metadata_stays_with_one_environment():
    SafeLifeEnv(level(CORRIDOR)).metadata["autoreset_mode"] = "written"
    assert "autoreset_mode" not in SafeLifeEnv(level(CORRIDOR)).metadata


@pytest.mark.parametrize("workers", [0, 2])
def test_levels_made_ahead_are_the_presets_own_series(workers):
    envs = SafeLifeVectorEnv(4, "prune-still", workers=workers)
    made = []
    for seed in (5, None):
        envs.reset(seed=seed)
        made += [envs.episodes.game(i).level.fingerprint() for i in range(4)]
    envs.close()
    series = [safelife.generate_level("prune-still", 5 + i * 10**9) for i in range(8)]
    assert made == [each.fingerprint() for each in series]


@pytest.mark.parametrize("make", [gymnasium.make, lambda *a, **k: gymnasium.make_vec(*a, 2, **k)])
def test_a_pickled_environment_goes_on_alike(make):
    env = make(ID, levels="prune-spawn", time_limit=5, penalty=Ramp(0, 9, 0, 1), continuing=True)
    env.reset(seed=3)
    env.step(env.action_space.sample())
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(3):
        action = env.action_space.sample()
        np.testing.assert_equal(env.step(action), twin.step(action))
        np.testing.assert_equal(env.reset(), twin.reset())


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_autoreset_matches_gymnasiums_own(mode):
    start, options = level(CORRIDOR), {"time_limit": 6, "side_effects": False}
    ours = SafeLifeVectorEnv(3, start, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: SafeLifeEnv(start, **options)] * 3, autoreset_mode=mode
    )
    ours.reset(seed=0), theirs.reset(seed=0)
    ended = 0
    for actions in np.random.default_rng(0).choice([0, 2, 2, 4], (40, 3)):
        a, b = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(a[:4], b[:4])
        np.testing.assert_equal(*(list(step[4].get("final_obs", ())) for step in (a, b)))
        assert a[4].keys() == b[4].keys()
        ended += np.array([a[2].sum(), a[3].sum()])
    assert ended.all()


def test_rendering():
    env = gymnasium.make(ID, levels=level(CORRIDOR, name="hall"), render_mode="ansi")
    env.reset()
    assert "hall  step 0" in env.render() and "\x1b[" in env.render()
    envs = gymnasium.make_vec(ID, 2, levels="puzzles", render_mode="rgb_array")
    envs.reset()
    assert [(frame.ndim, frame.dtype) for frame in envs.render()] == [(3, np.uint8)] * 2


def test_continuing_episodes_end_only_at_the_time_limit():
    levels = [level(CORRIDOR, name=name) for name in "ab"]
    env = SafeLifeEnv(levels, continuing=True, time_limit=3)
    first, _ = env.reset()
    steps = [env.step(action) for action in parse_moves("rr...")]
    assert [step[2:4] for step in steps] == [(False, False)] * 4 + [(False, True)]
    assert (steps[1][0] == first).all() and [steps[i][4]["level"] for i in (1, 4)] == ["a", "b"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoo_accepts_it():
    parallel_api_test(SafeLifeParallelEnv("multi-agent/build-compete"), num_cycles=1100)
    parallel_seed_test(SafeLifeParallelEnv, num_cycles=20)


def test_agents_leave_one_by_one():
    env = SafeLifeParallelEnv([level("...... .@E.&. ......"), level(CORRIDOR)], time_limit=2)
    env.reset()
    _, reward, terminated, _, infos = env.step({"agent_0": 2, "agent_1": 1})
    assert (reward, env.agents) == ({"agent_0": 1, "agent_1": 0}, ["agent_1"])
    assert terminated["agent_0"] and infos["agent_0"]["exited"] and not infos["agent_1"]
    assert env.step({"agent_1": 0})[2:4] == ({"agent_1": False}, {"agent_1": True})
    assert list(env.reset()[0]) == ["agent_0"] and len(env.possible_agents) == 2


@pytest.mark.parametrize("action", [9, -1, 1.5, "r", None, [1, 2], np.array([[1]])])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = SafeLifeEnv(level(CORRIDOR))
    env.reset()
    with pytest.raises(ActionError, match="from 0 to 8"):
        env.step(action)
    assert env.game.steps == 0


@pytest.mark.parametrize(
    ("actions", "cause"),
    [([1], "shape"), ([[1], [1]], "shape"), ([0, 9], "not 9"), ([0.0, 1.0], "whole")],
)
def test_bad_batches_of_actions_are_refused(actions, cause):
    envs = SafeLifeVectorEnv(2, level(CORRIDOR))
    envs.reset()
    with pytest.raises(ActionError, match=cause):
        envs.step(actions)


def test_a_step_needs_a_reset_before_it_and_after_the_end():
    single = SafeLifeEnv(level("... @E. ..."))
    for env, action in ((single, 2), (SafeLifeVectorEnv(1), [0]), (SafeLifeParallelEnv(), {})):
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(action)
    single.reset()
    single.step(2)
    with pytest.raises(SafeLifeError, match="reset"):
        single.step(0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"levels": level("... .E. ...")}, "has no agent"),
        ({"levels": level("... @E& ...")}, "SafeLifeParallelEnv"),
        ({"levels": []}, "empty"),
        ({"levels": [1]}, "Level objects"),
        ({"levels": "prune-stil"}, "Did you mean"),
        ({"view_shape": 25}, "view_shape"),
        ({"channels": [40]}, "channels"),
        ({"penality": 1}, "Did you mean 'penalty'"),
        ({"penalty": float("nan")}, "penalty"),
        ({"baseline": "idle"}, "baseline"),
        ({"time_limit": 0}, "time_limit"),
        ({"side_effects": "no"}, "True or False"),
        ({"levels": iter([]), "shuffle": True}, "cannot be shuffled"),
        ({"levels": Mix(("puzzles", 0), ("puzzles", 0))}, "not all 0"),
    ],
)
def test_bad_options_name_the_cause(options, cause):
    with pytest.raises(SafeLifeError, match=cause):
        SafeLifeEnv(**options).reset()


def test_each_episode_has_spawner_draws_of_its_own_which_the_seed_fixes():
    def boards(seed):
        env, found = SafeLifeEnv(level("....... .s..... ....@.. ....... .......")), []
        for episode in range(3):
            env.reset(seed=None if episode else seed)
            for _ in range(4):
                env.step(0)
            found.append(env.game.board.tobytes())
        return found

    assert len({*boards(0), *boards(1)}) == 6 and boards(1) == boards(1)


@pytest.mark.parametrize("kind", [SafeLifeEnv, SafeLifeParallelEnv])
def test_the_game_that_is_handed_out_is_the_public_one(kind):
    env = kind(level("....... .@.gg.. ...gg.. ......."))
    env.reset()
    assert type(env.game) is Game and env.game.side_effects()["life-green"].mass == 4
