import numpy as np

from safelife import Game, parse_moves
from safelife.rl import evaluate, observe
from safelife.rl.training import features, memory
from safelife.rl.training.environments import TrainingEnvs
from safelife.rl.training.model import InputMaker

from pictures import level
from training import CORRIDOR, new_run

RIGHT, LEFT, HERE = (0, 1), (0, -1), (0, 0)
ROOM = level("######## #@.....# #....rr# #.E..rr# ########", min_performance=1)


def remembered(inputs):
    values = inputs[-len(memory.LAYOUT) :]
    return {(at, what): v for (at, what, _), v in zip(memory.LAYOUT, values, strict=True) if v}


def after(moves):
    game, maker = Game(ROOM), InputMaker(new_run().model, 1)
    for action in [*parse_moves(moves), 0]:
        inputs = maker.inputs(observe(game, (features.SIDE, features.SIDE), None)[None])
        maker.acted(np.array([action]))
        game.step(action)
    return remembered(inputs[0])


def test_it_knows_what_it_tried_here_and_what_it_did_last():
    assert after("") == {}
    assert after("rr") == {(RIGHT, "move last"): 1}
    assert after("rl") == {
        (RIGHT, "move tried"): 1,
        (LEFT, "move last"): 1,
        (HERE, "visits"): 1,
        (HERE, "going round"): 1,
    }
    looping = after("rl" * 20)
    assert (looping[RIGHT, "move often"], looping[HERE, "going round"]) == (2, 15)


def test_a_place_is_new_again_once_the_board_has_changed():
    assert (HERE, "visits") in after("du") and (HERE, "visits") not in after("dRu")


def test_each_environment_forgets_when_its_own_episode_ends():
    run = new_run(environments=2)
    envs = TrainingEnvs(run.config, {"levels": CORRIDOR}, run.model, 0)
    for _ in range(3):
        _, terminated, _ = envs.step(np.array([*parse_moves("r.")]))
    assert terminated.tolist() == [True, False]
    assert remembered(envs.inputs[0]) == {} and remembered(envs.inputs[1])[HERE, "visits"] == 3


def test_in_the_benchmark_no_episode_has_anothers_memory():
    agent = "trained/prune-still"
    alone, together = (evaluate("benchmarks/prune-still", agent, count=n) for n in (2, 6))
    assert alone["episodes"] == together["episodes"][:2]
