"""One level in play: its timeline, its meter, and what is kept of it in the player's progress."""

import time
from pathlib import Path

from safelife.core.game import Game
from safelife.core.moves import WAIT, format_turns, parse_turns
from safelife.core.timeline import Timeline, Turn
from safelife.files.lookup import Collection
from safelife.files.npz import level_to_text
from safelife.files.progress import Place, Progress
from safelife.files.recordings import Recording
from safelife.measure.figures import Result, result_of
from safelife.ui.play import scoring
from safelife.ui.play.coach import Coach
from safelife.ui.play.meter import HISTORY, Meter

_AUTOSAVE_AFTER_SECONDS = 2.0


class Session:
    def __init__(
        self,
        progress: Progress,
        collection: Collection,
        index: int,
        seed: int | None,
        place: Place | None = None,
        timeline: Timeline | None = None,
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
        self.timeline = timeline or Timeline(
            Game(level, self.place.seed if self.place else game_seed)
        )
        self.coach = Coach(self.game)
        self.level = self.game.level
        self.meter = Meter()
        self.who = 0
        self.best_before = progress.contents.best.get(self.fingerprint)
        self.started, self._keeps_results = False, timeline is None
        moves = self.place.moves if self.place else ""
        self._to_replay = parse_turns(moves, len(self.level.agents))
        self._saved = self._filmed = self.token
        self._borrowed = self.place.borrowed if self.place else 0
        self._changed_at = time.monotonic()

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def token(self) -> int:
        return self.timeline.recent_tokens(1)[0]

    def start(self) -> None:
        """Replay the saved moves. Needs the kernels, which the first frame does not wait for."""
        self.started = True
        self.coach.load_stored()
        self.collection.prepare(self.index + 1)
        self._moved()
        self.play_turns(self._to_replay)
        self._saved = self.token

    def play_turns(self, turns: list[Turn]) -> None:
        for turn in turns:
            self.timeline.play(turn)
            self._moved()

    def take_over(self, turns: list[Turn]) -> None:
        """Go on from moves that someone else made."""
        self.seek(0)
        self.play_turns(turns)
        self._borrowed = len(turns)

    def play(self, action: int) -> None:
        """The steered agent acts and the others wait."""
        self._borrowed = min(self._borrowed, self.game.steps)
        count = max(1, len(self.level.agents))
        self.timeline.play([action if who == self.who else WAIT for who in range(count)])
        self._moved()

    def seek(self, step: int) -> bool:
        self.keep_finish()
        found = self.timeline.seek(step)
        if found:
            self._moved()
        return found

    def steer_next(self, step: int = 1) -> None:
        count = len(self.level.agents)
        others = [(self.who + step * i) % count for i in range(1, count + 1)]
        self.who = next((who for who in others if self.game.playing[who]), self.who)

    def history(self) -> list[float | None]:
        """The green figure at recent steps. The latest repeats the one before until it is known."""
        values = [self.meter.history.get(token) for token in self.timeline.recent_tokens(HISTORY)]
        if len(values) > 1 and values[-1] is None:
            values[-1] = values[-2]
        return values

    @property
    def helped(self) -> bool:
        return min(self._borrowed, self.game.steps) > 0

    def results(self) -> list[Result]:
        """One for each agent, with the latest side effects measured; empty before there are any."""
        reading = self.meter.reading
        if not reading or reading.effects is None:
            return []
        return [result_of(self.game, who, reading.effects) for who in range(len(self.level.agents))]

    def keep_up(self) -> None:
        """Do what can wait until the keys are handled."""
        self.meter.work()
        self.keep_finish()
        if time.monotonic() - self._changed_at > _AUTOSAVE_AFTER_SECONDS:
            self.save_place()

    def keep_finish(self) -> None:
        """Once for each finished game, and at the latest before it is left."""
        if self.game.over and self._filmed != self.token and self._keeps_results:
            self._filmed = self.token
            self.best_before = self.progress.contents.best.get(self.fingerprint)
            recording = Recording(self.level, self.game.seed, self.timeline.played, self.helped)
            scoring.keep_finish(self.progress, recording, self.coach.par)
            self.save_place()

    def close(self) -> None:
        self.keep_finish()
        self.save_place()
        self.meter.cancel()
        self.coach.dismiss()
        if Path(self.collection.source).is_absolute():
            self.progress.remember_source(self.collection.source)

    def _moved(self) -> None:
        self._changed_at = time.monotonic()
        self.meter.ask(self.token, self.game)
        if self.level.agents and not self.game.playing[self.who]:
            self.steer_next()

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
                level_to_text(self.level) if self.collection.endless else "",
                min(self._borrowed, self.game.steps),
            )
        if place or self.place:
            self.progress.keep_place(place, replacing=self.place)
        self.place, self._saved = place, self.token
