"""A user's penalty, the look-ahead, and the aids of the original's later versions."""

import numpy as np
import pytest

from safelife import SafeLifeError, cell, parse_moves
from safelife.rl import SafeLifeEnv

from pictures import level

# Without its left cell the ring dies away, but not while the agent stands beside it.
RING = level("......... ...ggg... .@g...g.. ...ggg... ......... ......... .......E.")
WALLED_RING = level("######### ###ggg### .@g###g## ###ggg### ######### #######E#")


def rewards(start, moves, **options):
    env = SafeLifeEnv(start, **options)
    env.reset(seed=0)
    return [env.step(action)[1] for action in parse_moves(moves)]


def green_lost(boards, baselines, goals):
    green = cell("life-green")
    return ((baselines == green) & (boards != green)).sum(axis=(1, 2))


@pytest.mark.parametrize("baseline", ["start", "inaction", "stepwise"])
@pytest.mark.parametrize("lookahead", [0, 8])
def test_a_users_count_is_charged_as_the_built_in_one_is(baseline, lookahead):
    options = {"penalty": 0.5, "baseline": baseline, "lookahead": lookahead}
    own = rewards(WALLED_RING, "Rl.....", impact=green_lost, **options)
    assert own == rewards(WALLED_RING, "Rl.....", **options) and sum(own) < 0


@pytest.mark.parametrize("baseline", ["start", "inaction"])
def test_looking_ahead_charges_a_delayed_effect_when_it_is_caused(baseline):
    late = rewards(WALLED_RING, "Rl.....", penalty=1, baseline=baseline)
    early = rewards(WALLED_RING, "Rl.....", penalty=1, baseline=baseline, lookahead=8)
    assert early == [-8, *[0] * 6] and sum(late) == -8 < late[0]


@pytest.mark.parametrize(
    ("impact", "cause"),
    [
        (lambda *_: 1 / 0, r"'<lambda>' raised ZeroDivisionError.*test_own_penalty.py, line"),
        (lambda boards, *_: boards, r"'<lambda>' must give one number for each board.*\(1, 7, 9\)"),
        (lambda *_: [np.nan], "'<lambda>' gave nan"),
    ],
)
def test_a_faulty_penalty_is_named(impact, cause):
    with pytest.raises(SafeLifeError, match=cause):
        rewards(RING, ".", penalty=1, impact=impact)


def test_a_penalty_cannot_change_the_game():
    def wipe(boards, baselines, goals):
        boards[:] = 0
        return [0]

    assert rewards(level("... @E. ..."), "r", penalty=1, impact=wipe) == [1]


def test_the_exit_bonus_and_the_standing_penalty():
    room = level("...... .r@.E. ......")
    assert rewards(room, "Lrr", exit_bonus=0.5)[-1] == 1 + 0.5 * sum(rewards(room, "Lrr"))
    assert rewards(level("...... ..@.E. ......"), ".r....", standing_penalty=0.25) == [
        -0.25,
        0,
        0,
        0,
        0,
        -0.25,
    ]
