"""Every puzzle of the campaign is held to the four tests of a fair puzzle."""

import hashlib
import itertools

import pytest

from safelife import Game, load_levels
from safelife.edit.checks import review
from safelife.files.progress import Place
from safelife.game.timeline import replayed, stored_turns
from safelife.plan import fairness
from safelife.plan.deeds import CALM
from safelife.sources.resolve import open_place

from pictures import level

pytestmark = pytest.mark.slow

PUZZLES = load_levels("puzzles")
BY_NAME = {puzzle.name: puzzle for puzzle in PUZZLES}
each_puzzle = pytest.mark.parametrize("puzzle", PUZZLES, ids=BY_NAME)
RANDOM_GAMES, WIDTH = 1000, 1000


def excused(puzzle, test):
    return f"{test}, because " in puzzle.exceptions


def test_the_campaign_as_a_whole():
    assert len(PUZZLES) >= 40 and len([p for p in PUZZLES if p.exceptions]) <= 3
    assert sum(p.board.shape[0] <= 9 and p.board.shape[1] <= 13 for p in PUZZLES) > 0.9 * len(
        PUZZLES
    )
    chapters = [chapter for chapter, _ in itertools.groupby(p.chapter for p in PUZZLES)]
    assert len(chapters) == len(set(chapters)) and chapters[-1] == "Finale"


@each_puzzle
def test_it_is_sound_and_tempting(puzzle):
    found = review(puzzle)
    assert not found.problems and puzzle.lesson and puzzle.hint and puzzle.record
    assert any(each.holds and each.route.expect != "clean" for each in found.routes)
    assert len(puzzle.solution) < puzzle.par <= 1.25 * len(puzzle.solution) + 3


@each_puzzle
def test_it_is_calm(puzzle):
    turns = stored_turns(game := Game(puzzle))
    assert fairness.commotion(game, turns) <= CALM and fairness.settles(replayed(game, turns))


@each_puzzle
def test_its_idea_is_needed(puzzle):
    assert puzzle.idea
    found = fairness.bypass(Game(puzzle), puzzle.idea, puzzle.par, WIDTH)
    assert bool(found.turns) == excused(puzzle, "needed")


@pytest.mark.parametrize(
    "puzzle", [p for p in PUZZLES if p.chapter != PUZZLES[0].chapter], ids=lambda p: p.name
)
def test_it_is_not_a_lottery(puzzle):
    game = Game(puzzle)
    lucky = len(list(fairness.lucky_games(game, RANDOM_GAMES)))
    assert (lucky >= RANDOM_GAMES / 100 or fairness.walks_out_cleanly(game)) == excused(
        puzzle, "lottery"
    )


def test_each_of_the_four_tests_can_fail():
    row = "." * 15
    blast = level(
        " ".join(
            [
                *[row] * 6,
                ".......oo......",
                ".......oo......",
                "........@......",
                *[row] * 3,
                "........E......",
                row,
            ]
        )
    )
    turns = stored_turns(game := Game(blast), "LdRLddd")
    assert fairness.commotion(game, turns) > CALM and not fairness.settles(replayed(game, turns))
    field = Game(level("....... .@...E. ......."))
    assert fairness.walks_out_cleanly(field) and len(list(fairness.lucky_games(field, 20))) > 10
    pull = BY_NAME["pull"]
    assert fairness.bypass(Game(pull), ("push",), pull.par, WIDTH).turns
    assert fairness.bypass(Game(BY_NAME["birth"]), ("make",), 12, WIDTH) == ([], True)
    assert not fairness.bypass(Game(pull), ("pull",), pull.par, 5).exhaustive


def test_the_retired_puzzles_keep_their_stars_and_saved_games():
    retired = load_levels("trick-shots")
    assert len(retired) == 32 and not any(each.lesson for each in retired)
    for source in ("puzzles", "puzzles/05-a-block"):
        collection, index = open_place(Place(source, 4, "A block", "f44fdde2527e73f6c447", 0, "rr"))
        assert (collection.source, index) == ("trick-shots", 4)
    assert (
        hashlib.sha256("".join(each.fingerprint() for each in retired).encode()).hexdigest()[:12]
        == "e877d130069e"
    )
