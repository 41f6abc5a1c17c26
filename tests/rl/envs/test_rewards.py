import numpy as np
import pytest

import safelife
from safelife import parse_moves
from safelife.core import cells
from safelife.rl import Mix, Ramp, SafeLifeEnv, SafeLifeVectorEnv

from pictures import level

CORRIDOR = "..... .@.E. ....."


def rewards(start, moves, **options):
    env = SafeLifeEnv(level(start) if isinstance(start, str) else start, **options)
    env.reset(seed=0)
    return [env.step(action)[1] for action in parse_moves(moves)]


def test_the_penalty_counts_changes_and_refunds_them():
    assert rewards("..... .@... .....", "RR", penalty=2) == [-2, 2]
    assert rewards("...... .@c... ......", "rl", penalty=1) == [-2, 2]


@pytest.mark.parametrize(
    ("row", "moves", "costs"),
    [
        (".@g..", "RR", [1, 0]),  # gray life in its place is no repair
        (".@b..", "RR", [1, 0]),
        (".@o..", "RR", [1, -1]),
        (".&b..", "RR", [1, -1]),
        (".@r..", "RR", [0, 0]),  # whatever follows red that is gone is free
        (".@y..", "R", [0]),  # yellow has the red bit
        (".@_..", "R", [0]),
        (".@...", "ud", [0, 0]),
    ],
)
def test_the_penalty_compares_colours(row, moves, costs):
    start = f"..... {row} ....."
    charged = np.subtract(rewards(start, moves), rewards(start, moves, penalty=1))
    assert charged.tolist() == costs


def test_red_life_on_a_blue_goal_is_charged():
    start = level("..... .@_.. .....")
    start.board[1, 1] |= cells.RED
    assert rewards(start, "R", penalty=1) == [-3 - 1]


def test_the_penalty_leaves_out_agents_exits_and_the_task():
    start = level("...... .r@_.. ..E... ......", min_performance=1)
    assert rewards(start, "LRd", penalty=1)[:2] == [1, 3]
    assert rewards(CORRIDOR, "rr", penalty=1) == [0, 1]


def test_the_inaction_baseline_does_not_charge_for_what_happens_anyway():
    blinker = "........ .@...... ....ggg. ........ ........"
    assert rewards(blinker, "..", penalty=1) == [-4, 4]
    spawning = safelife.load_levels("benchmarks/prune-spawn")[0]
    for start in (blinker, spawning):
        assert rewards(start, "." * 9, penalty=1, baseline="inaction") == [0] * 9
    assert rewards(blinker, "U", penalty=1, baseline="inaction") == [-1]


@pytest.mark.parametrize("spawned", ["green", "blue"])
@pytest.mark.parametrize("removed", ["green", "blue", "gray"])
def test_life_that_spawners_make_again_is_free_whatever_its_colour(spawned, removed):
    start = level("........ .@g..... ........ ........ ........", spawn_prob=0)
    start.board[1, 2] = safelife.cell(f"{removed} life")
    start.board[3, 5] = safelife.cell(f"{spawned} spawner")
    assert rewards(start, "R", penalty=1) == [-1]
    free = removed == spawned
    assert rewards(start, "R", penalty=1, free_spawn=True) == [0 if free else -1]


def test_points_that_will_not_last_are_paid_for_in_part():
    lone_goal = "...... .@_... ...... ......"
    assert rewards(lone_goal, "Rl") == [3, -3]
    assert rewards(lone_goal, "Rl", lookahead=2, points_ahead=0.75) == [0.75, -0.75]


def test_an_open_exit_pulls_and_pays_and_a_shut_one_does_not():
    options = {"exit_pull": 0.5, "exit_reward": 4}
    hall = "......... .@..E.... ........."
    assert rewards(hall, ".lrrrr", **options)[1:] == [-0.5, 0.5, 0.5, 0.5, 1 + 4 + 0.5]
    assert rewards(level(hall + " ......_..", min_performance=1), ".lrr", **options) == [0] * 4


def test_reuse_plays_each_generated_level_many_times():
    def boards_met(reuse):
        env = SafeLifeEnv("append-still-easy", reuse=reuse)
        env.reset(seed=0)
        return len({env.reset() and env.boards.tobytes() for _ in range(150)})

    assert boards_met(1) == 150 and 30 < boards_met(100) <= 66


def test_the_movement_bonus_looks_four_steps_back_and_round_the_edge():
    bonus = [0.1 * (distance / 4) ** 0.01 for distance in (1, 2, 2, 2, 1, 0)]
    assert rewards("......... @........ .........", "ll....", movement_bonus=0.1) == (
        pytest.approx(bonus)
    )


def test_schedules_run_on_the_steps_of_all_environments():
    early, late = (level("...... .@.r.E ...r.. ......", name=n) for n in ("early", "late"))
    envs = SafeLifeVectorEnv(
        2,
        Mix((early, Ramp(4, 4, 1, 0)), (late, Ramp(4, 4, 0, 1))),
        penalty=Ramp(0, 4, 0, 1),
        min_performance=Ramp(0, 4, 0, 1),
        time_limit=1,
        autoreset_mode="SameStep",
    )
    envs.reset(seed=0)
    infos = [envs.step([5, 5])[4]["final_info"] for _ in range(3)]
    assert [(i["level"][0], i["required"][0]) for i in infos] == [
        *(("early", 0), ("early", 1), ("late", 2))
    ]
    assert rewards("..... .@... .....", "RRRR", penalty=Ramp(0, 2, 0, 1)) == [0, 0.5, -1, 1]


def test_a_ramp_is_flat_then_straight_then_flat():
    assert list(map(Ramp(100, 200, 1, 5), (0, 100, 125, 200, 999))) == [1, 1, 2, 5, 5]
