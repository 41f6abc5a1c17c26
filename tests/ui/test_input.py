"""Bytes from the terminal, and the events that they make."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safelife.ui.events import Mouse, Paste
from safelife.ui.input_queue import InputQueue

KNOWN = {
    b"\x1b[A": "up",
    b"\x1bOA": "up",
    b"\x1b[1;2C": "shift+right",
    b"\x1bO2D": "shift+left",
    b"\x1b[1;130B": "shift+down",  # with Num Lock on
    b"\x1b[1;5D": "ctrl+left",
    b"\x1b[a": "shift+up",
    b"\x1b[d": "shift+left",
    b"\x1b[Z": "shift+tab",
    b"\x1b[3~": "delete",
    b"\x1b[7~": "home",
    b"\x1bOq": "1",
    b"\x1bOk": "+",
    b"\x1bOM": "enter",
    b"\x1b[<0;83;4M": ("click", 3, 82),
    b"\x1b[<2;1;1m": ("right+release", 0, 0),
    b"\x1b[M s$": ("click", 3, 82),
    b"\x1b[M#\xc8!": ("release", 0, 167),
    b"\x1b[M`!!": ("wheel+up", 0, 0),
    b"\x1b[200~s\x1b[A\xc3\xa9\x1b[201~": ("paste", "s\x1b[Aé"),
    b"\x13": "ctrl+s",
    b" ": "space",
    "ц".encode(): "ц",
}


UNKNOWN = [
    b"\x1b[?62;22c",
    b"\x1b[24;80R",
    b"\x1b[?2026;2$y",
    b"\x1b[115;5u",
    b"\x1b[15~",
    b"\x1b[3$",
    b"\x1b[[A",
    b"\x1b[201~",
    b"\x1b[M \0!",
    b"\x1bOP",
    b"\x1bOa",
    b"\x1b]11;rgb:ffff/ffff/dddd\x07",
    b"\x1b]52;c;d2FzZA==\x1b\\",
    b"\x1bP>|XTerm(379)\x1b\\",
    b"\x1b_Gi=1;OK\x1b\\",
    b"\x1b(B",
    b"\x1bs",
]


PAUSE = None


def events(*reads, careful=True):
    """As the loop takes them: after each read, and after the silence at the end."""
    queue, found = InputQueue("utf-8"), []
    for data in (*reads, PAUSE):
        queue.pause() if data is PAUSE else queue.feed(data)
        while event := queue.peek(careful):
            queue.drop()
            more = (event.row, event.column) if isinstance(event, Mouse) else ()
            more = (event.text,) if isinstance(event, Paste) else more
            found.append((event, *more) if more else event)
    return found


@pytest.mark.parametrize("data", KNOWN)
def test_a_known_sequence(data):
    assert events(data) == [KNOWN[data]]


@pytest.mark.parametrize("data", UNKNOWN)
def test_an_unknown_sequence_is_dropped_whole(data):
    assert events(data + b"w", careful=False) == ["w"]


PIECES = st.sampled_from([*KNOWN, *UNKNOWN, b"\x1b", b"\x1b[", b"\x1b]", b"\x1b[M", b"\x1b[200~"])


@pytest.mark.parametrize("careful", [True, False])
@given(st.lists(PIECES | st.binary(max_size=4), max_size=12).map(b"".join), st.data())
def test_any_split_of_any_stream_gives_the_same_events(careful, stream, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)))))
    reads = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    one_by_one = [bytes([byte]) for byte in stream]
    whole = events(stream, careful=careful)
    assert events(*reads, careful=careful) == events(*one_by_one, careful=careful) == whole


def test_what_never_ends_is_given_up_on():
    assert events(b"\x1b") == ["esc"] and events(b"\x1b\x1b[A") == ["esc", "up"]
    assert events(b"\x1b[1;", PAUSE, b"w") == events(b"\x1b]11;rgb", PAUSE, b"w") == ["w"]
    assert events(b"\x1b[1;\x1b[A") == events(b"\x1b]11\x1b[A") == ["up"]
    assert events(b"\x1b[200~bo$2bo$3o!") == [("paste", "bo$2bo$3o!")]
    assert events(b"\x1b", PAUSE, b"[A") == ["esc", "up"]


def test_fast_text_is_a_paste_only_where_letters_are_commands():
    assert events(b"wasd") == [("paste", "wasd")] and events(b"ooo") == [("paste", "ooo")]
    assert events(b"wasd", careful=False) == [*"wasd"]
    assert events(b"zzzzz") == [*"zzzzz"]
    assert events(b"gc", PAUSE, b"s\x1b[Cs") == ["g", "c", "s", "right", "s"]
