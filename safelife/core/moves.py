"""The nine actions, and move strings: one letter a step."""

from collections.abc import Iterable

from safelife.core.errors import ActionError

WAIT = 0
MOVE = 1  # plus a direction: up, right, down, left
TOGGLE = 5
LETTERS = ".urdlURDL"
ACTION_COUNT = len(LETTERS)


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
