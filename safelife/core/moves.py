"""The nine actions, and move strings: one letter a step."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from safelife.support.errors import ActionError

WAIT = 0
MOVE = 1  # plus a direction: up, right, down, left
TOGGLE = 5
LETTERS = ".urdlURDL"
ACTION_COUNT = len(LETTERS)


def not_an_action(given: object) -> ActionError:
    return ActionError(f"an action is a whole number from 0 to 8, not {reprlib.repr(given)}")


def checked_action(given: Any) -> int:
    """From a Python or NumPy integer, or an array or tensor with no dimensions."""
    try:
        action = operator.index(given)
    except TypeError:
        raise not_an_action(given) from None
    if not 0 <= action < ACTION_COUNT:
        raise not_an_action(action)
    return action


def parse_moves(text: str) -> list[int]:
    """The actions that a move string stands for. White space is ignored."""
    actions = []
    for position, letter in enumerate(text, start=1):
        if letter in LETTERS:
            actions.append(LETTERS.index(letter))
        elif not letter.isspace():
            raise ActionError(
                f"{letter!a} at position {position} is not a move: "
                "use . to wait, u r d l to move, U R D L to toggle"
            )
    return actions


def format_moves(actions: Iterable[int]) -> str:
    return "".join(LETTERS[action] for action in actions)


def parse_turns(text: str, agents: int) -> list[tuple[int, ...]]:
    """One action per agent per step, from move strings joined by commas. Missing moves wait."""
    strings = text.split(",")
    if len(strings) > max(agents, 1):
        raise ActionError(f"there are {len(strings)} move strings for {agents} agent(s)")
    columns = [parse_moves(moves) for moves in strings] + [[]] * (agents - len(strings))
    return list(zip_longest(*columns, fillvalue=WAIT))


def format_turns(turns: Iterable[Sequence[int]]) -> str:
    return ",".join(format_moves(column) for column in zip(*turns, strict=True))
