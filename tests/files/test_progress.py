import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from safelife.files.progress import Best, Place, Progress


def place(moves):
    return Place("puzzles", 0, "First", "abc", 0, moves)


def test_only_a_better_score_replaces_the_best():
    for score in (50, 70, 60):
        Progress().record("abc", Best(score, 0, 10))
    assert Progress().contents.best["abc"].score == 70


def test_games_running_at_once_lose_nothing():
    def game(number):
        progress = Progress()
        for level in range(10):
            progress.record(f"{number}-{level}", Best(1, 0, 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(game, range(4)))
    assert len(Progress().contents.best) == 40


def test_two_games_that_resume_one_place_both_keep_theirs():
    shared = place("r")
    Progress().keep_place(shared, None)
    first, second = Progress(), Progress()
    first.keep_place(place("ru"), shared)
    second.keep_place(place("rd"), shared)
    assert [p.moves for p in Progress().contents.places] == ["rd", "ru"]


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "best": {',
        b"\xff\xfe\x00",
        b"[]",
        b"[" * 100_000,
        b'{"version": 1, "best": {"a": {"score": "x"}}, "places": [], "recent": []}',
        b'{"version": 1, "best": {}, "places": [{"moves": 3}], "recent": []}',
    ],
    ids=range(7),
)
def test_a_damaged_file_is_set_aside(data_folder, damage):
    data_folder.mkdir(parents=True)
    (data_folder / "progress.json").write_bytes(damage)
    progress = Progress()
    progress.record("abc", Best(1, 0, 1))
    (aside,) = data_folder.glob("progress.damaged-*")
    assert aside.read_bytes() == damage and aside.name in progress.notice
    assert list(Progress().contents.best) == ["abc"]


def test_a_file_from_a_newer_release_is_left_alone(data_folder):
    data_folder.mkdir(parents=True)
    (data_folder / "progress.json").write_text('{"version": 99}')
    progress = Progress()
    progress.record("abc", Best(1, 0, 1))
    assert "newer" in progress.notice
    assert json.loads((data_folder / "progress.json").read_text()) == {"version": 99}


def test_what_could_not_be_written_is_written_later(data_folder):
    data_folder.parent.write_text("a file where the folder should be")
    progress = Progress()
    progress.record("first", Best(1, 0, 1))
    assert "not being saved" in progress.notice
    data_folder.parent.unlink()
    progress.record("second", Best(1, 0, 1))
    assert set(Progress().contents.best) == {"first", "second"}


def test_stars_are_kept_when_a_better_score_has_fewer():
    for best in (Best(50, 0, 10, stars=3), Best(70, 0.1, 99, stars=1), Best(10, 0, 9, stars=2)):
        Progress().record("abc", best)
    assert Progress().contents.best["abc"] == Best(70, 0.1, 99, stars=3)


def test_a_result_of_ones_own_replaces_a_helped_one():
    for best in (Best(90, 0, 5, helped=True), Best(40, 0, 9), Best(95, 0, 5, helped=True)):
        Progress().record("abc", best)
    assert Progress().contents.best["abc"] == Best(40, 0, 9)
