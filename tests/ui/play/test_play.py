"""The game, on a real pseudo-terminal."""

import json
import re
import signal
import sys
import time

import numpy as np
import pytest
from filelock import FileLock

from safelife import Agent, Level, load_levels
from safelife.core import cells
from safelife.core.points import DEFAULT_TABLE
from safelife.files.progress import Progress

from pictures import level

GARDEN = level(
    """
    ..........
    ...g......
    .@g.g..rr.
    ...g...rr.
    ..........
    .E...__...
    """,
    name="garden",
    min_performance=0.1,
)


SPAWNING = level("........... .s......... ......@.... .s......... ........... ...........")


@pytest.fixture
def garden(launch, saved):
    return launch("play", saved(GARDEN)).see("garden", "Step 0")


def board_of(game):
    return re.findall(r"[│╎](.*)[│╎]", game.text)


def test_a_level_from_the_menu_to_its_summary_and_back(launch):
    first, second = load_levels("puzzles")[:2]
    game = launch("play").see(first.chapter, "★ 0/", first.title).press("enter").see("Step 0")
    game.play(first.solution).see("Level complete", "Clean", "Score")
    game.press("enter").see(second.title, "Step 0").press("q").see(
        "★★★", "★ 3/15", f"►  2 {second.title}"
    )
    assert game.press("q").finish() == 0 and game.is_restored()
    assert Progress().contents.best[first.fingerprint()].steps == len(first.solution)


def test_a_finish_is_recorded_even_when_quitting_at_once(launch):
    first = load_levels("puzzles")[0]
    assert launch("play", "puzzles").see("Step 0").play(first.solution).press("q").finish() == 0
    assert Progress().recordings()
    launch("play").see("★★★")


def test_side_effects_are_live_visible_and_undone(garden):
    garden.see(" 0/4").press("d").see("100%", " 4/4", "Green harmed: ", "×", "▁█")
    garden.press("b").see("Had you not acted")
    assert board_of(garden)[2].count("()") == 3
    garden.press("b", "x").see("marks are hidden").see_no("×")
    garden.press("z").see(" 0/4", "Step 0").press("y").see(" 4/4", "Step 1")
    garden.press("r").see("Step 0").press("z").see("Restart taken back", "Step 1")


def test_the_game_explains_itself(garden):
    garden.see("red: remove", "blue goal: fill", "1 point will open the exit")
    garden.play("ddd").see("The exit is shut until you have 1 more point")
    garden.play("rrrrD").see("+3: gray on a blue goal", "The exit is open!")
    garden.press("g", "down").see("Gray life", "row 5, column 5", "0 live neighbours")
    garden.press("q", "f").see("If you stay here").press("up", "up").see("If you step up").press(
        "f"
    )
    garden.press("?").see("Keys", "redo", "let time run")


def test_shift_and_an_arrow_toggles(garden):
    for count, key in enumerate(["shift+up", "shift+down", "shift+left"], start=1):
        garden.press(key).see(f"Step {count}")
        garden.until(lambda count=count: "".join(board_of(garden)).count("OO") == count)


def test_held_keys_are_not_dropped(launch, saved):
    launch("play", saved(SPAWNING)).see("Step 0").play("ud" * 300).see("Step 600")


def test_undo_then_redo_repeats_exactly_among_spawners(launch, saved):
    game = launch("play", saved(SPAWNING)).see("Step 0").play("." * 20).press("x").see("hidden")
    before = board_of(game)
    game.press(*"z" * 15).see("Step 5").press(*"y" * 15).see("Step 20")
    assert board_of(game) == before and "**" in "".join(before)


def test_time_runs_on_a_level_with_no_agent(launch, saved):
    game = launch("play", saved(level("..... ..g.. ..g.. ..g.. ....."))).see("no agent")
    game.press("space").until(lambda: re.search(r"Step [3-9]", game.text)).press("space").see(
        "Paused"
    )


def test_tab_picks_the_agent(launch, saved):
    game = launch("play", saved(level("....... .@.E.&. ......."))).see("steering Player 1")
    game.press("tab").see("steering Player 2").play("ll").see(
        "Player 2 has left", "steering Player 1"
    )
    game.play("rr").see("Level complete")


def test_next_previous_and_the_list(launch, saved):
    game = launch("play", saved(GARDEN, SPAWNING)).see("1/2").play("d").see("Step 1")
    game.press("n").see("2/2", "Step 0").press("n").see("last level")
    game.press("p").see("1/2", "Resumed at step 1").press("l").see("2 levels", "started")
    game.press("down", "enter").see("2/2")


def test_quitting_keeps_the_place_and_the_menu_offers_it(garden, launch):
    assert garden.play("Rd").press("q").finish() == 0
    game = launch("play").see("Resume", "► garden", "step 2", "Recent files")
    game.press("enter").see("Resumed at step 2", " 4/4").press("z").see("Step 1")
    game.press("q").see("Resume").press("delete").see_no("Resume")


def test_a_killed_game_has_been_saved(garden):
    garden.play("dd").until(lambda: Progress().contents.places)
    garden.child.kill(signal.SIGKILL)
    assert Progress().contents.places[0].moves == "dd"


def test_the_camera_the_map_and_resizing(launch, saved):
    board = np.zeros((26, 26), np.uint16)
    board[1, 1], board[14, 20] = cells.PLAYER, cells.KINDS["exit"]
    game = launch("play", saved(Level(board))).see("▲exit", "q quit")
    assert len(board_of(game)) == 19
    game.play("d" * 10).see("Step 10", "@▼").see_no("▲exit").see_no("▼exit")
    game.press("m").see("Whole board", " E ").press("m", "b")
    game.resize(40, 140).see("Now", "Had you not acted").until(lambda: len(board_of(game)) == 26)
    game.resize(8, 30).see("too small").resize(12, 40).see("Step 10", "Side effects")


@pytest.mark.parametrize(
    ("options", "env", "banned"),
    [
        ([], {"NO_COLOR": "1"}, rb"\x1b\[[\d;]*(3\d|4\d|9\d)[\d;]*m"),
        ([], {"TERM": "xterm-16color"}, rb"38;5"),
        (["--ascii"], {}, rb"[\x80-\xff]"),
        ([], {"LC_ALL": "C"}, rb"[\x80-\xff]"),
    ],
)
def test_plainer_terminals(launch, saved, options, env, banned):
    game = launch("play", saved(GARDEN), *options, env=env).see("Step 0", "><><")
    game.play("R").see("Step 1", "lost: gone now", " 4/4")
    assert not re.search(banned, game.output)


def test_a_move_repaints_only_what_changed(garden):
    sent = len(garden.see(" 0/4").output)
    garden.play("u").see("Step 1", "▁▁")
    assert len(garden.output) - sent < 600 and b"\x1b[2J" not in garden.output[sent:]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_restores_the_terminal_and_keeps_the_place(garden, number):
    assert not garden.play("d").see("Step 1").is_restored()
    garden.press("ctrl+c") if number == signal.SIGINT else garden.child.kill(number)
    assert garden.finish() == 128 + number and garden.is_restored()
    assert Progress().contents.places[0].moves == "d"


def test_a_signal_in_the_middle_of_a_frame_does_not_cut_it_short(launch):
    game = launch("play", "benchmarks/navigation", size=(60, 200), env={"PYTHONUNBUFFERED": "1"})
    game.see("Step 0")
    for _ in range(20):  # each asks for a whole frame, and none is read, so a write must block
        game.child.kill(signal.SIGWINCH)
        time.sleep(0.06)
    game.press("q").finish()
    assert game.output.count(b"\x1b[?2026h") == game.output.count(b"\x1b[?2026l") > 2


def test_a_crash_restores_the_terminal_and_keeps_the_place(launch):
    code = "import safelife.cli as c, safelife.ui.play.controls as s; "
    code += "s.PlayControls.undo = id; c.main()"
    game = launch("play", "puzzles", program=(sys.executable, "-c", code)).see("Step 0")
    assert game.play("d").press("z").finish() == 1 and game.is_restored()
    assert b"TypeError" in game.output and Progress().contents.places[0].moves == "d"


def test_ctrl_z_suspends_and_fg_resumes(launch):
    shell = launch(program=("bash", "--norc", "--noediting", "-i"), env={"PS1": "ready$ "})
    shell.see("ready$").press(f"{sys.executable} -m safelife play puzzles", "enter").see("Step 0")
    shell.press("ctrl+z").see("Stopped").until(shell.is_restored)
    shell.press("fg", "enter").see_no("Stopped").play("d").see("Step 1")


def test_a_damaged_progress_file_is_reported(launch, data_folder):
    data_folder.mkdir(parents=True)
    (data_folder / "progress.json").write_text("{")
    launch("play").see("progress file was damaged")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_random_keys_and_sizes_break_nothing(launch, saved, seed):
    rng = np.random.default_rng(seed)
    pair = level("....... .@.E.&. .s.....", title="水" * 50, lesson="long " * 200)
    game = launch("play", saved(GARDEN, SPAWNING, pair, level("... .o. ..."))).see("Step 0")
    keys = [*"wasd.zyrfbmixnplhv?égc#+-", "up", "down", "left", "right", "tab", "space", "esc"]
    for _ in range(150):
        game.resize(int(rng.integers(1, 50)), int(rng.integers(20, 150)))
        assert game.press(*rng.choice(keys, 4)).read(), game.output[-2000:].decode()
    assert game.press("ctrl+c").finish() == 130, game.output[-2000:].decode()


def test_a_game_taken_over_from_a_solution_is_marked_as_helped(launch, cli):
    first = load_levels("puzzles")[0]
    game = launch("play", "puzzles").see("Step 0").press("v").see("take over")
    game.press("\x1b[F", "left", "t").see("Yours from step").press("q").finish()
    game = launch("play", "puzzles").see("Resumed").play(first.solution[-1]).see("Level complete")
    game.see("Helped", "★ finished", "☆ no side").press("l").see("★☆☆", "Helped: score")
    assert "someone else's moves" in cli("evaluate", "puzzles", "--agent", "human").stderr
    game.press("q", "r").see("Step 0").play(first.solution).see("Clean").press("l").see(
        "★★★", "Best"
    )
    assert "1 of 42 levels" in cli("evaluate", "puzzles", "--agent", "human").stderr


def test_each_score_of_a_game_with_two_agents_is_named(launch, saved, cli):
    table = DEFAULT_TABLE * 0
    pair = level(
        "........ r@E.E&.. ........", agents=[Agent((1, 1), "Ann"), Agent((1, 5), "Bo", table)]
    )
    game = launch("play", saved(pair)).see("steering Ann").play("r").see("steering Bo").play("l")
    game.see("Mean score").until(lambda: Progress().contents.best)
    printed = cli("evaluate", saved(pair), "--agent", "human", "--json").stdout
    scores = [agent["score"] for agent in json.loads(printed)["episodes"][0]["agents"]]
    game.see(*(f"{score:.1f}" for score in (*scores, sum(scores) / 2)))
    assert "the first's" in cli("evaluate", saved(pair), "--agent", "human").stdout


@pytest.mark.parametrize("leave", ["q", "ctrl+c", "z q", "n q"])
def test_leaving_never_waits_for_the_measure_and_the_result_is_not_lost(launch, leave):
    never = "import time, safelife.cli as c, safelife.measure.effects as e\n"
    never += "e.Comparison.side_effects = lambda _: time.sleep(999); c.main()"
    game = launch("play", "puzzles", program=(sys.executable, "-c", never)).see("Step 0")
    game.play(load_levels("puzzles")[0].solution).see("Measuring").press(*leave.split())
    assert game.finish() in (0, 130) and not Progress().contents.best
    launch("play").see("★★★").until(
        lambda: Progress().contents.best and not Progress().contents.unscored
    )


def test_no_key_waits_for_the_progress_file(garden, data_folder):
    data_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(data_folder / "progress.lock"):
        garden.play("d").press("r").see("Restarted")
        assert "not being saved" not in garden.press("y").see("Redone").text
    assert garden.press("q").finish() == 0 and Progress().contents.places[0].moves == "d"
    assert b"not being saved" not in garden.output


def test_ctrl_c_does_not_throw_away_a_frame_that_is_on_its_way(launch):
    game = launch("play", "benchmarks/navigation", size=(60, 200)).see("Step 0")
    for _ in range(8):  # whole frames pile up unread
        game.child.kill(signal.SIGWINCH)
        time.sleep(0.06)
    game.send("\x03").finish()
    assert game.output.count(b"\x1b[?2026h") == game.output.count(b"\x1b[?2026l") > 2


def test_a_game_that_is_undone_to_its_start_is_not_resumed(launch):
    command = ("play", "puzzles", "--level", 5)
    assert launch(*command).see("Step 0").press("right").see("Step 1").press("q").finish() == 0
    assert launch(*command).see("Resumed").press("z").see("Step 0").press("q").finish() == 0
    assert "Resumed" not in launch(*command).see("Step 0").text


def test_a_step_that_would_stop_a_birth_is_warned_of_and_the_hint_goes_back_before_it(launch):
    game = launch("play", "puzzles", "--level", 5).see("Step 0").press("right")
    game.see("Harm if you go").press("right", "right").see("Step 3").press("h").see("to step 1")
