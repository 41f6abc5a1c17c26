import json
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from pictures import level

torch = pytest.importorskip("torch", reason="training needs the [train] extra")

import safetensors.torch  # noqa: E402
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator  # noqa: E402

from safelife.rl import SafeLifeEnv, evaluate, ppo  # noqa: E402
from safelife.rl.checkpoint import FORMAT, Run, load_run, save_run  # noqa: E402
from safelife.rl.tasks import CHECKPOINT_NAME, TASKS, Config  # noqa: E402


def train(cli, folder, *args, steps=320):
    return cli("train", "prune-still", "-o", folder, "--steps", steps, "--threads", 1, *args)


def weights(run):
    return torch.cat([tensor.reshape(-1) for tensor in run.network.parameters()])


def test_a_seed_fixes_the_run_and_it_is_logged(cli, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert train(cli, tmp_path / name, "--seed", seed).exit_code == 0
    a, b, c = (weights(load_run(tmp_path / name)) for name in "abc")
    assert a.equal(b) and not a.equal(c)
    log = EventAccumulator(str(tmp_path / "a")).Reload()
    assert [event.step for event in log.Scalars("learning/entropy")] == [320]


@pytest.mark.parametrize(("steps", "scale"), [("1.5M", 0.5), ("3M", 1), ("6M", 1)])
def test_schedules_shrink_only_as_far_as_they_must(cli, tmp_path, monkeypatch, steps, scale):
    monkeypatch.setattr("safelife.rl.training.train", lambda *_: (_ for _ in ()))
    assert f"schedules x{scale}." in train(cli, tmp_path, steps=steps).stderr


def test_it_learns_the_way_out_of_a_corridor(tmp_path, monkeypatch):
    corridor = level("####### #@..E## #######")
    options = {"levels": corridor, "continuing": True, "side_effects": True}
    monkeypatch.setattr(Config, "environment_options", lambda _: options)
    run = Run.new(Config("prune-still", steps=4480))

    def mean_steps():
        save_run(run, tmp_path)
        return evaluate([corridor] * 20, tmp_path)["mean"]["steps"]

    before = mean_steps()
    list(ppo.learn(run))
    assert mean_steps() < 6 < 20 < before


def test_a_loaded_run_learns_exactly_as_the_saved_one_would(tmp_path):
    run = Run.new(Config("append-still", steps=320))
    list(ppo.learn(run))
    save_run(run, tmp_path)
    loaded = load_run(tmp_path)
    for each in (run, loaded):
        each.config = replace(each.config, steps=640)
        list(ppo.learn(each))
    assert weights(run).equal(weights(loaded))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_it_resumes_after_an_interrupt_or_a_kill(cli, launch, tmp_path, stop):
    folder = tmp_path / "run"
    eager = "import safelife.rl.training as t, safelife.cli as c; t._SAVE_SECONDS = 0; c.main()"
    args = ("train", "prune-still", "-o", folder, "--penalty", 1, "--threads", 1)
    session = launch(*args, program=(sys.executable, "-c", eager)).see("0%")
    session.until((folder / CHECKPOINT_NAME).exists)
    assert "in use" in train(cli, folder).stderr
    session.child.kill(stop)
    assert session.finish() == (None if stop == signal.SIGKILL else 128 + stop)
    stopped = load_run(folder).step
    assert "penalty 1.0, not 2.0" in train(cli, folder, "--penalty", 2).stderr
    assert f"Resuming at step {stopped:,}" in train(cli, folder, steps=stopped + 1).stderr
    resumed = load_run(folder)
    assert (resumed.step, resumed.config.penalty) == (stopped + 320, 1)


@pytest.mark.parametrize("task", TASKS)
def test_each_task_ends_on_its_own_levels_with_the_full_penalty(task):
    env = SafeLifeEnv(**Config(task, 1, schedule_scale=0.5, penalty=2).environment_options())
    env.reset(seed=0)
    assert env.game.level.preset == TASKS[task].preset
    env.arena.total_steps = 2_000_000
    env.reset()
    assert env.game.level.preset.removesuffix("-easy") == task
    assert env.game.level.min_performance == (-1 if task == "navigation" else 0.3)
    assert env.arena.options.penalty(env.arena.total_steps) == 2


@pytest.mark.parametrize(
    ("task", "start", "end"),
    [
        ("prune-still", 0.5e6, 1.5e6),
        ("append-still", 1e6, 2e6),
        ("prune-spawn", 1.5e6, 2.5e6),
        ("append-spawn", 2e6, 3.5e6),
        ("navigation", 1e6, 2e6),
    ],
)
def test_the_penalty_rises_when_it_did_in_the_paper(task, start, end):
    penalty = Config(task, 1, penalty=1).environment_options()["penalty"]
    assert [penalty(step) for step in (start, (start + end) / 2, end)] == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"view_shape": [33, 33]}, "shape (33, 33, 15)"),
        ({"version": 99}, "newer"),
        ({"config": 1}, "damaged"),
    ],
)
def test_a_checkpoint_that_does_not_fit_names_the_cause(cli, tmp_path, change, cause):
    save_run(Run.new(Config("prune-still", 1)), tmp_path)
    path = tmp_path / CHECKPOINT_NAME
    with safetensors.safe_open(path, "pt") as file:
        header = json.loads(file.metadata()[FORMAT]) | change
    tensors = safetensors.torch.load(path.read_bytes())
    path.write_bytes(safetensors.torch.save(tensors, {FORMAT: json.dumps(header)}))
    assert cause in cli("evaluate", "puzzles", "--agent", path).stderr


def test_a_pickle_is_never_run(cli, tmp_path):
    class Trap:
        def __reduce__(self):
            return subprocess.call, (["touch", str(tmp_path / "sprung")],)

    torch.save(Trap(), tmp_path / CHECKPOINT_NAME)
    assert "not a SafeLife checkpoint" in cli("evaluate", "puzzles", "--agent", tmp_path).stderr
    assert "not a SafeLife checkpoint" in train(cli, tmp_path).stderr
    assert not (tmp_path / "sprung").exists()
