"""Difficulty, reports, curation and the studio."""

import csv
import io
import json
import re
import statistics

import pytest

from safelife import generate_level, load_levels, solve
from safelife.plan.difficulty import difficulty

from presets import MINE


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


def test_a_reports_intervals_are_named_and_in_range(cli, mine):
    table = cli("playtest", mine, "--report", "-n", 5, "--seed", 3).stdout
    assert re.search(r"^solved +100% \(57-100\)$", table, re.M) and "95% confidence" in table
    report = json.loads(cli("playtest", mine, "-n", 5, "--seed", 3, "--json").stdout)
    ratings = [row["difficulty"] for row in report["levels"]]
    reach = 2.776 * statistics.stdev(ratings) / 5**0.5
    expected = [report["difficulty"] - reach, report["difficulty"] + reach]
    assert report["intervals"]["difficulty"] == pytest.approx(expected, 1e-3)
    assert all(low >= 0 for low, _ in report["intervals"].values())


def test_the_studio_takes_figures_that_differ_only_by_rounding(launch, tmp_path):
    (tmp_path / "r.yaml").write_text(
        "min_performance: 0.6\nlater_regions: r\nnamed_regions:\n  r:\n"
        "  - {color: green, fences: 1, pattern: {min_fill: 0.05}}\n"
        "  - {color: blue, target: goals, pattern: {min_fill: 0.05, temperature: 0.2}}\n"
    )
    studio = launch("playtest", tmp_path / "r.yaml", "--seed", 1, size=(40, 120))
    assert studio.see("12 of 12 levels", "95% range").press("q").finish() == 0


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


def test_the_file_is_watched_and_unsaved_tuning_survives(launch, mine):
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
