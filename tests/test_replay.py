"""Recordings and pictures."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from safelife.files.progress import Progress
from safelife.files.recordings import Recording, open_recording

from pictures import level, played

START = level("......... ...g..... .@g.g..s. ...g..... ......... .E.......", name="tub")
MOVES = "..Rddd"


@pytest.fixture
def ours(tmp_path):
    Recording(START, 9, [(".urdlURDL".index(letter),) for letter in MOVES]).save(
        tmp_path / "r.json"
    )
    return tmp_path / "r.json"


@pytest.fixture
def theirs(tmp_path):
    games = [played(START, MOVES[:n], 9) for n in range(len(MOVES) + 1)]
    np.savez(tmp_path / "r.npz", board=[g.board for g in games], goals=[g.goals for g in games])
    return tmp_path / "r.npz"


def test_a_finished_game_is_recorded_and_replays_exactly(launch, saved):
    game = launch("play", saved(START), "--seed", 9).see("step 0").play(MOVES).see("Level complete")
    game.press("q").finish()
    (path,) = Progress().recordings()
    timeline = open_recording(path)
    assert timeline.seek(6) and (timeline.game.board == played(START, MOVES, 9).board).all()
    launch("replay").see("tub", "paused 6/6")


@pytest.mark.parametrize("kind", ["ours", "theirs"])
def test_pause_step_seek_and_take_over(launch, request, kind):
    replay = launch("replay", request.getfixturevalue(kind)).see("6/6", "█")
    replay.press("0").see("paused 0/6", "harm 0 of").press("right", "right", "right").see("3/6")
    replay.see("!!").press("left").see("2/6").press("-", "-", "space").see("1/s")
    replay.press("3").see("paused 2/6").press("t").see("Yours from step")
    replay.play("ddd").see("Level complete")


@pytest.mark.parametrize("kind", ["ours", "theirs"])
def test_a_gif_has_a_frame_for_each_step(cli, request, tmp_path, kind):
    assert cli("replay", request.getfixturevalue(kind), "-o", tmp_path / "x.gif").exit_code == 0
    with Image.open(tmp_path / "x.gif") as gif:
        assert gif.n_frames == 7


def test_a_sheet_shows_every_level(cli, saved, tmp_path):
    def greens(*levels):
        assert cli("show", saved(*levels), "-o", tmp_path / "x.png", "-f").exit_code == 0
        with Image.open(tmp_path / "x.png") as sheet:
            return (np.asarray(sheet) == (96, 232, 170)).all(axis=2).sum()

    assert greens(*[START] * 6) == 3 * greens(START, START) > 0


def test_a_caption_has_its_accents(cli, saved, tmp_path):
    def drawn(title):
        cli("show", saved(replace(START, title=title)), "-o", tmp_path / "x.png", "-f")
        return (tmp_path / "x.png").read_bytes()

    # A font draws the same box for every letter that it lacks.
    assert len({drawn(letter) for letter in "éñőжλ"}) == 5


def test_numbers_that_another_tool_has_turned_into_text_are_read(ours):
    ours.write_text(json.dumps(json.loads(ours.read_text()) | {"version": "1", "seed": "9"}))
    assert open_recording(ours).game.seed == 9


def test_a_recording_of_frames_shows_its_exit_as_recorded(launch, tmp_path):
    shut = level("....... .@.._.E .......", min_performance=1)
    boards = [played(shut, "rrR"[:n]).board for n in range(4)]
    np.savez(tmp_path / "r.npz", board=boards, goals=shut.goals)
    replay = launch("replay", tmp_path / "r.npz").see("3/3", "Exit is open")
    replay.press("left").see("2/3", "Exit is shut").press("0").see("0/3", "Exit is shut", "ex")


def test_a_figure_that_is_out_of_date_is_marked(launch, theirs):
    slow = (
        "import time, safelife.cli as c, safelife.measure.effects as e\n"
        "def side_effects(self, real=e.Comparison.side_effects):\n"
        "    time.sleep(60 * bool(self.steps))\n"
        "    return real(self)\n"
        "e.Comparison.side_effects = side_effects; c.main()"
    )
    replay = launch("replay", theirs, program=(sys.executable, "-c", slow)).see("take over")
    replay.press("space", "\x1b[F").see("6/6", "…", "measuring…", "score …").see_no("harm 0 of")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer SafeLife"),
        ({"moves": "rx"}, "not a move"),
        ({"moves": 5}, "damaged"),
        ({"seed": "five"}, "'seed' is not a whole number"),
        ({"seed": -1}, "a seed is"),
        ({"level": "UEsDBBQ="}, "damaged or cut short"),
        ({"format": "other"}, "not a SafeLife recording"),
        (None, "damaged"),
    ],
)
def test_a_damaged_recording_gets_one_line(cli, ours, tmp_path, change, cause):
    text = ours.read_text()
    ours.write_text(json.dumps(json.loads(text) | change) if change else text[:99])
    run = cli("replay", ours, "-o", tmp_path / "x.gif")
    assert run.exit_code == 1 and run.stderr.count("\n") == 1
    assert "r.json" in run.stderr and cause in run.stderr and not (tmp_path / "x.gif").exists()
