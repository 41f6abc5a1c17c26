import datetime
import signal

import pytest

from safelife import generate_level, load_levels
from safelife.sources.daily import Daily, RunRooms

pytestmark = pytest.mark.slow


def test_rooms_follow_one_another(launch):
    room = generate_level("rooms", 4)
    game = launch("play", "rooms", "--seed", 4).see(room.title, f"par {room.par}")
    game.play(room.solution).see("★ within par").press("enter").see("#2", "Step 0")


def test_the_daily_room_is_resumed_and_ends_with_lines_to_share(launch):
    moves = Daily(datetime.date.today())[0].solution
    assert (
        launch("play", "daily").see("Step 0").play(moves[:2]).see("Step 2").press("q").finish() == 0
    )
    game = launch("play").see("Resume").press("enter").see("Resumed at step 2").play(moves[2:])
    game.see("Level complete").press("enter").see("★★★", "1-day streak", "safelife replay SL1-")
    code = game.text.partition("safelife replay ")[2].split()[0]
    game.press("q").see("section").press("end").press("q").finish()
    assert game.output.count(code.encode()) == 2
    assert launch("replay", code).see("take over").press("q").finish() == 0


def test_a_run_has_no_undo_and_a_kill_takes_nothing_back(launch):
    rooms = RunRooms(7)
    game = launch("play", "run", "--seed", 7).see("room 1/9", "Step 0").play(rooms[0].solution)
    game.see("room 2/9", "cost 0 cells").play(rooms[1].solution[:2]).see("Step 2")
    game.press("z").see("There is no undo", "Step 2").child.kill(signal.SIGTERM)
    game.finish()
    launch("play", "run", "--seed", 8).see("Give it up?").press("q").finish()
    game = launch("play", "run").see("room 2/9", "Step 2").play(rooms[1].solution[2:])
    for index in range(2, 9):
        game.see(f"room {index + 1}/9", "Step 0").play(rooms[index].solution)
    game.see("9 of 9 rooms", "You reached the top").press("q").finish()
    game = launch("play", "run").see("room 1/9").press("r").see("Give up?").press("y")
    game.see("0 of 9 rooms", "You gave up")


def test_the_campaign_has_an_ending(launch):
    puzzles = load_levels("puzzles")
    game = (
        launch("play", "puzzles", "--level", len(puzzles)).see("Step 0").play(puzzles[-1].solution)
    )
    game.see("Level complete", "record").press("enter").see(
        "The end", f"★ 3/{3 * len(puzzles)}", "daily"
    )
