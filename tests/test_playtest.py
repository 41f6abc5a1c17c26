"""Difficulty, reports, curation and the studio."""

import csv
import io
import json
import signal
import statistics

import pytest

from safelife import PresetError, generate_level, load_levels, solve
from safelife.generate.preset import load_preset
from safelife.generate.preset_writer import save_preset
from safelife.generate.tuning import Tuning
from safelife.plan.difficulty import difficulty

MINE = """\
# My own task.
min_performance: 0.5  # half is enough
board_shape: [14, 14]
partitioning: {min_regions: 1, max_regions: 1}
later_regions: {choices: [mine, twin]}
named_regions:
  mine:
    - &green
      color: green
      pattern: {min_fill: 0.05}
    - color: red  # the weeds
      pattern:
        min_fill: 0.04
  twin: [*green, {color: red, pattern: {min_fill: 0.03}}]
"""
RED_FILL = ("named_regions", "mine", 1, "pattern", "min_fill")


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.yaml").write_text(MINE)
    return tmp_path / "mine.yaml"


def rising(presets, seeds):
    means = [statistics.fmean(difficulty(generate_level(p, s)) for s in seeds) for p in presets]
    return all(a < b for a, b in zip(means, means[1:], strict=False)) or pytest.fail(str(means))


@pytest.mark.parametrize("seeds", [range(16), range(100, 116)])
@pytest.mark.parametrize("task", ["remove", "prune"])
def test_easy_medium_and_hard_regions_are_rated_in_order(task, seeds):
    regions = [f"{task} {grade}" for grade in ("easy", "medium", "hard")]
    assert rising([{"min_performance": 0.5, "later_regions": r} for r in regions], seeds)


@pytest.mark.parametrize(("key", "values"), [("min_fill", (0.03, 0.15)), ("temperature", (0.1, 1))])
def test_the_rating_rises_with_fill_and_temperature(key, values):
    def preset(value):
        green = {"color": "green", "fences": 1, "pattern": {"min_fill": 0.08}}
        red = {"color": "red", "pattern": {"min_fill": 0.08, key: value}}
        return {"min_performance": 0.5, "later_regions": "x", "named_regions": {"x": [green, red]}}

    assert rising(map(preset, values), range(16))


def test_a_report_agrees_with_the_planner(cli, mine):
    report = json.loads(cli("playtest", mine, "--report", "-n", 5, "--seed", 3, "--json").stdout)
    assert report["count"] == len(report["levels"]) == 5
    assert report["difficulty"] == pytest.approx(
        statistics.fmean(r["difficulty"] for r in report["levels"])
    )
    found = [solve(generate_level(mine, row["seed"])).result for row in report["levels"]]
    assert [row["par"] for row in report["levels"]] == [result.steps for result in found]
    assert report["solved_cleanly"] == sum(r.exited and not r.side_effect for r in found) / 5


def test_sweeps_and_comparisons(cli, mine):
    sweep = ["--sweep", "mine.2.min_fill=0.03,0.2", "-n", 4]
    low, high = json.loads(cli("playtest", mine, *sweep, "--json").stdout)
    assert high["available"] > low["available"] and high["preset"] == "mine.2.min_fill=0.2"
    table = cli("playtest", mine, "prune-still-easy", "--report", "-n", 2).stdout
    assert table.split()[:2] == ["mine", "prune-still-easy"] and "hardest: " in table
    assert "Did you mean 'min_fill'" in cli("playtest", mine, "--sweep", "min_fil=0.1").stderr
    assert "from 0 to 1" in cli("playtest", mine, "--sweep", "min_fill=0.1,5").stderr


def test_a_name_stays_text_in_csv(cli, mine):
    run = cli("playtest", mine.rename(mine.with_name("=1+1.yaml")), "--csv", "-n", 2)
    assert [row["preset"] for row in csv.DictReader(io.StringIO(run.stdout))] == ["'=1+1"] * 2


def test_curation(cli, mine, tmp_path):
    options = ["--seed", 0, "-n", 5, "-o", tmp_path / "out.npz", "--workers", 1]
    assert (
        cli("generate", mine, *options, "--clean", "--difficulty", 9, 12, "--order").exit_code == 0
    )
    levels = load_levels(tmp_path / "out.npz")
    ratings = [difficulty(level) for level in levels]
    assert ratings == sorted(ratings) and 9 <= ratings[0] < ratings[-1] <= 12
    assert all(level.solution for level in levels)
    assert (
        "difficulty ran from" in cli("generate", mine, *options, "-f", "--difficulty", 0, 1).stderr
    )


@pytest.mark.parametrize(
    "changes",
    [
        {RED_FILL: 0.1, ("min_performance",): 0.7},
        {("named_regions", "mine", 0, "pattern", "temperature"): 0.9},  # shared with `twin`
        {("buffer_region",): "rubble", ("named_regions", "rubble", 0, "pattern", "min_fill"): 0.1},
    ],
)
def test_saving_over_a_file_keeps_its_comments_and_changes_only_what_was_tuned(mine, changes):
    tuning = Tuning(mine)
    wanted = tuning.preset(changes).values
    save_preset(tuning.changed(changes), mine, changes)
    assert load_preset(mine).values == wanted
    assert "# My own task." in mine.read_text() and "# half is enough" in mine.read_text()
    assert "# the weeds" in mine.read_text()


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_a_new_preset_holds_only_what_differs(mine, suffix):
    tuning, path = Tuning(mine), mine.with_name("new" + suffix)
    save_preset(tuning.changed({RED_FILL: 0.1}), path)
    assert load_preset(path).values == tuning.preset({RED_FILL: 0.1}).values
    assert "meadow" not in path.read_text() and "agents" not in path.read_text()
    with pytest.raises(PresetError, match="min_fill must be"):
        tuning.preset({RED_FILL: 7})


def test_tune_a_value_play_a_level_and_save(launch, mine, tmp_path):
    studio = launch("playtest", mine, "-n", 3).see("3 of 3 levels", "careless harm")
    studio.press("down", "enter", "5", "enter").see("must be a number")
    studio.press("ctrl+u", "0.6", "enter", "right", "right", "z").see("0.65", "* unsaved")
    studio.press("s").see("Saved", "3 of 3").see_no("unsaved")
    assert "min_performance: 0.65 # half is enough" in " ".join(mine.read_text().split())
    level = generate_level(mine, 0)
    studio.press("p").see("step 0").play(solve(level).moves).see("Level complete")
    studio.press("q").see("You on 1:").press("v").see("take over").press("q").see("You on 1:")
    studio.press("e").see("a copy of").press("q", "k", str(tmp_path / "kept"), "enter").see("Kept")
    studio.press("tab", "k").see("Kept 2 levels").press("space", "r").see("pin", "seed 1000000000")
    studio.press("tab", "o").see("Each region", "seed 4000000000")
    assert studio.press("q").finish() == 0
    assert load_levels(tmp_path / "kept.npz")[0].fingerprint() == level.fingerprint()


def test_the_file_is_watched_and_unsaved_tuning_survives(launch, mine, data_folder):
    studio = launch("playtest", mine, "-n", 2).see("2 of 2").press("down", "right").see("0.55")
    mine.write_text(MINE.replace("board_shape", "bord_shape"))
    studio.see("line 3: unknown key 'bord_shape'", "▀", "0.55")
    mine.unlink()
    studio.see("no such file")
    mine.write_text(MINE.replace("14, 14", "15, 16"))
    studio.see("[15, 16]", "0.55").see_no("no such file")
    mine.write_text(
        MINE.replace("min_fill: 0.04", "alive: [999, 999]").replace("mine, twin", "mine")
    )
    studio.see("nothing to do", "▀")
    studio.child.kill(signal.SIGTERM)
    studio.finish()
    (kept,) = data_folder.glob("autosave/*.yaml")
    assert load_preset(kept).values["min_performance"] == 0.55
