"""Levels as text: typing them, and losing nothing on the way there and back."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest

import safelife
from safelife import Agent, Level, LevelError, Route, cell, cell_words, load_levels, save_levels
from safelife.core import cells

from mutations import SCALE, damaged_bytes, damaged_words
from pictures import drawn
from samples import HEDGE

TYPED = """\
// My first level.
level: yard
lesson: Go round the block.
  Mind: it is fragile.
min performance: 50%
protects: green life, crate
board:
  #######
  #@.gg_#
  #c.ggx#
  #....E#
  #######
x = hard blue life on blue goal
solution: rddrrr
harm straight on: rRr
"""


def whole(level):
    def plain(value):
        if isinstance(value, np.ndarray):
            return value.dtype.str, value.shape, value.tobytes()
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return value

    agents = [(a.position, a.name, a.points_table.tolist()) for a in level.agents]
    return {f.name: plain(getattr(level, f.name)) for f in fields(Level)} | {"agents": agents}


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (path := tmp_path / "mine.safelife").write_bytes(
            text.encode() if isinstance(text, str) else text
        )
        return load_levels(path)

    return from_text


def test_a_typed_level(read):
    (level,) = read(TYPED)
    assert drawn(level.board)[1:3] == ["#@.gg.#", "#c.gg?#"]
    assert level.board[2, 5] == cells.ALIVE | cells.BLUE
    assert np.argwhere(level.goals == cells.FROZEN | cells.BLUE).tolist() == [[1, 5], [2, 5]]
    assert (level.name, level.min_performance, level.comments) == ("yard", 0.5, "My first level.")
    assert level.lesson == "Go round the block. Mind: it is fragile."
    assert level.protects == ("crate-gray", "life-green")
    assert level.routes == (Route("straight on", "rRr", "harm"),)


@pytest.mark.parametrize(
    "saved",
    [
        TYPED.replace("\n", "\r\n"),
        TYPED.replace("\n", "\r"),
        "\ufeff" + TYPED,
        TYPED.replace("\n", " \t\n"),
        TYPED.replace("\n", "\n\n"),
        TYPED.replace("  #", "#").rstrip(),
        TYPED.replace("  ", "\t"),
        TYPED.replace("board:", "Board :").replace("x = hard", "legend:\n x=Hard"),
    ],
)
def test_files_as_people_save_them(read, saved):
    assert whole(read(saved)[0]) == whole(read(TYPED)[0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#c.ggx#", "#c.ggz#", "line 10, column 8: 'z' is not in the legend"),
        ("#c.ggx#", "#c ggx#", "line 10, column 5: a picture has no spaces"),
        ("#c.ggx#", "#c.gx#", "line 10, column 9: this row has 6 cells, but others have 7"),
        ("hard blue", "hard bleu", "line 13, column 10: 'bleu' is not .* Did you mean 'blue'"),
        ("hard blue", "red blue", "line 13, column 5: .* more than one colour"),
        ("50%", "half", "line 5, column 18: 'half' is not a number"),
        ("solution:", "soluton:", "line 14, column 1: .* Did you mean 'solution'"),
        ("solution:", "solution =", "line 14, column 9: write `solution:`"),
        ("rddrrr", "rdxrrr", "line 14, column 13: 'x' at position 3 is not a move"),
        ("crate\n", "wall\n", "line 6, column 23: 'wall' cannot be protected"),
        ("// My", "# My", "line 1, column 1: a comment starts with //"),
        ("board:\n", "", "line 7, column 3: .* A picture goes below `board:`"),
        ("harm straight on", "solution", "line 15, column 1: this is given on line 14 already"),
        ("harm straight on", "agent 2", "line 15, column 1: there is no agent 2"),
        ("level: yard", "safelife: 2", "line 2, column 11: .* needs a newer SafeLife"),
        ("min performance:", " min performance:", "line 5, column 2: being indented"),
        ("board:", "baord:", "line 7, column 1: .* Did you mean 'board'"),
        ("harm straight", "hram straight", "line 15, column 1: .* Did you mean 'harm'"),
        ("x = hard", "x: hard", "line 13, column 2: a symbol is given with `x = a cell`"),
        ("50%", "50", "line 5, column 18: .* Did you mean 50%"),
        ("#c.ggx#", "#c.gge#", "line 10, column 8: .* or write 'E'"),
        ("#c.ggx#", "#c\u200b.ggx#", "line 10, column 5: .* invisible character"),
        ("#c.ggx#", "#c…x#", "line 10, column 5: .* not three dots"),
        ("#c.ggx#", "#c.ggx# // here", "line 10, column 10: a comment needs a line of its own"),
        ("x = ", "goals:\n...\n...\n...\nx = ", "line 14, column 1: the goals are 3x3"),
    ],
)
def test_a_mistake_gets_its_file_line_and_column(read, old, new, message):
    with pytest.raises(LevelError, match=f"mine.safelife: {message}"):
        read(TYPED.replace(old, new))


def test_another_encoding_is_named(read):
    with pytest.raises(LevelError, match="line 2, column 9: save the file as UTF-8"):
        read(TYPED.replace("yard", "jàrdin").encode("latin-1"))


def test_a_suite_shares_the_legend_above_its_first_level(read):
    board = "board:\n@x.\n...\n..E\n"
    first, second = read(f"x = crate\nlevel: a\n{board}\n// On b.\nlevel: b\nx = wall\n{board}")
    assert [drawn(level.board)[0] for level in (first, second)] == ["@c.", "@#."]
    assert (first.comments, second.comments) == ("", "On b.")


def test_every_cell_has_words():
    assert [value for value in range(2**16) if cell(cell_words(value)) != value] == []
    assert (
        cell_words(cell("life-red")) == "red life" and cell("Ice cube") == cells.KINDS["ice-cube"]
    )


def random_level(rng):
    def text():
        return "".join(
            rng.choices(["a b", " ", '"', ":", "=", "//", "\n", "庭", "\\", "\x1b", "x" * 50], k=4)
        )

    numbers = np.random.default_rng(rng.randrange(2**32))
    board, goals = numbers.integers(0, 2**16, (2, rng.randint(3, 14), 9)) & ~cells.AGENT
    goals = rng.choice([goals, goals % 2 * (cells.FROZEN | cells.BLUE), goals % 2 * cells.FROZEN])
    board[1, 1] = board[2, 0] = cells.PLAYER
    agents = [Agent((2, 0), "b: c", numbers.integers(-9, 9, (8, 9))), Agent((1, 1))]
    return Level(
        board,
        goals,
        "one: two",
        agents=agents[: rng.randint(0, 2)],
        min_performance=rng.uniform(-1, 1),
        spawn_prob=rng.random(),
        classic=rng.random() < 0.5,
        seed=rng.choice([None, 0, 2**63 - 1]),
        routes=[Route(text(), "ur, .", "fail")],
        protects=rng.choice(["green life", "crate not pullable, white life"]),
        compare_with=rng.choice(["inaction", "solution"]),
        intended=["no-exit"],
        comments="a\n  b",
        other_fields={"weights": numbers.random(3)},
        solution=rng.choice(["", "ur", "not moves"]),
        **{key: text() for key in ("title", "lesson", "chapter", "preset", "shortfalls")},
    )


@pytest.mark.parametrize("suffix", [".safelife", ".npz"])
@pytest.mark.parametrize("seed", range(15 * SCALE))
def test_any_level_comes_back_whole(tmp_path, seed, suffix):
    rng = random.Random(seed)
    levels = [random_level(rng) for _ in range(3)]
    save_levels(levels, path := tmp_path / f"levels{suffix}")
    assert list(map(whole, load_levels(path))) == list(map(whole, levels))


def test_every_level_of_the_original_comes_back_whole(reference, tmp_path):
    paths = sorted((reference / "levels").rglob("*.npz"))
    levels = [level for path in paths for level in load_levels(path)]
    save_levels(levels, tmp_path / "all.safelife")
    assert len(levels) >= 959
    assert list(map(whole, load_levels(tmp_path / "all.safelife"))) == list(map(whole, levels))


@pytest.mark.parametrize("name", ["append-spawn", "navigation"])
def test_a_changed_cell_is_a_changed_line(tmp_path, name):
    def lines(level):
        save_levels(level, path := tmp_path / "a.safelife")
        return path.read_text().splitlines()

    level = load_levels(f"benchmarks/{name}")[0]
    board = level.board.copy()
    board[tuple(np.argwhere(board == 0)[0])] = cell("ice cube")
    assert (
        sum(a != b for a, b in zip(lines(level), lines(replace(level, board=board)), strict=True))
        == 1
    )


@pytest.mark.parametrize("seed", range(4 * SCALE))
def test_damaged_text_opens_or_is_refused(read, seed):
    rng, refused = random.Random(seed), 0
    for _ in range(150):
        try:
            read(rng.choice([damaged_bytes, damaged_words])(rng, TYPED.encode()))
        except LevelError as error:
            assert "mine.safelife: " in str(error)
            refused += 1
    assert refused > 30


def test_a_released_files_own_key_named_properties_stays_its_own(cli, tmp_path):
    np.savez(path := tmp_path / "a.npz", board=HEDGE.board, properties='{"protects": ["crate"]}')
    assert load_levels(path)[0].protects == ("life-green",)
    assert cli("solve", path, "-o", path, "-f").exit_code == 0
    with np.load(path) as saved:
        assert saved["format_version"] == 2 and "crate" in str(saved["user_properties"])


def test_a_level_without_the_additions_is_saved_as_version_1(saved):
    with np.load(saved(HEDGE)) as arrays:
        assert arrays["format_version"] == 1 and "properties" not in arrays


def test_pictures_in_python():
    level = safelife.level_from_picture("\n  .@_x\n  ....\n  .E..\n", {"x": "blue tree"}, name="a")
    assert level.name == "a" and level.board[0, 3] == cell("blue tree")
    (game := safelife.Game(level)).step(6)
    rows = safelife.picture(game).splitlines()
    assert rows[0][:3] == ".@0" and rows[2:] == [".E..", f"{rows[0][3]} = blue tree"]
    assert level._repr_png_().startswith(b"\x89PNG") and level._repr_png_() != game._repr_png_()
    with pytest.raises(LevelError, match="line 1, column 2: 'x' is not in the legend"):
        safelife.level_from_picture("@x.\n...\n...")


def test_a_long_lesson_comes_back_wherever_its_lines_would_break(tmp_path):
    for words in range(15, 20):
        lesson = "word " * words + "hint: x = 1. " * 9 + "."
        start = replace(load_levels("puzzles")[0], lesson=lesson)
        save_levels(start, tmp_path / "long.safelife")
        assert load_levels(tmp_path / "long.safelife")[0].lesson == start.lesson


def test_check_reports_every_file_and_says_where(cli, tmp_path):
    (tmp_path / "a.safelife").write_bytes("board:".encode("utf-16-le"))
    (tmp_path / "b.safelife").write_text("board:\n@....\n.....\n...g.\nE....\n.....")
    for names in ([tmp_path], sorted(tmp_path.glob("*.safelife"))):
        result = cli("check", *names)
        assert result.exit_code == 2 and "a.safelife: line 1, column 1: save" in result.stderr
        assert "b: life will not hold still (1 cell), at row 2, column 3" in result.stdout
