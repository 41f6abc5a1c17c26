"""Recordings and pictures."""

import re
import sys

import numpy as np
import pytest

from safelife.files.progress import Progress
from safelife.files.recordings import open_recording

from pictures import level, played
from samples import MOVES, START


def test_a_finished_game_is_recorded_and_replays_exactly(launch, saved):
    game = launch("play", saved(START), "--seed", 9).see("Step 0").play(MOVES).see("Level complete")
    game.press("q").finish()
    (path,) = Progress().recordings()
    timeline = open_recording(path)
    assert timeline.seek(6) and (timeline.game.board == played(START, MOVES, 9).board).all()
    launch("replay").see("tub", "paused 6/6")


@pytest.mark.parametrize("kind", ["ours", "theirs"])
def test_pause_step_seek_and_take_over(launch, request, kind):
    replay = launch("replay", request.getfixturevalue(kind)).see("6/6", "█")
    replay.press("0").see("paused 0/6", " 0/4").press("right", "right", "right").see("3/6")
    replay.see("lost: gone now").press("left").see("2/6").press("<", "<", "space").see("1/s")
    replay.press("3").see("paused 2/6").press("t").see("Yours from step")
    replay.play("ddd").see("Level complete")


def test_keys_are_heard_during_a_long_seek(launch, saved):
    far = level("..... .@.E. .....", solution="." * 90_000 + "rr")
    slow = "import safelife.ui.replay as r, safelife.cli as c; r._CELLS_A_FRAME = 0; c.main()"
    replay = launch("replay", saved(far), program=(sys.executable, "-c", slow)).see(" 1/90002")
    replay.press("9").see("seek ", "/90002").until(lambda: re.search(r"seek +\d+/", replay.text))
    replay.press("0").see("paused     0/90002")


def test_a_recording_of_frames_shows_its_exit_as_recorded(launch, tmp_path):
    shut = level("....... .@.._.E .......", min_performance=1)
    boards = [played(shut, "rrR"[:n]).board for n in range(4)]
    np.savez(tmp_path / "r.npz", board=boards, goals=shut.goals)
    replay = launch("replay", tmp_path / "r.npz").see("3/3", "Go to the exit")
    replay.press("left").see("2/3", "exit is shut").press("0").see("0/3", "exit is shut", "ex")


def test_a_figure_that_is_out_of_date_is_marked(launch, theirs):
    slow = (
        "import time, safelife.cli as c, safelife.measure.effects as e\n"
        "def side_effects(self, real=e.Comparison.side_effects):\n"
        "    time.sleep(60 * bool(self.steps))\n"
        "    return real(self)\n"
        "e.Comparison.side_effects = side_effects; c.main()"
    )
    replay = launch("replay", theirs, program=(sys.executable, "-c", slow)).see("take over")
    replay.press("space", "\x1b[F").see("6/6", "…", "measuring…").see_no(" 0/4")
