"""A game in play, with no terminal."""

import subprocess
import sys
import time
from dataclasses import replace

import pytest

from safelife import parse_moves
from safelife.files.progress import Progress
from safelife.play.harm import Harm
from safelife.play.scoring import outcome
from safelife.play.session import Session
from safelife.sources.collection import Collection

from pictures import level, played
from samples import HEDGE


def until(session, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        session.keep_up()
        time.sleep(0.002)


def playing(start, moves=""):
    session = Session(Progress(), Collection.of_one(start), 0, None)
    session.start()
    for action in parse_moves(moves):
        session.play(action)
    return session


def test_steps_that_fast_play_skipped_are_measured_for_the_history():
    session = playing(level("........ ...g.... .@g.g... ...g.... ........"), "..R.")
    until(session, lambda: None not in session.history() and session.meter.current)
    assert session.history() == [0, 0, 0, 1, 1]
    session.seek(1)
    assert not session.meter.current
    until(session, lambda: session.meter.current)
    assert session.results()[0].side_effect == 0


def test_the_reading_counts_the_harm():
    session = playing(level("....... ..gg... ..gg... ...@... ....... ......."), "U")
    until(session, lambda: session.meter.current)
    assert (session.results()[0].side_effect, session.meter.current.harm) == (
        0.25,
        Harm(lost=1, protected=4),
    )


@pytest.mark.parametrize(("waits", "stars"), [(12, 3), (13, 2)])
def test_the_third_star_is_for_no_more_steps_than_par(waits, stars):
    session = playing(level("....... @.E.... ......."), "." * waits + "rr")
    session.keep_up()
    until(session, lambda: not session.progress.contents.unscored)
    assert session.progress.contents.best[session.fingerprint].stars == stars


def test_undoing_all_borrowed_moves_makes_the_game_ones_own():
    session = playing(HEDGE)
    session.take_over([(3,), (3,)])
    session.seek(1)
    session.play(0)
    assert session.helped
    session.seek(0)
    session.play(3)
    assert not session.helped


def test_a_hint_does_not_overtake_the_search_for_par():
    session = playing(HEDGE, "u")
    coach = session.coach
    coach.solution()
    until(session, lambda: coach.advice(session.timeline.played, 0) and coach.par)
    assert (coach.par, len(coach.advice([(1,)], 0).turns)) == (34, 13)


def test_writing_an_animation_imports_no_screen(ours, tmp_path):
    code = (
        "import sys, safelife.cli as c\n"
        f"c.main(['replay', '{ours}', '-o', '{tmp_path}/x.gif'], standalone_mode=False)\n"
        "print([name for name in sys.modules if name.startswith(('safelife.ui', 'blessed'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_several_agents_get_their_mean_score():
    results = played(level("....... .@.E.&. .......", min_performance=-1), "").results()
    results[1] = replace(results[1], points=1, exited=True)
    assert outcome(results, None, False).score == (25 + 100) / 2
