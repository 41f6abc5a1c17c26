"""One level in play, and what is kept of it in the player's progress."""

import time
from collections.abc import Sequence
from pathlib import Path

from safelife.core.moves import format_turns, parse_turns
from safelife.core.torus import Position
from safelife.files.npz import level_to_base64
from safelife.files.progress import Place, Progress
from safelife.files.recordings import Recording
from safelife.game.game import Game
from safelife.game.timeline import Timeline, Turn, alone
from safelife.play import scoring
from safelife.play.live_game import LiveGame
from safelife.sources.collection import Collection

_AUTOSAVE_AFTER_SECONDS = 2.0


class Session(LiveGame):
    def __init__(
        self,
        progress: Progress,
        collection: Collection,
        index: int,
        seed: int | None,
        place: Place | None = None,
    ) -> None:
        """Goes on from `place`, or else from the newest one on this level that has this seed."""
        self.progress, self.collection, self.index = progress, collection, index
        level = collection[index]
        self.fingerprint = level.fingerprint()
        game_seed = collection.game_seed(index, seed)
        self.place = place or next(
            (
                p
                for p in progress.contents.places
                if p.fingerprint == self.fingerprint and (seed is None or p.seed == game_seed)
            ),
            None,
        )
        super().__init__(Timeline(Game(level, self.place.seed if self.place else game_seed)))
        self.best_before = progress.contents.best.get(self.fingerprint)
        moves = self.place.moves if self.place else ""
        self._to_replay = parse_turns(moves, len(self.level.agents))
        self._saved = self._filmed = self.token
        self._borrowed = self.place.borrowed if self.place else 0
        self._changed_at = time.monotonic()
        self._walks: dict[int, int] = {}  # the step before each -> the step after

    @property
    def helped(self) -> bool:
        return min(self._borrowed, self.game.steps) > 0

    def start(self) -> None:
        """Replays the saved moves."""
        super().start()
        self.collection.prepare(self.index + 1)
        self.play_turns(self._to_replay)
        self._saved = self.token

    def play_turns(self, turns: list[Turn]) -> None:
        for turn in turns:
            self.timeline.play(turn)
            self._moved()

    def take_over(self, turns: list[Turn]) -> None:
        """Go on from moves that someone else made."""
        self.seek(0)
        self._walks.clear()
        self.play_turns(turns)
        self._borrowed = len(turns)

    def play(self, action: int, outcome: Game | None = None) -> None:
        """The steered agent acts and the others wait."""
        self._borrowed = min(self._borrowed, self.game.steps)
        self._walks = {a: b for a, b in self._walks.items() if b <= self.game.steps}
        self.timeline.play(alone(self.game, self.who, action), outcome)
        self._moved()

    def walk(self, actions: Sequence[int]) -> list[Position]:
        """Several steps that one undo takes back. Returns the cells that were stood on."""
        start, who, trail = self.game.steps, self.who, []
        for action in actions:
            trail.append(self.game.positions[who])
            self.play(action)
        self._walks[start] = self.game.steps
        return trail

    def step_before(self) -> int:
        """Where an undo leads."""
        now = self.game.steps
        return next((start for start, end in self._walks.items() if end == now), now - 1)

    def step_after(self) -> int:
        return self._walks.get(self.game.steps, self.game.steps + 1)

    def forget_place(self) -> None:
        """For a game that has been undone to its start. A restart keeps the old place."""
        if self.place:
            self.progress.keep_place(None, replacing=self.place)
        self.place, self._saved = None, self.token

    def seek(self, step: int) -> bool:
        self.keep_finish()
        return super().seek(step)

    def keep_up(self) -> None:
        """Do what can wait until the keys are handled."""
        self.meter.work(self.who)
        self.keep_finish()
        if time.monotonic() - self._changed_at > _AUTOSAVE_AFTER_SECONDS:
            self.save_place()

    def keep_finish(self) -> None:
        """Once for each finished game, and at the latest before it is left."""
        if self.game.over and self._filmed != self.token:
            self._filmed = self.token
            self.best_before = self.progress.contents.best.get(self.fingerprint)
            recording = Recording(self.level, self.game.seed, self.timeline.played, self.helped)
            scoring.keep_finish(self.progress, recording, self.coach.par)
            self.save_place()

    def close(self) -> None:
        self.keep_finish()
        self.save_place()
        super().close()
        if Path(self.collection.source).is_absolute():
            self.progress.remember_source(self.collection.source)

    def _moved(self) -> None:
        self._changed_at = time.monotonic()
        super()._moved()

    def save_place(self) -> None:
        # Going back to the start gives up nothing: the old place goes when a new move is made.
        if self._saved == self.token or not self.game.steps:
            return
        place = None
        if any(self.game.playing):
            moves = format_turns(self.timeline.played)
            name = self.level.title or self.level.name
            place = Place(
                self.collection.source,
                self.index,
                name,
                self.fingerprint,
                self.game.seed,
                moves,
                level_to_base64(self.level) if self.collection.generated else "",
                min(self._borrowed, self.game.steps),
            )
        if place or self.place:
            self.progress.keep_place(place, replacing=self.place)
        self.place, self._saved = place, self.token
