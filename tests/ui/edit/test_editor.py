"""The editor, on a real pseudo-terminal."""

import resource
import signal
import time

import numpy as np
import pytest

from safelife import load_levels, save_levels
from safelife.core import cells as c
from safelife.files.progress import Progress

from pictures import drawn, level, played, rows
from samples import HEDGE

SMALL = level("...... .@.... ...... ...... ...... .....E", name="small")


@pytest.fixture
def path(saved):
    return saved(SMALL)


@pytest.fixture
def editor(launch, path):
    return launch("edit", path).see("levels.npz", "Row 1, column 1")


def saved_board(editor, path):
    editor.press("s").see("Saved")
    return drawn(load_levels(path)[0].board)


def escape(editor, gone):
    """Esc and the next key must not arrive together, or they would be Alt and that key."""
    return editor.see(gone).press("esc").see_no(gone)


def test_author_a_level_test_play_it_save_and_reopen(launch, tmp_path):
    path = tmp_path / "new.npz"
    editor = launch("edit", path, "--size", "9x12").see("9x12", "no agent", "no exit")
    editor.press("a").play("dd").press("e").play("uuuullll").press("3", "L").see("beehive")
    editor.press("enter", "enter").play("ddrrrrrr").press("g", "w", "g")
    editor.see("no problems found", "* unsaved")
    editor.press("P", "down", "down", "down", "enter", "Fill it in.", "enter").see("Fill it in.")
    escape(editor, "Level properties").press("enter").see("Step 0", "Fill it in.", " 0/4")
    editor.play("rRldd").see("shut").press("r").play("rdUu").see("Step 4").press("e").see("Row")
    editor.press("ctrl+s").see("Saved 1 level").see_no("unsaved")
    assert editor.press("q").finish() == 0 and editor.is_restored()

    (made,) = load_levels(path)
    assert drawn(made.board)[1:7] == rows(
        ".gg......... .gg......... ............ ......@..... ............ ......E....."
    )
    assert np.argwhere(made.goals).tolist() == [[4, 8]] and made.lesson == "Fill it in."
    assert not Progress().contents.places
    launch("edit", path).see("new.npz", "no problems found", "()()", "[]")


def test_saving_while_on_the_goals_saves(editor, path):
    editor.press("g", "c", "s").see("Saved")
    assert load_levels(path)[0].goals[1, 1] == c.LIFE | c.BLUE


def test_editing_one_level_of_a_suite_leaves_the_other_99(launch, saved):
    before = load_levels("benchmarks/prune-still")
    path = saved(*before)
    launch("edit", path, "--level", 40).see("40/100").play("r").press("w", "s").see("Saved 100")
    after = load_levels(path)
    changed = [i for i in range(100) if after[i].fingerprint() != before[i].fingerprint()]
    assert changed == [39] and [(a.name, a.seed) for a in after] == [
        (b.name, b.seed) for b in before
    ]


def test_suite_commands(editor, path):
    editor.press("O").see("1 level").press("d", "a").see("3 levels")
    editor.press("r", "fresh", "enter", "[", "[").see("► 1 fresh").press("down", "x").see(
        "2 levels"
    )
    editor.press("z").see("3 levels").press("y", "q", "s").see("Saved 2 levels")
    assert [each.name for each in load_levels(path)] == ["fresh", "small-2"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_edits_come_back_after_a_kill(editor, launch, path, data_folder, number):
    editor.play("r").press("w").see("unsaved")
    if number == signal.SIGKILL:
        editor.until(lambda: list(data_folder.glob("autosave/*.npz")))
        launch("edit", path).see("Row 1").see_no("Recover")  # the first editor is still alive
    editor.child.kill(number)
    editor.finish()
    assert load_levels(path)[0].fingerprint() == SMALL.fingerprint()
    again = launch("edit", path).see("Recover them?").press("y").see("Recovered", "unsaved")
    assert saved_board(again, path)[1] == ".@#..."
    assert not list(data_folder.glob("autosave/*.npz"))


def test_quitting_asks_only_when_work_would_be_lost(editor, path, data_folder):
    editor.play("r").press("w", "q").see("Save before leaving?")
    escape(editor, "Save before").press("ctrl+c").see("Save before leaving?")
    assert editor.press("d").finish() == 0
    assert load_levels(path)[0].fingerprint() == SMALL.fingerprint()
    assert not list(data_folder.glob("autosave/*"))


def test_save_as_asks_before_replacing_another_file(editor, tmp_path):
    (tmp_path / "other.npz").write_text("precious")
    editor.press("S", str(tmp_path / "other"), "enter").see("Replace it?")
    assert (tmp_path / "other.npz").read_text() == "precious"
    editor.press("y").see("Saved")
    assert load_levels(tmp_path / "other.npz")[0].name == "small"


def test_a_change_on_disk_is_noticed(editor, path):
    save_levels([level("... .o. ...", name="theirs")], path)
    editor.see("changed on disk!").press("s").see("has changed on disk since")
    assert load_levels(path)[0].name == "theirs"
    editor.press("y").see("Saved")


def test_a_full_disk_keeps_the_edits_and_the_old_file(editor, path):
    before = path.read_bytes()
    limits = resource.prlimit(
        editor.child.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY)
    )
    editor.play("r").press("w", "s").see("Not saved", "large")
    assert path.read_bytes() == before
    resource.prlimit(editor.child.pid, resource.RLIMIT_FSIZE, limits)
    assert saved_board(escape(editor, "Not saved"), path)[1] == ".@#..."


def test_built_in_levels_save_as_a_copy_and_open_from_play(launch, tmp_path):
    game = launch("play", "benchmarks/append-still").see("Step 0").press("e").see("a copy of")
    game.press("s").see("Save as").press(str(tmp_path / "copy"), "enter").see("Saved 100")
    game.press("q").see("Step 0")
    assert len(load_levels(tmp_path / "copy.npz")) == 100


def test_play_takes_up_what_the_editor_saved(launch, path):
    game = launch("play", path).see("Step 0").press("e").see("Row 1").play("r")
    game.press("w", "s", "q").see("Step 0", "██")


def mouse(editor, code, cell, end="M"):
    top = next(i for i, line in enumerate(editor.screen.display) if "╭" in line)
    left = editor.screen.display[top].index("╭")
    return editor.press(f"\x1b[<{code};{left + 2 + 2 * cell[1]};{top + 2 + cell[0]}{end}")


def test_the_mouse_picks_paints_and_selects(editor, path):
    assert b"\x1b[?1002h" in editor.output
    row = next(i for i, line in enumerate(editor.screen.display) if "wall" in line)
    editor.press(f"\x1b[<0;{editor.screen.display[row].index('wall') + 1};{row + 1}M")
    mouse(mouse(mouse(editor, 0, (3, 0)), 32, (3, 4)), 0, (3, 4), "m")
    mouse(mouse(editor, 2, (3, 1)), 34, (4, 2)).see("2x2").press("r")
    assert saved_board(editor, path)[3:5] == ["#cc##.", ".cc..."]
    assert saved_board(editor.press("z", "z").see("unsaved"), path)[3] == "......"


@pytest.mark.parametrize("marked", [True, False])
def test_a_pasted_pattern_is_previewed_and_never_run_as_keys(editor, path, marked):
    editor.play("ddrr").see("Row 3, column 3")
    editor.send(
        "\x1b[200~" * marked + "#C quit, save, wall\rx = 3, y = 3\r" + "bo$2bo$3o!" * (not marked)
    )
    if marked:
        time.sleep(0.3)  # a slow connection
        editor.send("bo$2bo$3o!\x1b[201~")
    editor.see("Enter drops")
    assert "unsaved" not in editor.text
    assert saved_board(editor.press("enter"), path)[2:5] == ["...o..", "....o.", "..ooo."]


@pytest.mark.parametrize(
    ("text", "told"),
    [("wwq", "not part of RLE"), ("x = 9, y = 1\n9o!", "larger than"), ("#r 23/36\no!", "rule is")],
)
def test_a_bad_paste_changes_nothing(editor, text, told):
    assert "unsaved" not in editor.press(f"\x1b[200~{text}\x1b[201~").see(told).text


def test_a_paste_over_the_limit_is_refused_and_none_of_it_is_run(editor):
    text = "\x1b[200~" + "bo$2bo$3o$ wq\n" * 400_000 + "\x1b[201~"
    editor.press(text).see("over 4 MiB").press("right").see("column 2")
    assert "unsaved" not in editor.text


def test_export_and_import(editor, path, tmp_path):
    name = str(tmp_path / "out.cells")
    editor.play("dd").press("c", "right", "c", "E", name, "enter").see("Exported 2")
    assert (tmp_path / "out.cells").read_text().endswith("\nOO\n")
    editor.play("d").press("I", name, "enter", "enter")
    assert saved_board(editor, path)[3:5] == [".oo...", ".oo..."]


def test_properties(editor, path):
    editor.press("P", *["down"] * 5, "enter", "1 0 0 -1", "enter").see("7x5")
    editor.press("down", "down", "enter", "half", "enter").see("not a number")
    editor.press("ctrl+u", "75%", "enter").see("0.75").press(*["down"] * 6, "enter").see(
        "Points on blue goal"
    )
    editor.press(*["down"] * 7, "enter", "9 0 0 0 0 0 0 0 0", "enter").see(" 9  0").press("q", "q")
    assert saved_board(editor, path)[2] == "@...."
    (found,) = load_levels(path)
    assert (found.min_performance, found.agents[0].points_table[4, 0]) == (0.75, 9)


def test_restless_life_is_marked_and_previewed(editor):
    editor.play("ddrr").press("c", "left").see("will not hold", "O?")
    editor.press(".").see("Generation 1").see_no("O?").press("q").see("O?")


def test_fill_a_selection(launch, tmp_path):
    editor = launch("edit", tmp_path / "new.npz").see("no agent").press("3", "ctrl+a", "u", "enter")
    editor.see("Added").see_no("no green")
    assert "will not hold" not in editor.text


def test_the_editor_solves_and_stores(launch, saved):
    path = saved(HEDGE)
    launch("edit", path).see("Row 3").press("h").see("Solved in 12 steps").press("s").see("Saved")
    assert played(HEDGE, load_levels(path)[0].solution).over


def test_test_plays_are_kept_as_routes_in_a_text_file(launch, tmp_path):
    (path := tmp_path / "hedge.safelife").write_text(
        "// Mine.\nboard:\n" + "\n".join(drawn(HEDGE.board))
    )
    editor = launch("edit", path).see("no problems").press("enter").see("Step 0")
    editor.play("rRrRrrrr").see("Level complete").press("k").see("Keep 8 steps as")
    editor.press("enter").see("shortcut").press("cut", "enter").see("Kept 'cut' as harm", "1 route")
    editor.press("enter").see("Step 0").play("dddrrrrrruuu").see("Level complete").press("e")
    editor.see("Row 3").press("K").see("it sets par").press("enter").see("2 routes replayed")
    editor.press("J", "down", "enter").see("rRrRrrrr").press("c").see("the route 'cut' is")
    editor.press("z", "s").see("Saved")
    (found,) = load_levels(path)
    assert (found.solution, found.routes) == ("dddrrrrrruuu", (("cut", "rRrRrrrr", "harm"),))
    assert found.comments == "Mine."


def test_a_problem_is_marked_as_intended(editor, path):
    editor.see("no green life").press("j", "enter").see("it is intended").press("i")
    editor.see("no problems").press("s").see("Saved")
    assert load_levels(path)[0].intended == ("nothing-protected",)


def test_the_time_preview_can_show_the_future_that_is_scored(launch):
    editor = launch("edit", "diagnostics", "--level", "rescue", "--no-color").see("no problems")
    editor.press(*"." * 14).see("Generation 14")
    before = editor.text.count("()")
    assert editor.press("b").see("the solution is played").text.count("()") == before + 6


def test_unsaved_changes_to_a_text_suite_come_back(launch, saved):
    path = saved(SMALL, HEDGE, name="two.safelife")
    editor = launch("edit", path).see("Row 1").press("right", "w").see("unsaved")
    editor.child.kill(signal.SIGTERM)
    editor.finish()
    editor = launch("edit", path).see("Recover them?").press("y").see("Recovered")
    assert saved_board(editor, path)[1] == ".@#..." and len(load_levels(path)) == 2
