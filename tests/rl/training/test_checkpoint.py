import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch

from safelife.rl import evaluate
from safelife.rl.training import own_code
from safelife.rl.training.checkpoint import FORMAT, load_run, save_run
from safelife.rl.training.config import CHECKPOINT_NAME

from pictures import level
from training import CORRIDOR, OWN_CODE, SMALL, new_run, weights

STAGES = {"encoder_steps": 32, "auxiliary_steps": 64}


def rewrite(folder, change):
    path = Path(folder) / CHECKPOINT_NAME
    with safetensors.safe_open(path, "pt") as file:
        header = json.loads(file.metadata()[FORMAT])
    tensors = safetensors.torch.load(path.read_bytes())
    path.write_bytes(safetensors.torch.save(tensors, {FORMAT: json.dumps(change(header))}))


@pytest.mark.parametrize(
    "settings",
    [
        SMALL,
        SMALL | {"recipe": "paper", "view_size": 17},
        SMALL | STAGES | {"algorithm": "aup"},
        {
            "algorithm": "dqn",
            "environments": 8,
            "steps": 128,
            "replay_start": 0,
            "update_every": 32,
        },
    ],
    ids=["fast", "paper", "aup", "dqn"],
)
def test_a_loaded_run_learns_exactly_as_the_saved_one_would(tmp_path, settings):
    run = new_run(**settings)
    list(run.updates())
    save_run(run, tmp_path)
    before, loaded = weights(run), load_run(tmp_path, own={"levels": CORRIDOR})
    for each in (run, loaded):
        each.config = replace(each.config, steps=256)
        list(each.updates())
    assert weights(run).equal(weights(loaded)) and not weights(run).equal(before)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header: header | {"view_shape": [33, 33]}, "shape (33, 33)"),
        (lambda header: header | {"version": 99}, "newer"),
        (lambda header: header | {"config": 1}, "damaged"),
        (lambda h: h | {"config": h["config"] | {"width": 8}}, "for another network"),
        (lambda h: h | {"config": h["config"] | {"algorithm": "os"}}, "no algorithm 'os'"),
    ],
)
def test_a_checkpoint_that_does_not_fit_names_the_cause(cli, tmp_path, change, cause):
    save_run(new_run(), tmp_path)
    rewrite(tmp_path, change)
    assert cause in cli("evaluate", "puzzles", "--agent", tmp_path).stderr


def test_a_pickle_is_never_run(cli, train, project):
    class Trap:
        def __reduce__(self):
            return subprocess.call, (["touch", str(project / "sprung")],)

    torch.save(Trap(), CHECKPOINT_NAME)
    assert "not a SafeLife checkpoint" in cli("evaluate", "puzzles", "--agent", project).stderr
    assert "not a SafeLife checkpoint" in train(project).stderr
    assert not Path("sprung").exists()


def test_a_checkpoint_cannot_choose_a_script_or_a_function_to_run(cli, train):
    train("run")
    Path("script.py").write_text("open('sprung', 'w')\ndef Net(*_): pass")
    rewrite("run", lambda h: h | {"config": h["config"] | {"wrapper": "script.py:Net"}})
    assert "give its wrapper again" in train("run", steps=256).stderr
    rewrite("run", lambda h: h | {"config": h["config"] | {"network": "script.py:Net"}})
    assert "no longer there" in cli("evaluate", "corridor.npz", "--agent", "run").stderr
    assert not Path("sprung").exists()


def test_a_users_network_is_found_again_and_must_be_the_same(cli, train, monkeypatch):
    def evaluated(run):
        own_code._known_networks.clear()  # as in a new process
        return cli("evaluate", "puzzles", "--level", 1, "--agent", run)

    assert train("run", network="mine.py:Net").exit_code == 0
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert evaluated("../run").exit_code == 0
    shutil.move("../mine.py", "renamed.py")
    assert "mine.py:Net, which is no longer there" in evaluated("../run").stderr
    Path("mine.py").write_text(f"# moved, and commented\n{OWN_CODE}")
    assert evaluated("../run").exit_code == 0
    for old, new, cause in [
        (".relu()", ".tanh()", "has changed since it was trained"),
        ("(0, 4, 8)", "(0, 4, 9)", "with bits (0, 4, 8)"),
        ("16", "17", "for another network"),
    ]:
        Path("mine.py").write_text(OWN_CODE.replace(old, new))
        assert cause in evaluated("../run").stderr


def test_a_released_checkpoint_resumes_with_the_settings_that_it_had(cli, stored):
    assert cli("train", "prune-still", "--penalty", 1, "--steps", 640, "-o", stored).exit_code == 0
    run = load_run(stored)
    assert (run.step, run.model.view.shape, run.config.baseline) == (640, (25, 25, 15), "start")
    old = {"clip": 0.2, "gae_lambda": 0.95, "entropy_weight": 0.01, "value_weight": 0.5}
    old |= {"soft_clip": False, "entropy": "shannon", "value_clip": 0, "gradient_clip": 0}
    assert {name: run.values[name] for name in old} == old


def test_a_checkpoint_samples_its_actions(tmp_path):
    run = new_run(recipe="paper", view_size=17)
    policy = run.model.network.policy
    with torch.no_grad():
        policy.weight.zero_()
        policy.bias.copy_(torch.tensor([0.75, 0, 0.25, *[0] * 6]).clamp(min=1e-9).log())
    save_run(run, tmp_path)
    means = evaluate([level("... @E. ...")] * 200, tmp_path)["mean"]
    assert (means["exited"], means["steps"]) == (1, pytest.approx(4, abs=0.6))
