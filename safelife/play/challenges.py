"""The daily room and the run: how they are judged, and the lines that they end with."""

import datetime
import math
from functools import cached_property

from safelife.core.chance import MAX_SEED
from safelife.core.moves import format_turns, parse_turns
from safelife.files.recordings import Recording
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.play import share_code
from safelife.play.scoring import stars
from safelife.play.share_code import Shared
from safelife.render import widgets
from safelife.sources.daily import RUN_GRADES, Daily, RunRooms
from safelife.support.errors import SafeLifeError
from safelife.support.text import counted

HARM_BUDGET = 10  # cells


def cells_harmed(game: Game) -> int:
    return math.ceil(round(game.comparison().protected().distance, 6))


class Climb:
    """A climb through the rooms of one seed. `moves` has those of each room that was entered."""

    def __init__(self, seed: int, moves: list[str] | None = None) -> None:
        self.seed, self.rooms, self.moves = seed, RunRooms(seed), moves or [""]

    def recordings(self) -> list[Recording]:
        return [
            Recording(self.rooms[i], 0, parse_turns(moves, 1)) for i, moves in enumerate(self.moves)
        ]

    def standing(self) -> Standing:
        return Standing([_end_of(recording) for recording in self.recordings()])

    def lines(self) -> list[str]:
        standing = self.standing()
        levels = [recording.level for recording in self.recordings()]
        shared = Shared("run", self.seed, share_code.check_of(levels), self.moves)
        steps = counted(sum(game.steps for game in standing.games), "step")
        return [
            f"SafeLife run {self.seed}: {standing.cleared} of {len(RUN_GRADES)} rooms",
            f"{standing.track()}  {sum(standing.harms)} of {HARM_BUDGET} harm, {steps}",
            *_code_line(shared),
        ]


class Standing:
    def __init__(self, games: list[Game]) -> None:
        self.games = games

    @cached_property
    def harms(self) -> list[int]:
        """Of the rooms that were left."""
        return [cells_harmed(game) for game in self.games if game.over]

    @property
    def budget_left(self) -> int:
        return HARM_BUDGET - sum(self.harms)

    @property
    def cleared(self) -> int:
        """The room that breaks the budget does not count."""
        return len(self.harms) - (self.budget_left < 0)

    @property
    def over(self) -> bool:
        return self.budget_left < 0 or self.cleared == len(RUN_GRADES)

    def track(self) -> str:
        """A star for a clean room, the harm for another, and a cross where it ended."""
        marks = [str(harm) if harm else "★" for harm in self.harms[: self.cleared]]
        marks += ["×"] * (self.cleared < len(self.games))
        return " ".join(marks + ["·"] * (len(RUN_GRADES) - len(marks)))


def daily_lines(day: datetime.date, recording: Recording, streak: int = 0) -> list[str]:
    level, end = recording.level, _end_of(recording)
    won = sum(stars(end.result(), level.par, recording.helped)) if end.over else 0
    harm = f"{counted(harmed, 'cell')} harmed" if (harmed := cells_harmed(end)) else "no harm"
    facts = [f"{counted(end.steps, 'step')} (par {level.par})", harm]
    facts += ["helped"] * recording.helped + [f"{streak}-day streak"] * bool(streak)
    check, moves = share_code.check_of([level]), [format_turns(recording.turns)]
    shared = Shared("daily", day.toordinal(), check, moves, recording.helped)
    return [f"SafeLife daily {day} {widgets.stars(won)[0]}", ", ".join(facts), *_code_line(shared)]


def verified(code: str) -> tuple[list[Recording], list[str]]:
    """The games in a code, and the lines that playing them again gives."""
    shared = share_code.decode(code)
    daily = shared.kind == "daily"
    most_rooms, highest = (
        (1, datetime.date.max.toordinal()) if daily else (len(RUN_GRADES), MAX_SEED)
    )
    if len(shared.moves) > most_rooms or not daily <= shared.number <= highest:
        raise SafeLifeError("this code describes no game that SafeLife has")
    if daily:
        day, turns = datetime.date.fromordinal(shared.number), parse_turns(shared.moves[0], 1)
        recordings = [Recording(Daily(day)[0], 0, turns, shared.helped)]
    else:
        recordings = (run := Climb(shared.number, shared.moves)).recordings()
    if share_code.check_of(each.level for each in recordings) != shared.rooms:
        raise SafeLifeError(
            "this code is for a room that this version of SafeLife makes differently, "
            "so it cannot be replayed here"
        )
    if daily:
        return recordings, daily_lines(day, recordings[0])[:2]
    earlier = Standing(run.standing().games[:-1])
    if earlier.cleared < len(earlier.games):
        raise SafeLifeError("this code does not verify: it goes on after the run had ended")
    return recordings, run.lines()[:2]


def _end_of(recording: Recording) -> Game:
    return replayed(Game(recording.level), recording.turns)


def _code_line(shared: Shared) -> list[str]:
    if sum(map(len, shared.moves)) > share_code.MAX_STEPS:
        return ["That is too many steps for a code."]
    return [f"safelife replay {share_code.encode(shared)}"]
