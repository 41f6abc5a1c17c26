"""Reading and checking presets."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import PresetError, generate_level
from safelife.presets.random_values import draw
from safelife.presets.reference import reference_page
from safelife.sources.resolve import open_preset

MINE = """\
min_performance: 0.5
later_regions: mine
named_regions:
  mine:
    - color: red  # to be removed
      fences: 1
      pattern:
        min_fill: 0.1
"""


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 35))


MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{i}: &a{i} {{<<: [*a{i - 1}, *a{i - 1}]}}\n" for i in range(1, 35)
)


@pytest.fixture
def write(tmp_path):
    def write(text, name="mine.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "the file is empty"),
        ("# only a comment\n---\n", "the file is empty"),
        ("- 1\n- 2\n", "line 1: a preset must be a mapping, not a list"),
        (
            MINE.replace("min_fill", "min_fil"),
            "line 8: unknown key 'min_fil'. Did you mean 'min_fill'?",
        ),
        (MINE.replace("0.1", "5"), "line 8: min_fill must be a number from 0 to 1, not '5'"),
        (MINE.replace("0.1", "0,1"), "line 8: min_fill must be a number"),
        (MINE.replace("0.1", ".nan"), "line 8: min_fill must be a number"),
        (MINE.replace("0.1", "{uniform: [0, 2]}"), "line 8: each of min_fill's range must be"),
        (MINE + "        max_fill: 0.05\n", "line 8: min_fill is above max_fill"),
        (MINE.replace("red ", "rad "), "line 5: color must be one of black"),
        (MINE.replace("      fences", "\tfences"), "line 6: not valid YAML"),
        (MINE + "<<<<<<< HEAD\n", "line 9: an unresolved merge conflict"),
        ("\nlater_regions: prune medum", "line 2: later_regions: 'prune medum' is not in named_r"),
        ("later_regions: {choices: [meadow, forrest]}", "Did you mean 'forest'?"),
        ("later_regions: {choices: {meadow: -1, forest: 2}}", "a weight must be a number from 0"),
        ("later_regions: {choices: [meadow], weights: [0]}", "no choice with a weight above 0"),
        ("later_regions: {choices: [meadow], weights: [1, 2]}", "weights must be a list of 1"),
        ("later_regions: {choices: [meadow], weight: [1]}", "Did you mean 'weights'?"),
        ("agents: [defualt]", "Did you mean 'default'?"),
        ("board_shape: [4, 4]", "line 1: a 4x4 board is too small for 2 region(s)"),
        ("board_shape: [26, 2000]", "from 3 to 1,024, not '2000'"),
        ("partitioning: {min_regions: 4, max_regions: 3}", "min_regions is above max_regions"),
        ("named_regions: {a: [{pattern: {period: 3}}, {pattern: {period: 2}}]}", "after period 3"),
        ('{"start_region": null, "region_types": {"prune": 1}}', "original's version 0.1"),
        ("a: &a [*a]", "contains itself"),
        pytest.param(BOMB, "over 100,000 values", id="aliases"),
        pytest.param(MERGES, "over 100,000 values", id="merges"),
        pytest.param("[" * 100_000, "nest", id="depth"),
        ("agents: !!python/object/apply:os.getcwd {}", "agents must be a list"),
        (b"# caf\xe9\nagents: []", "line 1: not UTF-8"),
    ],
)
def test_a_bad_preset_is_refused_in_one_line_and_nothing_is_written(write, cli, text, told):
    path, output = write(text), write("precious", "out.npz")
    run = cli("generate", path, "-o", output, "--force")
    assert run.exit_code == 1 and run.stderr.count("\n") == 1
    assert "mine.yaml" in run.stderr and told in run.stderr
    assert output.read_text() == "precious"


def test_a_preset_however_it_was_saved_gives_the_same_level(write):
    layer = {"pattern": {"min_fill": 1e-1}, "fences": 1, "color": "red"}
    values = {"named_regions": {"mine": [layer]}, "later_regions": "mine", "min_performance": 0.5}
    forms = [
        write(b"\xef\xbb\xbf" + MINE.replace("\n", "\r\n").encode(), "windows.YML"),
        write(MINE.encode("utf-16"), "wide.yml"),
        write("---\nmin_performance: 0\n" + MINE.replace("0.1", "1e-1"), "repeated.yaml"),
        write("_red: &red red\n" + MINE.replace("red ", "*red "), "anchored.yaml"),
        write(json.dumps(values, indent="\t"), "tabs.json"),
        write(MINE.replace(" ", "\xa0"), "from-a-web-page.yaml"),
        write(json.dumps(values | {"_note": "\N{GRINNING FACE} \\ud83d"}), "emoji.json"),
        values,
    ]
    expected = generate_level(write(MINE), 3).fingerprint()
    assert [generate_level(form, 3).fingerprint() for form in forms] == [expected] * len(forms)


def test_defaults_beside_a_preset_merge_by_name_or_replace(write):
    write(MINE + "board_shape: [20, 30]\npartitioning: {min_regions: 3}\n", "_defaults.yaml")
    values = open_preset(
        write("partitioning: {max_regions: 2}\nnamed_regions: {meadow: []}")
    ).values
    assert values["board_shape"] == [20, 30] and values["partitioning"]["min_regions"] == 2
    assert values["named_regions"]["meadow"] == [] and values["named_regions"]["forest"]
    assert values["later_regions"] == "mine"


def test_an_edited_preset_is_read_again(write):
    shapes = [generate_level(write(f"board_shape: [{n}, 20]"), 0).board.shape for n in (20, 21)]
    assert shapes == [(20, 20), (21, 20)]


def test_random_values_at_any_depth():
    nested = {"choices": [[10, {"uniform": [11, 13]}], [20, 20], [30, 30]], "weights": [3, 1, 0]}
    shape, rng = (
        open_preset({"board_shape": nested}).values["board_shape"],
        np.random.default_rng(0),
    )
    drawn = [tuple(draw(shape, rng)) for _ in range(2000)]
    assert set(drawn) == {(10, 11), (10, 12), (10, 13), (20, 20)}
    assert drawn.count((20, 20)) / 2000 == pytest.approx(0.25, abs=0.04)


@given(st.integers(0, 2**32))
def test_a_mutated_preset_works_or_is_refused(write, seed):
    rng, text = np.random.default_rng(seed), list(MINE)
    for place in rng.integers(0, len(text), 2):
        text[place] = rng.choice([*"[]{}:,-&*!?|>'\"\n\t 09.~\0", ""])
    with contextlib.suppress(PresetError):
        assert generate_level(write("".join(text), f"{seed}.yaml"), 0).agents


def test_the_parameter_reference_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "parameters.md"
    assert page.read_text(encoding="utf-8") == reference_page() + "\n"


def test_the_stock_regions_have_the_originals_numbers(reference):
    theirs = open_preset(reference / "levels/random/_defaults.yaml").values["named_regions"]
    ours = open_preset("default").values["named_regions"]
    assert {**theirs, "empty": []} == ours
