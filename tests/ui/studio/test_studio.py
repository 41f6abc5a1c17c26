from safelife import generate_level, load_levels, solve
from safelife.sources.resolve import open_preset

from samples import MINE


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
    studio.press("p").see("Step 0").play(solve(level).moves).see("Level complete")
    studio.press("q").see("You on 1:").press("v").see("take over").press("q").see("You on 1:")
    studio.press("e").see("a copy of").press("q", "k", str(tmp_path / "kept"), "enter").see("Kept")
    studio.press("tab", "k").see("Kept 2 levels").press("space", "r").see("pin", "seed 1000000000")
    studio.press("tab", "o").see("Each region", "seed 4000000000")
    assert studio.press("q").finish() == 0
    assert load_levels(tmp_path / "kept.npz")[0].fingerprint() == level.fingerprint()


def test_the_file_is_watched_and_unsaved_tuning_survives(launch, mine):
    studio = launch("playtest", mine, "-n", 2).see("2 of 2").press("down", "right").see("0.55")
    mine.write_text(MINE.replace("board_shape", "bord_shape"))
    studio.see("line 3: unknown key 'bord_shape'", "▄", "0.55")
    mine.unlink()
    studio.see("no such file")
    mine.write_text(MINE.replace("14, 14", "15, 16"))
    studio.see("[15, 16]", "0.55").see_no("no such file")
    mine.write_text(
        MINE.replace("min_fill: 0.04", "alive: [999, 999]").replace("mine, twin", "mine")
    )
    studio.see("nothing to do", "▄")


def test_layers_and_regions_are_added_moved_and_removed(launch, mine):
    def choose(label):
        studio.press("l").see("Layers and regions")
        while f"► {label}" not in studio.text:
            before = studio.text
            studio.press("down").until(lambda before=before: studio.text != before)
        studio.press("enter").see_no("Layers and regions")

    studio = launch("playtest", mine, "-n", 2, size=(40, 100)).see("2 of 2 levels")
    choose("Make a new region")
    studio.press("pond", "enter").see("pond, layer 1", "was")
    choose("Add a layer")
    studio.see("pond, layer 2").press("right")
    choose("Move the layer up")
    choose("Move the region up")
    studio.press("s").see("Saved")
    values = open_preset(mine).values
    assert values["later_regions"].options == ("mine", "pond", "twin")
    assert [layer["color"] for layer in values["named_regions"]["pond"]] == ["yellow", "green"]
    choose("Remove layer 1")
    choose("Remove the region")
    studio.press("s").see("Saved")
    values = open_preset(mine).values
    assert (values["later_regions"].options, len(values["named_regions"]["pond"])) == (
        ("mine", "twin"),
        1,
    )


def test_a_change_beyond_the_noise_is_marked(launch, mine):
    studio = launch("playtest", mine, "-n", 6).see("6 of 6 levels").press("enter")
    studio.press("[30, 30]", "enter").see("was", "6 of 6 levels")
    rows = {
        name: next(r for r in studio.text.splitlines() if name in r)
        for name in ("points av", "solved  ")
    }
    assert "▲" in rows["points av"] and not set("▲▼") & set(rows["solved  "])
    assert rows["points av"][33:] in studio.press("s").see("Saved").see_no("unsaved").text


def test_kept_levels_have_names_of_their_own(launch, mine, tmp_path):
    studio = launch("playtest", mine, "-n", 1).see("1 of 1")
    studio.press("k", str(tmp_path / "kept"), "enter").see("Kept").press("k").see("already")
    studio.press("down", "right").see("was", "1 of 1").press("k").see("Kept 2")
    assert [each.name for each in load_levels(tmp_path / "kept.npz")] == ["mine-0", "mine-0-2"]
