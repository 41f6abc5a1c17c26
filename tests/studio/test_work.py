"""Tuning a preset, and saving it."""

import json

import pytest

from safelife import PresetError
from safelife.files.user_file import ChangedOnDisk, UserFile
from safelife.presets.tuning import typed_value
from safelife.sources.resolve import open_preset
from safelife.studio.work import PresetWork

from samples import MINE, RED_FILL

GREEN_HEAT = ("named_regions", "mine", 0, "pattern", "temperature")


def tuned(path, changes):
    work = PresetWork(path)
    for route, value in changes.items():
        work.set(route, value)
    return work


@pytest.mark.parametrize(
    "changes",
    [
        {RED_FILL: 0.1, ("min_performance",): 0.7},
        {GREEN_HEAT: 0.9},  # shared with `twin`
        {("buffer_region",): "rubble", ("named_regions", "rubble", 0, "pattern", "min_fill"): 0.1},
    ],
)
def test_saving_over_a_file_keeps_its_comments_and_can_be_undone(mine, changes):
    before, work = open_preset(mine).values, tuned(mine, changes)
    wanted = work.preset.values
    work.save(work.file)
    assert open_preset(mine).values == wanted != before and not work.dirty
    while work.step_history(back=True):
        assert work.dirty
    work.save(work.file)
    assert open_preset(mine).values == before
    assert all(text in mine.read_text() for text in ("# My own", "# half is enough", "# the weeds"))


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_a_new_preset_holds_only_what_differs_and_the_users_own_keys(mine, suffix):
    mine.write_text(MINE + "_author: me\n")
    work, path = tuned(mine, {RED_FILL: 0.1}), mine.with_name("new" + suffix)
    work.save(UserFile(path))
    work.set(RED_FILL, 0.2)
    work.save(work.file)
    assert "_author" in path.read_text() and open_preset(path).values == work.preset.values
    assert "meadow" not in path.read_text() and "agents" not in path.read_text()
    with pytest.raises(PresetError, match="min_fill must be"):
        work.set(RED_FILL, 7)


@pytest.mark.parametrize("name", ["mine.yaml", "new.yaml", "new.json", "old.json"])
@pytest.mark.parametrize(
    ("route", "typed"),
    [
        (("min_performance",), "0.00001"),
        (("min_performance",), "{choices: {0.5: 1, 1e-5: 2}}"),
        (("buffer_region",), "{choices: {null: 1, meadow: 2}}"),
        (("later_regions",), "no"),
        (("later_regions",), "{choices: {twin: 1, no: 1, mine: 1}}"),
        (("named_regions", "mine", 0, "tree_lattice"), "{choices: {yes: 1, false: 2}}"),
    ],
)
def test_whatever_is_saved_reads_back_equal(mine, name, route, typed):
    mine.write_text(MINE + "  no: []\n")
    if name == "old.json":
        mine.with_name(name).write_text(json.dumps(PresetWork(mine).tuning.own))
    path = mine.with_name(name)
    work = tuned(path if path.exists() else mine, {route: typed_value(typed)})
    wanted = work.preset.values
    work.save(work.file if path.exists() else UserFile(path))
    assert open_preset(path).values == wanted and not work.dirty


def test_tuning_stays_on_a_layer_that_was_edited_elsewhere_in_it(mine):
    work = tuned(mine, {RED_FILL: 0.1})
    mine.write_text(MINE.replace("# the weeds", "\n      hardened_life: 0.5"))
    work.follow_file()
    red = work.preset.values["named_regions"]["mine"][1]
    assert (red["hardened_life"], red["pattern"]["min_fill"], work.problem) == (0.5, 0.1, "")
    work.step_history(back=True)
    assert not work.dirty


@pytest.mark.parametrize(
    ("old", "new"), [("min_fill: 0.04", "min_fill: 0.06"), ("red  #", "blue #"), ("mine", "yours")]
)
def test_a_clash_with_the_file_is_shown_and_loses_neither(mine, old, new):
    work = tuned(mine, {RED_FILL: 0.1})
    mine.write_text(MINE.replace(old, new))
    work.follow_file()
    assert "where you have tuned" in work.problem and work.is_tuned(RED_FILL)
    with pytest.raises(ChangedOnDisk):
        work.save(work.file)
    work.step_history(back=True)
    work.follow_file()
    assert not work.problem and work.preset.values == open_preset(mine).values
