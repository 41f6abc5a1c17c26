"""The room of the day, and the rooms of a run."""

import datetime

from safelife.core.chance import MAX_SEED
from safelife.rooms.room import Rooms
from safelife.sources.series import Series
from safelife.support.errors import LevelError

# From Monday to Sunday.
_WEEK = ("easy", "easy", "medium", "medium", "medium", "hard", "hard")
RUN_GRADES = ("easy",) * 3 + ("medium",) * 3 + ("hard",) * 3
# The days have seeds of their own, which no series that someone types will reach.
_FIRST_DAILY_SEED = MAX_SEED // 2


class Daily(Series):
    def __init__(self, day: datetime.date) -> None:
        super().__init__(
            Rooms(f"rooms/{_WEEK[day.weekday()]}"), _FIRST_DAILY_SEED + day.toordinal()
        )
        self.day, self.count = day, 1
        self.source, self.title = f"daily/{day}", f"the room of {day}"

    @staticmethod
    def named(name: str) -> Daily:
        """`daily`, or another day's, as in `daily/2027-01-31`."""
        try:
            date = name.partition("/")[2]
            return Daily(datetime.date.fromisoformat(date) if date else datetime.date.today())
        except ValueError:
            raise LevelError(f"{name}: a day is written as in daily/2027-01-31") from None

    def game_seed(self, index: int, seed: int | None) -> int:
        return 0

    def position_of(self, index: int) -> str:
        return f"daily {self.day}"


class RunRooms(Series):
    def __init__(self, seed: int) -> None:
        super().__init__(Rooms("rooms"), seed)
        self.source, self.title, self.count = "", "the run", len(RUN_GRADES)

    def maker_of(self, index: int) -> Rooms:
        return Rooms(f"rooms/{RUN_GRADES[index]}")
