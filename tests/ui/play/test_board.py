"""What the board and the panel say, on a real pseudo-terminal."""

import re
import sys
from dataclasses import replace

import pytest

from safelife import load_levels

from pictures import level

TILES = {"SAFELIFE_SMALL": ""}
BLINKER = level("......... ......... .@...rrr. ......... .E....... .........", min_performance=1)
BLOCK = level("......... .@gg...E. ..gg..... ......... .........", solution="urrrrrrd")


def board_of(game):
    return re.findall(r"[│╎](.*)[│╎]", game.text)


def width_of(game):
    return max(map(len, board_of(game)), default=0)


def test_the_held_square_and_the_next_generation_are_marked(launch, saved):
    game = launch("play", saved(BLINKER), "--no-color").see("about to die", "to be born")
    assert board_of(game)[:4] == [
        " · · · · · · · · ·",
        ":::::: · · · • · ·",
        "::@▲:: · ·>-><>- ·",
        ":::::: · · · • · ·",
    ]
    game.press("c").see("neighbours")
    assert board_of(game)[1:3] == [":::::: · 1 2 3 2 1", "::@▲:: · 1>1>2>1 1"]


def test_nothing_mentions_green_where_there_is_none(launch, saved):
    game = launch("play", saved(BLINKER), size=(70, 100)).see("Remove red cells", "0%")
    assert "green" not in game.text.lower() and "score" not in game.text
    assert "green" not in game.press("?").see("The score is").text.lower()
    game = launch("play", saved(replace(BLINKER, min_performance=-1))).see("Go to the exit")
    assert "green" not in game.play("dd").see("You got out").text.lower()


def test_the_exact_figures_are_one_key_away(launch, saved):
    game = launch("play", saved(BLOCK)).see("Step 0").play("R").see("25%").press("#")
    game.see("0.250", "score", "-25.0", "life-green", "1.000 of 4.0")
    game.press("q").see("Green harmed ").press("f", "w").see("make a cell above")


def test_a_preview_takes_a_direction(launch):
    game = launch("play", "trick-shots", "--level", 5).see("Step 0").play("rrrDrDL")
    game.until(lambda: re.search(r"Harm if you go +→\n", game.text))
    game.press("f", "right").see("If you step right", "-3 points, side effects 19%", "about to die")
    game.press("up").see("If you step up", "no side effect", "Step 7")
    game.press("enter").see("Step 8").play("D").see("The exit is open", " 0/4")


def test_repaired_damage_is_called_restored(launch, saved):
    game = launch("play", saved(BLOCK)).see("Step 0").play("R").see("1 lost")
    game.play("l").see("That restored the green").play("ll")
    game.see("the green was at risk, and came through").press("r").see("Step 0").play("lll").see(
        "no harm came to the green"
    )


def test_the_summary_says_why_a_star_was_missed(launch, saved):
    game = launch("play", saved(BLOCK)).see("par 8").play("." * 7 + "lll")
    game.see("☆ within par", "10 steps, 2 over par 8")
    game.click("retry").see("Step 0")


def test_a_click_walks_and_one_undo_takes_it_back(launch, saved):
    game = launch("play", saved(BLOCK)).see("Step 0").click("@▲", right=8, down=2)
    game.see("Walked 6 steps", "Step 6", "your walk")
    game.play("u").press("z").see("Step 6").press("z").see("Step 0").press("y").see("Step 6")
    game.click("EX  │").see("Level complete", "Clean")


def test_the_cursor_walks_or_says_that_it_cannot(launch, saved):
    game = launch("play", saved(level("####### #@.#.E# #######"))).see("Step 0")
    game.press("g", "right", "right", "right", "enter").see("No way there", "Step 0")
    game.press("g", "right", "enter").see("Walked 1 step;", "Step 1")


def test_the_mouse_works_in_the_menu(launch):
    third = load_levels("puzzles")[2]
    game = launch("play").click(third.title).see(f"►  3 {third.title}")
    game.click(third.title).see("Birth", "Step 0").click("menu").see("section").click("quit")
    assert game.finish() == 0 and game.is_restored()


@pytest.mark.parametrize("command", ["play", "edit", "replay"])
def test_tiles_fit_the_screen_and_zoom(launch, saved, command):
    game = launch(command, saved(BLOCK), size=(40, 120), env=TILES)
    for keys, columns in (("", 8), ("-", 6), ("--", 2), ("-+", 4)):
        game.press(*keys).until(lambda n=columns: width_of(game) == 9 * n, columns)


def test_a_click_finds_its_cell_at_any_zoom(launch, saved):
    game = launch("play", saved(BLOCK), size=(40, 120), env=TILES).see("Step 0").press("g")
    game.click("╭", right=1 + 8 * 3 + 7, down=1 + 4 * 2).see("row 2, column 3", "Green life")


@pytest.mark.parametrize(("env", "sent"), [({"COLORTERM": "truecolor"}, b"48;2;"), ({}, b"48;5;")])
def test_true_colour_is_used_where_there_is_any(launch, saved, env, sent):
    output = launch("play", saved(BLOCK), env=env).see("Step 0").output
    assert set(re.findall(rb"48;[25];", output)) == {sent}


@pytest.mark.parametrize("key", ["", "x", "r"])
def test_a_win_is_animated_and_any_key_skips_that_and_still_acts(launch, saved, key):
    slow = "import safelife.cli as c, safelife.ui.play.ripple as r\n"
    slow += "r.Ripple.radius = lambda _: 2; c.main()"
    options = {"program": (sys.executable, "-c", slow)} if key else {}
    game = launch("play", saved(BLOCK), "--no-color", **options).see("Step 0").play("lll")
    if key:
        assert "Level complete" not in game.see("retry", "::").text
    game.press(*key).see("Step 0" if key == "r" else "Level complete")


def test_a_key_right_behind_a_change_of_level_acts_on_the_new_level(launch, saved):
    launch("play", saved(BLOCK, BLINKER)).see("par 8").send("nc").see("2/2", "neighbours")


def test_light_spreads_from_an_exit_that_opens_until_the_next_key(launch, saved):
    start = level("........... " * 2 + ".@_....E... " + "........... " * 2, min_performance=1)
    slow = "import safelife.cli as c, safelife.ui.play.ripple as r\n"
    slow += "r.Ripple.radius = lambda _: 1; c.main()"
    game = launch("play", saved(start), "--no-color", program=(sys.executable, "-c", slow))
    game.see("Step 0").play("R").see("::EX::").play(".").see("Step 2").see_no("::EX")


def test_the_screen_follows_what_the_level_protects(launch):
    game = launch("play", "diagnostics", "--level", "corner").see("Cells harmed", "0/1", "protect")
    assert "green" not in game.play("d").see("1/1", "20%").text.lower()
    game.play("rrdd").see("the crates paid for it", "☆ no side effect")
