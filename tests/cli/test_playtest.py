"""Difficulty, reports, curation and the studio."""

import csv
import io
import json
import re
import statistics

import pytest

from safelife import generate_level, load_levels, solve
from safelife.playtest.difficulty import difficulty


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
