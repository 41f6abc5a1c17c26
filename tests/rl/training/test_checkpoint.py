import json
import subprocess
from dataclasses import replace

import pytest
import safetensors.torch
import torch

from safelife.rl import evaluate
from safelife.rl.training.checkpoint import FORMAT, load_run, save_run
from safelife.rl.training.config import CHECKPOINT_NAME, Config
from safelife.rl.training.run import Run

from pictures import level


def train(cli, folder, *args, steps=320):
    return cli("train", "prune-still", "-o", folder, "--steps", steps, "--threads", 1, *args)


def weights(run):
    return torch.cat([tensor.reshape(-1) for tensor in run.network.parameters()])


def test_a_loaded_run_learns_exactly_as_the_saved_one_would(tmp_path):
    run = Run.new(Config("append-still", steps=320))
    list(run.updates())
    save_run(run, tmp_path)
    loaded = load_run(tmp_path)
    for each in (run, loaded):
        each.config = replace(each.config, steps=640)
        list(each.updates())
    assert weights(run).equal(weights(loaded))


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


def test_a_checkpoint_samples_its_actions(tmp_path):
    run = Run.new(Config("prune-still", 1))
    with torch.no_grad():
        run.network.policy.weight.zero_()
        run.network.policy.bias.copy_(torch.tensor([0.75, 0, 0.25, *[0] * 6]).clamp(min=1e-9).log())
    save_run(run, tmp_path)
    means = evaluate([level("... @E. ...")] * 200, tmp_path)["mean"]
    assert (means["exited"], means["steps"]) == (1, pytest.approx(4, abs=0.6))
