import datetime
import random

import pytest

from safelife import SafeLifeError
from safelife.core.moves import LETTERS, parse_turns
from safelife.files.progress import Progress
from safelife.files.recordings import Recording
from safelife.play import share_code
from safelife.play.challenges import HARM_BUDGET, Climb, daily_lines, verified
from safelife.play.share_code import Shared
from safelife.sources.daily import Daily

from mutations import SCALE

pytestmark = pytest.mark.slow

DAY = datetime.date(2027, 1, 4)


@pytest.fixture(scope="module")
def lines():
    room = Daily(DAY)[0]
    return daily_lines(DAY, Recording(room, 0, parse_turns(room.solution, 1)), streak=3)


@pytest.mark.parametrize("seed", range(20))
def test_a_code_holds_any_game(seed):
    rng = random.Random(seed)
    moves = ["".join(rng.choices(LETTERS, k=rng.randrange(40))) for _ in range(rng.randint(1, 9))]
    shared = Shared(
        rng.choice(share_code.KINDS), rng.choice([0, 7, 2**63 - 1]), seed, moves, seed % 2 == 0
    )
    code = share_code.encode(shared)
    assert (
        share_code.decode(code)
        == share_code.decode(f" `{code.lower().replace('o', '0')}`.")
        == shared
    )


def test_the_daily_lines_are_short_and_verify(cli, lines, tmp_path):
    assert lines[0] == "SafeLife daily 2027-01-04 ★★★" and "no harm, 3-day streak" in lines[1]
    assert len(code := lines[2].split()[-1]) < 40
    assert cli("replay", code).stdout.splitlines() == [
        lines[0],
        lines[1].removesuffix(", 3-day streak"),
        "Verified by playing it again.",
    ]
    assert cli("replay", code, "-o", tmp_path / "a.gif").exit_code == 0


def test_any_one_wrong_or_missing_character_is_noticed(lines):
    code = lines[2].split()[-1]
    # The last character has bits to spare.
    for i in range(4, len(code) - 1):
        for damaged in (
            code[:i] + code[i + 1 :],
            code[:i] + "ZY"[code[i] == "Z"] + code[i + 1 :],
            code[:i],
        ):
            with pytest.raises(SafeLifeError, match="damaged"):
                verified(damaged)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rooms": 1}, "makes differently"),
        ({"number": 0}, "no game"),
        ({"moves": ["r", "r"]}, "no game"),
    ],
)
def test_a_code_for_something_else(cli, lines, change, message):
    shared = share_code.decode(code := lines[2].split()[-1])._replace(**change)
    assert message in cli("replay", share_code.encode(shared)).stderr
    assert "another version" in cli("replay", code.replace("SL1", "SL2")).stderr


def test_a_run_ends_when_its_budget_is_broken():
    run = Climb(1)
    run.moves.clear()
    while not run.standing().over:
        run.moves.append(run.rooms[len(run.moves)].routes[0].moves)
    standing = run.standing()
    assert sum(standing.harms[:-1]) <= HARM_BUDGET < sum(standing.harms)
    assert f"{len(run.moves) - 1} of 9 rooms" in run.lines()[0] and "×" in run.lines()[1]
    assert verified(run.lines()[2].split()[-1])[1] == run.lines()[:2]
    run.moves.append("r")
    with pytest.raises(SafeLifeError, match="goes on after"):
        verified(run.lines()[2].split()[-1])


def test_a_streak_counts_days_in_a_row():
    progress = Progress()
    for day in (1, 3, 4, 4):
        progress.keep_day(datetime.date(2027, 1, day))
    assert [Progress().streak(datetime.date(2027, 1, day)) for day in (4, 5, 6)] == [2, 2, 0]


@pytest.mark.parametrize("seed", range(3 * SCALE))
def test_a_forged_code_with_a_right_checksum_replays_or_is_refused(seed):
    rng = random.Random(seed)
    moves = ["".join(rng.choices(LETTERS, k=rng.choice([0, 5, 300]))) for _ in range(12)]
    day, run = datetime.date(2027, 1, 4), Climb(7)
    shared = rng.choice(
        [
            Shared("daily", day.toordinal(), share_code.check_of([Daily(day)[0]]), moves[:1]),
            Shared("run", 7, share_code.check_of([run.rooms[0], run.rooms[1]]), moves[:2]),
            Shared(rng.choice(share_code.KINDS), rng.choice([0, 2**64, 2**119]), 0, moves[:1]),
            Shared("run", 7, 0, moves),
        ]
    )
    try:
        recordings, lines = verified(share_code.encode(shared))
    except SafeLifeError as error:
        assert str(error).startswith("this code")
    else:
        assert len(recordings) == len(shared.moves) and lines[0].startswith("SafeLife")


def test_the_code_in_the_manual_still_replays():
    """A change to the generator or the planner that alters the rooms spoils everyone's codes."""
    lines = verified("SL1-AMFUVEMM5IARZGAFS3VSCSA")[1]
    assert lines == ["SafeLife daily 2027-01-04 ★★★", "12 steps (par 15), no harm"]


@pytest.mark.parametrize("pasted", ["`{}`", '"{}"', "{}."])
def test_a_code_as_people_paste_it(cli, lines, pasted, tmp_path):
    code = pasted.format(lines[-1].split()[-1].replace("SL1", "SLI"))
    assert lines[0] in cli("replay", code, "-o", tmp_path / "game.gif").output
    assert "safelife replay CODE" in cli("play", code).stderr
