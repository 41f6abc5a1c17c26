"""Only real keys act as keys, on a real pseudo-terminal."""

import os
import time

import pytest

from safelife import load_levels

from pictures import level

pytestmark = pytest.mark.slow

ROOM = level("....... " * 3 + "...@... " + "....... " * 2 + "......E", name="room")


def drip(session, data, gap):
    for byte in data:
        os.write(session.child.child_fd, bytes([byte]))
        time.sleep(gap)
    return session


def board_of(game):
    return [line.split("│")[1] for line in game.text.splitlines() if "│" in line]


@pytest.fixture
def editor(launch, saved):
    return launch("edit", saved(ROOM), size=(24, 100)).see("Row 3, column 3", "no green")


@pytest.fixture
def game(launch, saved):
    return lambda **options: launch("play", saved(ROOM), **options).see("Step 0", "Side effects")


@pytest.mark.parametrize(("data", "place"), [(b"\x1bOA", "Row 2, "), (b"\x1b[1;2C", "1x2: ")])
def test_a_sequence_that_comes_slowly_is_one_key(editor, data, place):
    drip(editor, data[:2], 0.002)
    assert "unsaved" not in drip(editor, data[2:], 0.1).see(place).text


def test_an_old_style_mouse_report_is_not_letters(editor, tmp_path):
    before = (tmp_path / "levels.npz").stat().st_mtime_ns
    drip(editor, b"\x1b[M s!\x1b[M#s!", 0).press("up").see("Row 2")
    assert "unsaved" not in editor.text and (tmp_path / "levels.npz").stat().st_mtime_ns == before


@pytest.mark.parametrize("terminal", ["rxvt", "rxvt-unicode-256color", "xterm"])
def test_rxvts_shift_and_up_builds_up(game, terminal):
    assert (
        "OO" in board_of(game(env={"TERM": terminal}).send("\x1b[a").see("Step 1", "your life"))[2]
    )


def test_a_terminals_replies_are_not_moves(game):
    replies = "\x1b]10;rgb:adad/dada/adda\x1b\\\x1b[>41;379;0a\x1bP$w\x1b\\\x1b_sad\x1b\\"
    session = game().send(replies).press("x").see("marks are hidden")
    assert "Step 0" in session.text


@pytest.mark.parametrize(
    "text", ["# a tiny ship that travels\rx = 3, y = 3\rbo$2bo$3o!\r", "oo\roo\r", "  OO\r  OO"]
)
def test_a_pattern_pasted_without_brackets_is_a_pattern(editor, text):
    assert "unsaved" not in editor.send(text).see("Enter drops").text


@pytest.mark.parametrize("keys", ["", "O", "wq", "?", "S"])
def test_pasted_prose_is_never_commands(editor, tmp_path, keys):
    editor.press(*keys).send(f"{tmp_path}/copy\r" * (keys == "S") + "so we discard x and save\rs")
    editor.see("asted")
    assert load_levels(tmp_path / "levels.npz")[0].fingerprint() == ROOM.fingerprint()


def test_a_held_key_works_in_the_editor(editor):
    editor.press(*["right", "w"] * 3).see("unsaved").send("zzz").see_no("unsaved")


def test_the_keypad_gives_its_characters(game):
    game().send("\x1bOn").see("Step 1")


def test_caps_lock_works_and_another_layout_is_explained(game):
    session = game().press("W").see("Step 1").press("Z").see("Step 0")
    assert session.press("ц").see("Latin keyboard layout").press("Q").finish() == 0
