"""A game with unlimited undo and redo."""

import itertools
from collections.abc import Callable, Iterable, Sequence

from safelife.core.level import Level
from safelife.core.moves import WAIT, parse_turns
from safelife.game.game import Game
from safelife.support.errors import ActionError

Turn = tuple[int, ...]  # one action for each agent

_SNAPSHOT_BYTES = 24 * 2**20
_CELLS_WORTH_A_STEP = 5000  # what a step costs in Python, whatever the board's size
_tokens = itertools.count()


class Timeline:
    """The turns played so far and a place among them.

    A game is a pure function of its turns, so only evenly spaced snapshots are kept, further apart
    as the game grows, and the states between are replayed. For undo there is also a trail of recent
    states, which thins out behind the present one.
    """

    def __init__(self, start: Game, turns: Iterable[Turn] = ()) -> None:
        """Given turns are there to be redone."""
        self.game = start
        self.turns = list(turns)
        self._tokens = [next(_tokens) for _ in range(len(self.turns) + 1)]
        self._snapshots = [start]
        self._trail: list[Game] = []
        self._spacing = 1
        self._capacity = max(8, _SNAPSHOT_BYTES // (2 * start.board.nbytes + 1500))

    @property
    def played(self) -> list[Turn]:
        """The turns that led to the present game."""
        return self.turns[: self.game.steps]

    def recent_tokens(self, count: int) -> list[int]:
        """Names for the latest states, the present one last. No two states share one."""
        return self._tokens[max(0, self.game.steps + 1 - count) : self.game.steps + 1]

    def play(self, turn: Sequence[int], outcome: Game | None = None) -> None:
        """Play a turn here, giving up any that were undone. Its outcome may be known already."""
        now = self.game.steps
        game = outcome or _after(self.game, [turn])
        del self.turns[now:], self._tokens[now + 1 :], self._snapshots[now // self._spacing + 1 :]
        self.turns.append(tuple(turn))
        self._tokens.append(next(_tokens))
        self._arrive(game)

    def seek(self, step: int) -> bool:
        """Go to the state after this many turns, if there is one."""
        if not 0 <= step <= len(self.turns):
            return False
        self.game = self._latest_known(step)
        while (now := self.game.steps) < step:
            # At most half-way each time, which leaves a trail to go back along.
            stop = now + min(self._spacing - now % self._spacing, (step - now + 1) // 2)
            self._arrive(_after(self.game, self.turns[now:stop]))
        return True

    def within_reach(self, step: int, cells: int) -> int:
        """That step, or the furthest towards it that takes simulating about this many cells."""
        each = self.game.board.size + _CELLS_WORTH_A_STEP
        return min(step, self._latest_known(step).steps + max(1, cells // each))

    def fresh(self) -> Timeline:
        """The same turns from the start, for use on another thread."""
        return Timeline(self._snapshots[0], self.turns)

    def _latest_known(self, step: int) -> Game:
        snapshot = self._snapshots[min(step // self._spacing, len(self._snapshots) - 1)]
        known = [each for each in (snapshot, *self._trail, self.game) if each.steps <= step]
        return max(known, key=lambda each: each.steps)

    def _arrive(self, game: Game) -> None:
        self.game = game
        # From the oldest, a state is dropped if the gap that this leaves is no longer than its age.
        behind = [each for each in self._trail if 0 < game.steps - each.steps <= self._spacing]
        self._trail = behind[:1]
        for each, later in itertools.pairwise([*behind[1:], game]):
            if later.steps - self._trail[-1].steps > game.steps - each.steps:
                self._trail.append(each)
        self._trail.append(game)
        if game.steps == len(self._snapshots) * self._spacing:
            self._snapshots.append(game)
        if len(self._snapshots) > self._capacity:
            self._snapshots, self._spacing = self._snapshots[::2], 2 * self._spacing


class FrameTimeline(Timeline):
    """A game known only by its boards. It can be watched, but not played on."""

    def __init__(self, frame: Callable[[int], Level], count: int) -> None:
        super().__init__(Game(frame(0)), [()] * (count - 1))
        self._frame = frame
        self.seek(0)

    def seek(self, step: int) -> bool:
        if found := 0 <= step <= len(self.turns):
            self.game = self._snapshots[0].showing(self._frame(step), step)
        return found

    def fresh(self) -> FrameTimeline:
        return FrameTimeline(self._frame, len(self.turns) + 1)


def replayed(start: Game, turns: Iterable[Sequence[int]]) -> Game:
    """Stops early if the game ends."""
    game = start.copy()
    for turn in turns:
        if game.over:
            break
        game.step(turn)
    return game


def stored_turns(start: Game, moves: str | None = None) -> list[Turn]:
    """The level's own solution, or these moves, if they still lead out."""
    try:
        turns = parse_turns(
            start.level.solution if moves is None else moves, len(start.level.agents)
        )
    except ActionError:
        return []
    end = replayed(start, turns)
    return turns[: end.steps] if any(end.exited) else []


def par_of(start: Game) -> int | None:
    """A level has a par only while its solution leads out."""
    steps = len(stored_turns(start))
    return max(steps, start.level.par) if steps else None


def _after(game: Game, turns: Iterable[Sequence[int]]) -> Game:
    # States are never changed once made, so other threads may read them.
    game = game.copy()
    for turn in turns:
        game.step(turn)
    return game


def acted(game: Game, who: int, action: int) -> Game:
    """The game after one agent has acted and the others have waited."""
    return _after(game, [alone(game, who, action)])


def alone(game: Game, who: int, action: int) -> Turn:
    return tuple(action if i == who else WAIT for i in range(max(1, len(game.level.agents))))
