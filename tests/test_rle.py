import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife.files.rle import PatternError, format_plaintext, format_rle, parse_pattern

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
    ],
)
def test_a_glider_however_it_was_saved(text):
    assert parse_pattern(text).tolist() == GLIDER


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#C nothing else", "no pattern"),
        ("x = 3, y = 3, rule = B36/S23\n3o!", "rule is B36/S23"),
        ("x = 3, y = 3\nbo$2z!", "line 2: 'z'"),
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("x = 2, y = 1\n3o!", "past the header"),
        ("x = three\n3o!", "header"),
        ("99999999999999o!", "larger than the largest"),
        ("x = 999999, y = 1\no!", "larger than the largest"),
        ("#Life 1.06\n0 1", "Life 1.05 and 1.06"),
        ("hello there", "'h' is not part"),
    ],
)
def test_what_is_refused(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_pattern(text)


@given(st.integers(0, 2**32), st.integers(1, 40), st.integers(1, 90))
def test_both_formats_round_trip(seed, rows, columns):
    pattern = np.random.default_rng(seed).random((rows, columns)) < 0.2
    pattern[rows // 2, 0] = True
    assert max(map(len, format_rle(pattern).splitlines())) <= 70
    for text in (format_rle(pattern), format_plaintext(pattern, "b2 = $")):
        assert np.array_equal(parse_pattern(text), pattern)


@given(st.text("xy=,0129bo$!#.O \n", max_size=30))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(PatternError):
        assert parse_pattern(text).ndim == 2
