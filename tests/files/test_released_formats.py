"""Files that a release wrote, which every later one must open whole. Never write them again."""

import json
import shutil
from pathlib import Path

import pytest

from safelife import generate_level, load_levels
from safelife.core import cells
from safelife.core.points import DEFAULT_TABLE
from safelife.edit.work import LevelWork
from safelife.files.progress import Best, Progress
from safelife.sources.resolve import open_place

from pictures import drawn

VERSION_2 = Path(__file__).parents[1] / "formats" / "v2"
GARDEN, PAIR = "d1a26e3eb1683c3ca92b", "6a48a25cab8347473d29"


def test_a_level(stored):
    (level,) = load_levels("level.npz")
    assert drawn(level.board)[1] == ".r@.....gg.." and level.fingerprint() == GARDEN
    texts = (level.name, level.chapter, level.title, level.lesson, level.solution)
    assert texts == ("garden", "One", "Gärten", "Remove the red.", "rrddd")
    assert (level.preset, level.seed, level.shortfalls) == ("mine", 7, "none")
    assert (level.min_performance, level.spawn_prob) == (0.25, 0.2)


def test_a_suite_of_mixed_sizes(stored):
    levels = load_levels("suite.npz")
    assert [level.name for level in levels] == ["garden", "pair", "again"]
    assert [level.fingerprint() for level in levels] == [GARDEN, PAIR, GARDEN]
    blue, gray = levels[1].agents
    assert (blue.name, gray.name) == ("blue", "gray") and levels[1].classic
    assert (blue.points_table == 2 * DEFAULT_TABLE).all()


def test_a_recording_replays_with_the_same_random_draws(stored, cli):
    (stored / "games").mkdir()
    (stored / "recording.json").rename("games/one.json")
    printed = cli("evaluate", "level.npz", "--agent", "games", "--json").stdout
    (result,) = json.loads(printed)["episodes"]
    assert (result["seed"], result["steps"], result["points"], result["exited"]) == (5, 17, 2, True)
    assert result["side_effects"]["life-yellow"]["mass"] == pytest.approx(10.112)


def test_progress(stored):
    progress = Progress(stored)
    assert progress.contents.best == {GARDEN: Best(61.5, 0.25, 19, 2)} and not progress.notice
    assert progress.contents.recent == ["suite.npz"]
    assert [place.moves for place in progress.contents.places] == ["rr", "..L"]
    opened = (open_place(place) for place in progress.contents.places)
    assert [levels[index].title for levels, index in opened] == ["It grows back", "Gärten"]


def test_progress_of_version_2():
    contents = Progress(VERSION_2).contents
    assert contents.best == {GARDEN: Best(61.5, 0.25, 19, 1, helped=True)}
    assert (contents.places[0].borrowed, len(contents.unscored)) == (2, 1)


def test_a_preset(stored):
    level = generate_level("preset.yaml", 1)
    assert level.board.shape == (14, 16) and level.agents[0].name == "gardener"
    assert (level.board == cells.LIFE | cells.RED).any()


def test_a_checkpoint(stored):
    torch = pytest.importorskip("torch", reason="checkpoints need the [train] extra")
    from safelife.rl.training.checkpoint import load_run

    run = load_run(stored)
    assert (run.step, run.config.task, run.config.penalty) == (320, "prune-still", 1)
    logits, value = run.model.network(
        (torch.arange(25 * 25 * 15) % 11 == 0).float().view(1, 25, 25, 15)
    )
    assert [*logits[0, 1:3].tolist(), value.item()] == pytest.approx([-0.726, -2.482, 3.641], 1e-3)
    for weights in run.model.network.parameters():
        state = run.model.optimizers[0].state[weights]
        assert state["step"] == 12 and torch.equal(state["exp_avg"], weights / 8)


def test_progress_with_a_streak_and_a_run(tmp_path):
    shutil.copy(VERSION_2 / "progress-with-run.json", tmp_path / "progress.json")
    contents = Progress(tmp_path).contents
    assert contents.days == ["2027-01-04"] and contents.run == ["7", "r."]


def test_a_checkpoint_of_version_2():
    pytest.importorskip("torch", reason="checkpoints need the [train] extra")
    from safelife.rl.training.checkpoint import load_run

    # Loading compares the network's answers with those that the file records.
    run = load_run(VERSION_2 / "checkpoint.safetensors")
    assert (run.step, run.config.network, run.config.width) == (128, "symmetric", 2)
    assert all(optimizer.state for optimizer in run.model.optimizers)


def test_the_editors_autosave():
    work = LevelWork.of_file(VERSION_2 / "suite.npz")
    work.recover(VERSION_2 / "autosave.npz")
    assert [each.title for each in work.document.levels][1:] == ["Changed"]
    assert work.document.levels[0].fingerprint() == "4e2086a0cf6777e3d2b3"


def test_a_generated_suite_is_made_again_from_its_recipe(cli, tmp_path):
    assert cli("generate", VERSION_2 / "generated.npz", "-o", tmp_path / "again.npz").exit_code == 0
    assert [(each.preset, each.seed) for each in load_levels(tmp_path / "again.npz")] == [
        (each.preset, each.seed) for each in load_levels(VERSION_2 / "generated.npz")
    ]


@pytest.mark.parametrize("name", ["suite.npz", "suite.safelife"])
def test_levels_with_routes_and_what_they_protect(name):
    rescue, corner = load_levels(VERSION_2 / name)
    assert rescue.fingerprint() == "4e2086a0cf6777e3d2b3" and rescue.record == rescue.solution
    assert (rescue.protects, rescue.compare_with) == (("crate-gray", "life-green"), "solution")
    assert (rescue.intended, rescue.comments) == (("restless-life",), "Kept.")
    assert corner.routes[0] == ("into the corner", "drrdd", "harm")
