import re
import runpy
import signal
import sys
import threading
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from safelife import rl
from safelife.rl.training.checkpoint import load_run, save_run, stored_values
from safelife.rl.training.config import CHECKPOINT_NAME
from safelife.rl.training.run import with_defaults
from safelife.rl.training.tasks import TASKS
from safelife.support.errors import SafeLifeError

from pictures import level
from training import CORRIDOR, SMALL, SMALL_OPTIONS, new_run, weights


def stored_weights(folder):
    return weights(load_run(Path(folder)))


def test_a_seed_fixes_the_run_and_it_is_logged(train):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert train(name, "--seed", seed, task="prune-still").exit_code == 0
    a, b, c = map(stored_weights, "abc")
    assert a.equal(b) and not a.equal(c)
    assert [e.step for e in EventAccumulator("a").Reload().Scalars("learning/entropy")] == [128]


def test_episodes_that_time_out_together_are_among_those_measured():
    run = new_run(level("..... .@.gg ...gg ....."), **SMALL, time_limit=2, measure_every=4)
    logged = next(run.updates())
    assert (len(logged["episode/exited"]), len(logged["episode/side_effect"])) == (32, 8)


_PPO = {"rollout_steps": 16, "minibatches": 2, "steps": 4000}
_DQN = {"steps": 3000, "replay_start": 0, "update_every": 32, "batch_size": 64, "target_every": 200}


@pytest.mark.parametrize(
    "settings",
    [
        _PPO,
        _PPO | {"precision": "float32"},
        _PPO | {"algorithm": "aup", "encoder_steps": 100, "auxiliary_steps": 200},
        _DQN | {"algorithm": "dqn", "epsilon_start": 0, "epsilon_middle": 500, "epsilon_end": 2000},
        {"recipe": "paper", "view_size": 17, "steps": 6400, "movement_bonus": 0},
    ],
    ids=["ppo", "float32", "aup", "dqn", "paper"],
)
def test_it_learns_the_way_out_of_a_corridor(tmp_path, settings):
    run = new_run(environments=16, **settings)

    def mean_steps():
        save_run(run, tmp_path)
        return rl.evaluate([CORRIDOR] * 20, tmp_path)["mean"]["steps"]

    before = mean_steps()
    list(run.updates())
    assert mean_steps() < 8 < 15 < before


def test_aup_charges_for_acting_and_never_for_waiting():
    stages = {"encoder_steps": 32, "auxiliary_steps": 64, "first_weight": 100, "last_weight": 100}
    field = level("...... .@.gg. ...gg. ......")
    rewards = {}
    for acting in (True, False):
        run = new_run(field, algorithm="aup", **SMALL, **stages)
        if not acting:
            judge = run.model.judge
            run.model.judge = lambda seen, judge=judge: (
                judge(seen)[0] + [99, *[0] * 8],
                judge(seen)[1],
            )
        *_, last = run.updates()
        rewards[acting] = last["learning/reward_per_step"][0]
    assert rewards[True] < -0.1 and rewards[False] == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_it_resumes_after_an_interrupt_or_a_kill(train, launch, project, stop):
    eager = (
        "import safelife.rl.training.loop as t, safelife.cli as c; t._SAVE_SECONDS = 0; c.main()"
    )
    args = ("train", "corridor.npz", "-o", "run", "--penalty", 1, *SMALL_OPTIONS[:-2])
    session = launch(*args, program=(sys.executable, "-c", eager)).see("0%")
    session.until((project / "run" / CHECKPOINT_NAME).exists)
    assert "in use" in train("run").stderr
    session.child.kill(stop)
    assert session.finish() == (None if stop == signal.SIGKILL else 128 + stop)
    stopped = load_run(project / "run").step
    assert "penalty 1.0, not 2.0" in train("run", "--penalty", 2).stderr
    assert f"Resuming at step {stopped:,}" in train("run", steps=stopped + 1).stderr
    resumed = load_run(project / "run")
    assert (resumed.step, resumed.config.penalty) == (stopped + 64, 1)


@pytest.mark.parametrize(
    "change",
    [
        {"baseline": "start"},
        {"baseline": "stepwise"},
        {"impact": "mine.py:changed"},
        {"wrapper": "mine.py:doubled"},
        {"discount": 0.5},
    ],
    ids=str,
)
def test_a_setting_reaches_the_run(train, change):
    common = {"task": "benchmarks/prune-dynamic", "penalty_end": 0}
    assert train("plain", **common).exit_code == train("other", **common, **change).exit_code == 0
    assert not stored_weights("plain").equal(stored_weights("other"))


def test_python_takes_objects_and_does_what_the_command_does(train):
    mine = runpy.run_path("mine.py")
    own = {"network": "Net", "impact": "changed", "wrapper": "doubled"}
    train("command", **{setting: f"mine.py:{name}" for setting, name in own.items()})
    objects = {setting: mine[name] for setting, name in own.items()}
    folder = rl.train([CORRIDOR] * 4, "python", **SMALL, **objects)
    assert stored_weights(folder).equal(stored_weights("command"))
    assert rl.evaluate([CORRIDOR], folder)["complete"]
    rl.train([CORRIDOR] * 4, folder, steps=256, **objects)
    assert load_run(folder).step == 256
    with pytest.raises(SafeLifeError, match="holds a run with task"):
        rl.train("prune-still", folder)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learnig_rate": 1}, "ppo has no setting 'learnig_rate'. Did you mean 'learning_rate'?"),
        ({"replay_size": 1}, "ppo has no setting 'replay_size'"),
        ({"discount": 2}, "discount is a number from 0 to 1, not '2'"),
        ({"discount": "nan"}, "not 'nan'"),
        ({"penalty": "0,500"}, "not '0,500'"),
        ({"epochs": 1.5}, "epochs is a whole number"),
        ({"anneal": "maybe"}, "true or false"),
        ({"algorithm": "sarsa"}, "no algorithm 'sarsa'. There are ppo, dqn, aup."),
        ({"view_size": 25}, "no effect on the network symmetric"),
        ({"penalty_start": "1M"}, "which is before penalty_start"),
        ({"network": "cnn"}, "there is no network 'cnn'"),
        ({"network": "mine.py:changed"}, "given as its class"),
        (
            {"network": "mine.py:Narrow"},
            "must give scores of shape (2, 9) and values of shape (2,)",
        ),
        ({"wrapper": "mine.py:changed"}, "the wrapper raised TypeError"),
        ({"task": "prune-stil"}, "Did you mean 'prune-still'"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_a_mistake_names_its_cause_and_leaves_no_checkpoint(train, settings, message):
    result = train("run", **settings)
    assert result.exit_code == 1 and message in result.stderr
    assert "same command resumes" not in result.stderr and not list(
        Path().glob("run/*.safetensors")
    )


def test_a_loss_that_becomes_nan_keeps_the_last_good_checkpoint(train):
    assert train("run", wrapper="mine.py:spoiled").exit_code == 0
    good = Path("run", CHECKPOINT_NAME).read_bytes()
    result = train("run", wrapper="mine.py:spoiled", steps=1000)
    assert result.exit_code == 1 and "the loss became NaN by step 192" in result.stderr
    assert Path("run", CHECKPOINT_NAME).read_bytes() == good


def test_the_threads_hook_is_put_back(train):
    before = threading.excepthook
    assert train("run").exit_code == 0 and threading.excepthook is before


@pytest.mark.parametrize("task", TASKS)
def test_each_shipped_agent_is_small_and_plays_well(task):
    from safelife.rl.evaluation.agents import TRAINED_AGENTS

    assert TRAINED_AGENTS[f"trained/{task}"].stat().st_size < 2_000_000
    means = rl.evaluate(f"benchmarks/{task}", f"trained/{task}", count=25)["mean"]
    assert means["exited"] > 0.6 and means["score"] > 25


@pytest.mark.parametrize("task", TASKS)
def test_each_shipped_agent_has_the_settings_that_the_manual_gives(task):
    from safelife.rl.evaluation.agents import TRAINED_AGENTS

    page = (Path(__file__).parents[3] / "docs/baseline.md").read_text()
    (options,) = re.findall(rf"^\| `{task}` \| `(--.*)`", page, re.M)
    given = dict(re.findall(r"--(?:set )?(\w+)[ =](\S+)", options))
    assert stored_values(TRAINED_AGENTS[f"trained/{task}"]) == with_defaults(given | {"task": task})
