import contextlib
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife import advance
from safelife.core import cells as c
from safelife.files.rle import (
    PatternError,
    format_plaintext,
    format_rle,
    parse_pattern,
    read_pattern,
)
from safelife.files.stamps import STAMPS

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23\nbob$2bo$3o!",
        "\ufeff#N Glider\r\n#C A comment, with $ and 3!\r\nx=3,y=3,rule=23/3\r\nbo$2\r\nbo$3o!\r\n",
        "x = 3, y = 3, rule = b3/s23:T20,20\rbo$2bo$3o\r!\rfound in 1969",
        "\n  bo$2bo$3o!  ",
        "bo$2bo$3o",
        "!Name: Glider\n!\n.O\n..O\nOOO\n",
        ".*.\r\n..*\r\n***",
        "x = 3, y = 3\nbx$2by$3z!",
        "x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!",
        "x = 5, y = 4, rule = LifeSuper\n2BCD$B2.Y$DApAE$5F!",
        "x = 2, y = 2, rule = B3/S23\nbo$2bo$3o!",
        "x = 2, y = 2, rule = B3/S23\nbo$2bo$3o",
        "x = 999999, y = 9\n2$5bo$6bo$4b3o",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#R -5 -5\nx = 3, y = 3 bo$2bo$3o!",
        "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
        "Try this one!\n```\nx = 3, y = 3\nbo$2bo$3o!\n```\nIt travels.",
        "# a tiny ship that travels\nx = 3, y = 3\nbo$2bo$3o!",
        "  !Name: glider\n  .O\n  ..O\n  OOO\n",
        "\xa0.o\n\xa0..o\n\xa0ooo",
        "#Life 1.05\n#P -1 -1\n.*\n#P -1 0\n..*\n***",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
    ],
)
def test_a_glider_however_it_was_saved(text):
    assert parse_pattern(text).tolist() == GLIDER


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#C nothing else", "no pattern"),
        ("x = 3, y = 3, rule = B36/S23\n3o!", "rule is B36/S23"),
        ("x = 3, y = 3, rule = HighLifeHistory\n3A!", "rule is HighLifeHistory"),
        ("#Life 1.05\n#R B234\n#P\n**", "rule is B234"),
        ("x = 3, y = 3\nbo$2?!", "line 2: '\\?'"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = three\n3o!", "header"),
        ("99999999999999o!", "larger than the largest"),
        ("[M2]\n#R B3/S23\n$$$$$$......**$......**$\n4 1 0 0 0\n", "macrocell"),
        ("#MCell 4.20\n#GAME Life\n#L 2A$2A", "MCell"),
        ("xs4_33\n", "apgcode"),
        ("PK\x03\x04\0", "zip"),
        ("hello there", "'h' is not part"),
    ],
)
def test_what_is_refused(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_pattern(text)


@pytest.mark.parametrize("pack", [gzip.compress, bytes], ids=["packed", "unpacked by a browser"])
def test_a_gzip_file(tmp_path, pack):
    (tmp_path / "glider.rle.gz").write_bytes(pack(b"x = 3, y = 3\nbo$2bo$3o!"))
    assert read_pattern(tmp_path / "glider.rle.gz").tolist() == GLIDER


@given(st.integers(0, 2**32), st.integers(1, 40), st.integers(1, 90))
def test_both_formats_round_trip(seed, rows, columns):
    pattern = np.random.default_rng(seed).random((rows, columns)) < 0.2
    pattern[0, 0] = pattern[-1, -1] = True
    assert max(map(len, format_rle(pattern).splitlines())) <= 70
    for text in (format_rle(pattern), format_plaintext(pattern, "b2 = $")):
        assert np.array_equal(parse_pattern(text), pattern)


@given(st.text("xy=,0129bo$!#.O \n", max_size=30))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(PatternError):
        assert parse_pattern(text).ndim == 2


@pytest.mark.parametrize("stamp", STAMPS, ids=lambda stamp: stamp.name)
def test_each_stamp_has_its_period(stamp):
    def shape(board):
        found = np.argwhere(board)
        return (found - found.min(axis=0) * stamp.travels).tolist()

    board = np.pad(stamp.cells, 6) * c.LIFE
    assert next(n for n in range(1, 9) if shape(advance(board, n)) == shape(board)) == stamp.period
