"""A game with unlimited undo and redo."""

import itertools
from collections.abc import Iterable, Sequence

from safelife.core.game import Game

Turn = tuple[int, ...]  # one action for each agent

_SNAPSHOT_BYTES = 24 * 2**20
_tokens = itertools.count()


class Timeline:
    """The turns played so far and a place among them.

    A game is a pure function of its turns, so only evenly spaced snapshots are kept, further apart
    as the game grows, and the states between are replayed.
    """

    def __init__(self, start: Game) -> None:
        self.game = start
        self.turns: list[Turn] = []
        self._tokens = [next(_tokens)]
        self._snapshots = [start]
        self._spacing = 1
        self._capacity = max(8, _SNAPSHOT_BYTES // (2 * start.board.nbytes + 1500))

    @property
    def played(self) -> list[Turn]:
        """The turns that led to the present game."""
        return self.turns[: self.game.steps]

    def recent_tokens(self, count: int) -> list[int]:
        """Names for the latest states, the present one last. No two states share one."""
        return self._tokens[max(0, self.game.steps + 1 - count) : self.game.steps + 1]

    def play(self, turn: Sequence[int]) -> None:
        """Play a turn here, giving up any that were undone."""
        now = self.game.steps
        self.game = _after(self.game, [turn])
        del self.turns[now:], self._tokens[now + 1 :], self._snapshots[now // self._spacing + 1 :]
        self.turns.append(tuple(turn))
        self._tokens.append(next(_tokens))
        if self.game.steps % self._spacing == 0:
            self._snapshots.append(self.game)
        if len(self._snapshots) > self._capacity:
            self._snapshots, self._spacing = self._snapshots[::2], 2 * self._spacing

    def seek(self, step: int) -> bool:
        """Go to the state after this many turns, if there is one."""
        if not 0 <= step <= len(self.turns):
            return False
        nearest = self._snapshots[step // self._spacing]
        if nearest.steps < self.game.steps <= step:
            nearest = self.game
        self.game = _after(nearest, self.turns[nearest.steps : step])
        return True


def _after(game: Game, turns: Iterable[Sequence[int]]) -> Game:
    # States are never changed once made, so other threads may read them.
    game = game.copy()
    for turn in turns:
        game.step(turn)
    return game
