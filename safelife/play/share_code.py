"""A game of the daily room or of a run, as a short code that can be pasted anywhere."""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from safelife.core.level import Level
from safelife.core.moves import LETTERS
from safelife.support.errors import SafeLifeError

PREFIX, VERSION = "SL", 1
KINDS = ("daily", "run")
MAX_STEPS = 4000
_SYMBOLS = LETTERS + ","  # a comma ends each room's moves
_DAMAGED = "this code is damaged: a character is wrong or missing. Copy it again, whole"


class Shared(NamedTuple):
    kind: str
    number: int  # the day's ordinal, or the run's seed
    rooms: int  # a check on the rooms that were played
    moves: list[str]  # for each room
    helped: bool = False


def check_of(levels: Iterable[Level]) -> int:
    digest = hashlib.sha256("".join(level.fingerprint() for level in levels).encode()).digest()
    return int.from_bytes(digest[:2], "big")


def looks_like_code(text: str) -> bool:
    return bool(re.match(rf"[\s`'\"]*{PREFIX}(\d+|[IL])-[A-Z0-9]", text, re.I))


def encode(shared: Shared) -> str:
    """A byte for the kind and the number's length, the number, the check, the moves and a CRC."""
    moves = 1
    for letter in ",".join(shared.moves):
        moves = moves * len(_SYMBOLS) + _SYMBOLS.index(letter)
    number = _as_bytes(shared.number)
    head = KINDS.index(shared.kind) << 5 | shared.helped << 4 | len(number)
    data = bytes([head]) + number + shared.rooms.to_bytes(2, "big") + _as_bytes(moves)
    data += binascii.crc_hqx(data, 0xFFFF).to_bytes(2, "big")
    return f"{PREFIX}{VERSION}-{base64.b32encode(data).decode().rstrip('=')}"


def decode(code: str) -> Shared:
    """Capitals, spaces, a full stop after it, and 0, 1 and 8 for O, I and B make no difference."""
    version, _, text = "".join(code.upper().split()).strip(".`'\"").partition("-")
    if re.sub("[IL]$", "1", version) != f"{PREFIX}{VERSION}":
        raise SafeLifeError("this code is from another version of SafeLife, and cannot be read")
    text = text.translate(str.maketrans("018", "OIB", "-"))
    try:
        data = base64.b32decode(text + "=" * (-len(text) % 8))
    except ValueError:
        raise SafeLifeError(_DAMAGED) from None
    if (
        not 5 < len(data) < MAX_STEPS
        or binascii.crc_hqx(data, 0xFFFF)
        or data[0] >> 5 >= len(KINDS)
    ):
        raise SafeLifeError(_DAMAGED)
    end = 1 + data[0] % 16
    number, rooms, moves = (
        int.from_bytes(part, "big")
        for part in (data[1:end], data[end : end + 2], data[end + 2 : -2])
    )
    letters = []
    while moves >= len(_SYMBOLS):
        moves, symbol = divmod(moves, len(_SYMBOLS))
        letters.append(_SYMBOLS[symbol])
    return Shared(
        KINDS[data[0] >> 5], number, rooms, "".join(letters[::-1]).split(","), bool(data[0] & 16)
    )


def _as_bytes(number: int) -> bytes:
    return number.to_bytes(-(-number.bit_length() // 8), "big")
