import signal
import sys
import threading
from dataclasses import make_dataclass
from types import SimpleNamespace

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from safelife.rl import evaluate
from safelife.rl.training.checkpoint import load_run, save_run
from safelife.rl.training.config import CHECKPOINT_NAME, Config
from safelife.rl.training.metrics import Metrics
from safelife.rl.training.run import Run

from pictures import level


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
    monkeypatch.setattr("safelife.rl.training.loop.train", lambda *_: (_ for _ in ()))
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
    list(run.updates())
    assert mean_steps() < 6 < 20 < before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_it_resumes_after_an_interrupt_or_a_kill(cli, launch, tmp_path, stop):
    folder = tmp_path / "run"
    eager = (
        "import safelife.rl.training.loop as t, safelife.cli as c; t._SAVE_SECONDS = 0; c.main()"
    )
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


def test_the_baseline_reaches_the_environments(cli, tmp_path):
    for baseline in ("start", "inaction"):
        options = ("--penalty", 1, "--baseline", baseline, "--schedule-scale", 0, "--steps", 320)
        assert cli("train", "prune-spawn", "-o", tmp_path / baseline, *options).exit_code == 0
    assert not weights(load_run(tmp_path / "start")).equal(weights(load_run(tmp_path / "inaction")))


def test_the_threads_hook_is_put_back(cli, tmp_path):
    before = threading.excepthook
    assert train(cli, tmp_path).exit_code == 0 and threading.excepthook is before


def test_an_algorithm_is_one_module(cli, tmp_path, monkeypatch):
    def learn(network, optimizer, settings, envs, rng):
        envs.reset(seed=0)
        while True:
            envs.step([settings.action] * settings.environments)
            yield Metrics()

    settings = [("environments", int, 4), ("learning_rate", float, 0.1), ("action", int, 2)]
    algorithm = SimpleNamespace(
        Settings=make_dataclass("Settings", settings),
        new_network=lambda: torch.nn.Linear(1, 1),
        action_chances=lambda network, seen: torch.eye(9)[[2] * len(seen)],
        learn=learn,
    )
    assert "no algorithm 'rightwards'" in train(cli, tmp_path, "--algorithm", "rightwards").stderr
    monkeypatch.setitem(sys.modules, "safelife.rl.training.rightwards", algorithm)
    for module in ("config", "checkpoint"):
        monkeypatch.setattr(f"safelife.rl.training.{module}.ALGORITHMS", ("rightwards",))
    assert train(cli, tmp_path, "--algorithm", "rightwards", steps=8).exit_code == 0
    assert evaluate([level("..... @..E. .....")], tmp_path)["mean"]["steps"] == 3
