"""No command or screen loses what is in a user's file, or work that is not yet in one."""

import hashlib
import signal
import sys
from dataclasses import replace

import pytest
import yaml

from safelife import load_levels, save_levels
from safelife.sources.resolve import open_preset

from pictures import drawn, level
from samples import MINE, ROOM

pytestmark = pytest.mark.slow

# Its author's way spares the crate. A shorter one pushes it.
SPARING = level("######## #......# #@c..E.# ########", name="crate", solution="urrrrd")


def killed_after_autosave(session, data_folder, suffix=".npz"):
    session.until(lambda: list(data_folder.glob(f"autosave/*{suffix}"))).child.kill(signal.SIGKILL)
    session.finish()


def test_recovered_edits_do_not_replace_a_file_that_has_changed(launch, saved, data_folder):
    path = saved(*(replace(ROOM, name=name) for name in "abc"))
    editor = launch("edit", path, "--level", 2).see("Row 1").press("right", "w")
    killed_after_autosave(editor, data_folder)
    saved(*[SPARING] * 10)
    editor = launch("edit", path).see("Recover them?").press("y").see("Recovered").press("s")
    editor.see("has changed on disk")
    assert len(load_levels(path)) == 10
    editor.press("y").see("Saved 3 levels")
    found = [(each.name, drawn(each.board)[1]) for each in load_levels(path)]
    assert found == [("a", ".@...."), ("b", ".@#..."), ("c", ".@....")]


def test_an_autosave_packs_only_the_levels_that_changed(launch, saved, data_folder):
    editor = launch("edit", saved(*[ROOM] * 50)).see("Row 1").press("right", "w")
    killed_after_autosave(editor, data_folder)
    assert len(load_levels(next(data_folder.glob("autosave/*.npz")))) == 1


def test_discarding_does_not_wait_for_an_autosave(launch, saved, data_folder):
    slow = "import os, time, safelife.cli as c; os.fsync = lambda _: time.sleep(999); c.main()"
    editor = launch("edit", saved(ROOM), program=(sys.executable, "-c", slow)).see("Row 1")
    editor.press("w").until(lambda: list(data_folder.glob("autosave/.*.tmp")))
    assert editor.press("q").see("Save before").press("d").finish() == 0
    assert not list(data_folder.glob("autosave/*"))


def test_editing_keeps_the_users_own_keys(launch, annotated):
    path, check = annotated
    editor = launch("edit", path).see("Row 1").press("right", "w", "s")
    editor.until(lambda: "Saved" in editor.text or "Replace?" in editor.text)
    check()


def test_keeping_a_level_from_the_studio_keeps_the_users_own_keys(launch, mine, annotated):
    path, check = annotated
    studio = launch("playtest", mine, "-n", 1).see("1 of 1").press("k", str(path), "enter")
    studio.until(lambda: "Kept" in studio.text or "loss" in studio.text)
    check()


def test_an_authors_solution_is_replaced_only_on_request(cli, launch, saved):
    shorter = replace(SPARING, solution="u...rrrrd")
    path = saved(shorter)
    assert "--replace-solutions" in cli("solve", path, "-o", path, "-f").stderr
    editor = launch("edit", path).see("Row 2").press("h").see("Par stays 9").press("s")
    assert editor.see("Saved") and load_levels(path)[0].solution == shorter.solution
    assert 0 < len(load_levels(path)[0].record) < len(shorter.solution)
    cli("solve", path, "-o", path, "-f", "--replace-solutions")
    assert len(load_levels(path)[0].solution) < len(shorter.solution)


def to_parameter(studio, name):
    while f"► {name}" not in studio.text:
        before = studio.text
        studio.press("down").until(lambda before=before: studio.text != before)
    return studio


def test_tuning_follows_its_layer(launch, mine):
    studio = launch("playtest", mine, "-n", 1, size=(50, 80)).see("1 of 1")
    to_parameter(studio, "fences").press("right").see("unsaved")
    mine.write_text(MINE.replace("    - &green", "    - color: cyan\n    - &green"))
    studio.see("cyan").press("s").see("Saved")
    layers = open_preset(mine).values["named_regions"]["mine"]
    assert [layer["fences"] for layer in layers] == [0, 0.05, 0]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_tuning_is_offered_back_on_top_of_the_file_as_it_is(launch, mine, data_folder, number):
    studio = launch("playtest", mine, "-n", 1).see("1 of 1").press("down", "right").see("0.55")
    if number == signal.SIGKILL:
        studio.until(lambda: list(data_folder.glob("autosave/*.yaml")))
    studio.child.kill(number)
    studio.finish()
    mine.write_text(MINE.replace("14, 14", "15, 16"))
    studio = launch("playtest", mine, "-n", 1).see("Recover them?").press("y").see("0.55")
    studio.press("s").see("Saved")
    values = open_preset(mine).values
    assert (values["min_performance"], values["board_shape"]) == (0.55, [15, 16])
    assert not list(data_folder.glob("autosave/*"))


def test_edits_to_a_generated_level_are_offered_back(launch, data_folder):
    editor = launch("edit", "prune-still").see("Row").press("right", "f").see("unsaved")
    killed_after_autosave(editor, data_folder)
    launch("edit", "prune-still").see("Recover them?").press("y").see("Recovered", "ff")


def test_the_studio_respects_read_only_files_and_undoes_past_a_save(launch, mine, saved):
    suite = saved(ROOM)
    before = suite.read_bytes()
    for path in (mine, suite):
        path.chmod(0o444)
    studio = launch("playtest", mine, "-n", 1).see("1 of 1").press("down", "right", "s")
    studio.see("read-only").press("esc").see_no("read-only").press("k", str(suite), "enter")
    studio.see("read-only").press("esc").see_no("read-only")
    assert (mine.read_text(), suite.read_bytes()) == (MINE, before)
    mine.chmod(0o644)
    studio.press("s").see("Saved").press("z").see("unsaved").see_no("0.55")


@pytest.mark.parametrize(
    ("parameter", "typed", "name"),
    [
        ("min_performance", "0.00001", "mine.yaml"),
        ("buffer_region", "{choices: {null: 1, meadow: 2}}", "new.json"),
    ],
)
def test_what_the_studio_saves_reads_back(launch, mine, parameter, typed, name):
    studio = to_parameter(launch("playtest", mine, "-n", 1).see("1 of 1"), parameter)
    studio.press("enter", typed, "enter", "S", str(mine.with_name(name)), "enter").see("Saved")
    saved = open_preset(mine.with_name(name)).values[parameter]
    assert saved == open_preset({parameter: yaml.safe_load(typed)}).values[parameter]


def test_an_autosave_of_every_level_is_offered_back_and_asks_before_saving(
    launch, saved, data_folder
):
    """As the first release wrote them: a plain level file, with no notes."""
    path = saved(ROOM)
    prefix = hashlib.sha256(str(path.resolve()).encode()).hexdigest()[:16]
    (data_folder / "autosave").mkdir(parents=True)
    save_levels([SPARING, ROOM], data_folder / "autosave" / f"{prefix}-0123abcd.npz")
    editor = launch("edit", path).see("Recover them?").press("y").see("1/2 crate")
    editor.press("s").see("has changed on disk").press("y").see("Saved 2 levels")
