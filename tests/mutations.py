"""Seeded damage to files, and seeded nonsense for the keyboard.

SAFELIFE_FUZZ=40 makes the tests that use this forty times as long, on other seeds.
"""

import io
import json
import os
import re
import string
import zipfile

from terminal import KEYS

SCALE = int(os.environ.get("SAFELIFE_FUZZ", "1"))

ODD_VALUES = [None, True, -1, 0, 1.5, 10**30, 10**400, float("nan"), float("inf"), "", "\ud800"]
ODD_VALUES += [
    "x" * 5000,
    "\x1b[2J\0",
    "rr,rr,rr",
    "日本",
    [],
    [[]],
    {},
    {"a": 1},
    ".",
    "~nobody-x",
]
ODD_WORDS = [b"", b"0", b"-1", b"999999999999", b"1e999", b".nan", b"null", b"[]", b"{}", b"true"]
ODD_WORDS += [
    b"*sparse",
    b"\xff",
    b"\x1b",
    b"!!set",
    b"'",
    b"$",
    b"3",
    b"0.9",
    b"2001-01-01",
    b"<<",
]
ODD_WORDS += [b"{choices: []}", b"{uniform: [9, 1]}", b"<f8", b"|b1", b"<U1", b"|V2", b">u2", b"()"]


def damaged_bytes(rng, data):
    at, other = rng.randrange(len(data)), rng.randrange(len(data))
    return rng.choice(
        [
            data[:at],
            data[:at] + bytes([rng.randrange(256)]) + data[at + 1 :],
            data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :],
            data[:at] + data[at + rng.randint(1, 20) :],
            data[:at] + data[other : other + 30] + data[at:],
        ]
    )


def damaged_words(rng, data):
    """One word is swapped for an odd one, or for another from the same text."""
    words = list(re.finditer(rb"[<|]?[\w.]+", data[:4000]))
    word = rng.choice(words)
    return (
        data[: word.start()] + rng.choice([*ODD_WORDS, rng.choice(words)[0]]) + data[word.end() :]
    )


def damaged_text(rng, data):
    return rng.choice([damaged_bytes, damaged_words, damaged_words])(rng, data)


def damaged_archive(rng, data):
    """Mostly inside one member, so that the checksums pass and the readers behind them are met."""
    if rng.random() < 0.15:
        return damaged_bytes(rng, data)
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        victim, donor = rng.choices(old.namelist(), k=2)
        for name in old.namelist():
            member = old.read(name)
            if name == victim:
                member = rng.choice([damaged_text(rng, member)] * 5 + [old.read(donor), None])
            if member is not None:
                new.writestr(name, member)
    return out.getvalue()


def damaged_json(rng, data):
    if rng.random() < 0.2:
        return damaged_bytes(rng, data)
    document = json.loads(data)
    holder, key = rng.choice(list(_places(document)))
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return json.dumps(document).encode()


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


# No slash, so that no typed file name leads out of the test's folder, and no key that signals.
_LETTERS = [c for c in string.ascii_letters + string.digits + string.punctuation if c not in "/q"]
_CONTROLS = [chr(code) for code in range(32) if chr(code) not in "\x03\x1a\x1c"]
_NAMED = [*KEYS.values(), "\x1b[5~", "\x1b[6~", "\x1b[H", "\x1b[F", "\x1b[Z", "\x1bOP"]
_PASTES = ["bo$2bo$3o!", "x = 3, y = 1\r\n3o!", ".O\nO.", "999o!", "x = 1, y = 1, rule = B36", ""]
_PASTES += [
    "qqq\rq",
    "日本語 é\u0301",
    "\x1b[2J\0",
    "w" * 3000,
    "{uniform: [1, 2]}",
    "7x7",
    "0 2 0 -1",
]
_BROKEN = [
    b"\xff",
    b"\xe6\x97",
    b"\x1b[",
    b"\x1b[<0;1",
    b"\x1b[201~",
    b"\x1b[99999;1R",
    b"\x1b[M !!",
]
_BROKEN += [
    "é".encode(),
    "日".encode(),
    b"\x1b[I",
    b"\x1bP",
    b"\x1b]",
    b"\x1b[<0;0;0M",
    b"\x1b[?1;2c",
]
_SIZES = [(24, 80), (24, 80), (40, 120), (12, 40), (13, 61), (20, 59), (1, 1), (5, 200), (70, 250)]


def random_event(rng, size):
    """Bytes to send, or a new size."""
    kind = rng.choices(range(8), [45, 28, 2, 15, 3, 2, 3, 2])[0]
    if kind == 3:
        button = rng.choice([0, 0, 0, 1, 2, 32, 32, 34, 35, 64, 65, 66])
        row, column = (rng.randint(1, side + 2) for side in size)
        return f"\x1b[<{button};{column};{row}{rng.choice('MMm')}".encode()
    if kind == 4:
        return f"\x1b[200~{rng.choice(_PASTES)}\x1b[201~".encode()
    if kind == 5:
        return rng.choice(_BROKEN)
    if kind == 6:
        return rng.choice([*_SIZES, (rng.randint(12, 45), rng.randint(40, 130))])
    return rng.choice(
        [_LETTERS, _NAMED + ["\r"] * 3, _CONTROLS][kind] if kind < 3 else "q?"
    ).encode()
