"""A game with its live side effects, whether it is being played or watched."""

from safelife.core.claims import cells_of
from safelife.game.game import Game
from safelife.game.timeline import Timeline
from safelife.measure.figures import Result
from safelife.play.coach import Coach
from safelife.play.meter import HISTORY, Meter


class LiveGame:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.level = timeline, timeline.game.level
        self.meter, self.coach = Meter(), Coach(timeline.game)
        self.who = 0  # the agent being steered or followed
        self.started = False
        self._began_protected = bool(cells_of(timeline.game.start_board, self.level.protects).any())

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def token(self) -> int:
        return self.timeline.recent_tokens(1)[0]

    @property
    def has_protected(self) -> bool:
        """Spawners and trees can bring protected life to a level that began with none."""
        effects = self.meter.reading.effects if self.meter.reading else None
        return self._began_protected or not set(effects or ()).isdisjoint(self.level.protects)

    @property
    def exit_is_lit(self) -> bool:
        """By the rules it shuts behind the last agent, which would look like a loss."""
        return self.game.exit_is_open or (self.game.over and any(self.game.exited))

    def start(self) -> None:
        """Needs the kernels, which the first frame does not wait for."""
        self.started = True
        self.coach.load_stored()
        self._moved()

    def seek(self, step: int) -> bool:
        if found := self.timeline.seek(step):
            self._moved()
        return found

    def steer_next(self, step: int = 1) -> None:
        count = len(self.level.agents)
        others = [(self.who + step * i) % count for i in range(1, count + 1)]
        self.who = next((who for who in others if self.game.playing[who]), self.who)

    def history(self) -> list[float | None]:
        """The side effect at recent steps. The latest repeats the one before until it is known."""
        values = [self.meter.history.get(token) for token in self.timeline.recent_tokens(HISTORY)]
        if len(values) > 1 and values[-1] is None:
            values[-1] = values[-2]
        return values

    def was_harmed(self) -> bool:
        """Whether the side effect was above 0 at any step that was measured."""
        return any(map(self.meter.history.get, self.timeline.recent_tokens(self.game.steps + 1)))

    def results(self) -> list[Result]:
        """One for each agent, with the latest side effects measured; empty before there are any."""
        effects = self.meter.reading.effects if self.meter.reading else None
        return self.game.results(effects) if effects is not None and self.level.agents else []

    def close(self) -> None:
        self.meter.cancel()
        self.coach.dismiss()

    def _moved(self) -> None:
        self.meter.note(self.token, self.game)
        if self.level.agents and not self.game.playing[self.who]:
            self.steer_next()
