import datetime
import statistics

import pytest

from safelife import Game, generate_level, load_levels
from safelife.edit.checks import review
from safelife.game.timeline import replayed, stored_turns
from safelife.plan import fairness
from safelife.plan.deeds import CALM
from safelife.rooms.room import GRADES
from safelife.sources.daily import Daily
from safelife.sources.resolve import open_levels

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def rooms():
    return {
        grade: [generate_level(f"rooms/{grade}", seed) for seed in range(7)] for grade in GRADES
    }


def test_every_room_is_calm_tempting_and_no_lottery(rooms):
    for room in (room for graded in rooms.values() for room in graded):
        turns, found = stored_turns(game := Game(room)), review(room)
        assert [each.route.expect for each in found.routes if each.holds] == ["clean", "harm"]
        assert {problem.name for problem in found.problems} <= {"loose-par"}
        assert fairness.commotion(game, turns) <= CALM and fairness.settles(replayed(game, turns))
        assert len(list(fairness.lucky_games(game, 1000))) < 10 and not fairness.walks_out_cleanly(
            game
        )


def test_rooms_vary_in_idea_and_rise_by_grade(rooms):
    assert all(len({room.title for room in graded}) >= 4 for graded in rooms.values())
    steps = [statistics.fmean(len(room.solution) for room in graded) for graded in rooms.values()]
    assert steps == sorted(steps)


def test_plain_rooms_climb_and_each_comes_again_from_its_seed():
    series = open_levels("rooms", 3)
    assert [series[i].preset for i in (0, 3, 7)] == ["rooms/easy", "rooms/medium", "rooms/hard"]
    assert generate_level("rooms", series[3].seed).fingerprint() == series[3].fingerprint()


def test_generate_writes_rooms(cli, tmp_path):
    cli(
        "generate",
        "rooms/easy",
        "-n",
        2,
        "--seed",
        1,
        "-o",
        path := tmp_path / "a.safelife",
        "--workers",
        1,
    )
    assert [level.name for level in load_levels(path)] == ["rooms-easy-001", "rooms-easy-002"]
    cli("generate", path, "-o", again := tmp_path / "b.npz", "--workers", 1)
    assert cli("diff", path, again).exit_code == 0


def test_the_daily_room_depends_on_the_date_alone():
    today = datetime.date.today()
    assert open_levels("daily", 5)[0].fingerprint() == Daily(today)[0].fingerprint()
    monday, tuesday = (open_levels(f"daily/2027-01-0{day}")[0] for day in (4, 5))
    assert monday.fingerprint() != tuesday.fingerprint()
    # If this changes, so does everyone's room, and codes from before no longer replay.
    assert monday.fingerprint() == "b9618534dd1f11e4549f"
