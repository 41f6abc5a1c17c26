"""The levels of one collection, with the player's results."""

from collections.abc import Callable
from functools import partial

from safelife.files.progress import Contents
from safelife.game.game import Game
from safelife.render.style import ACCENT, BOLD, FAINT, PLAIN
from safelife.render.widgets import percent, stars
from safelife.sources.collection import Collection
from safelife.support.errors import FAULTS, describe_error
from safelife.support.text import counted
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable


def level_choice(
    progress: Contents, collection: Collection, index: int, choose: Callable[[int], None]
) -> Choice:
    number, action = f"{index + 1:>{len(str(collection.count))}}", partial(choose, index)
    try:
        level = collection[index]
    except FAULTS as error:
        return Choice(f"{number} (unreadable)", action, about=describe_error(error))
    fingerprint, note, about = level.fingerprint(), ("", PLAIN), level.lesson
    if best := progress.best.get(fingerprint):
        harm = percent(best.side_effect)
        note = stars(best.stars)
        steps = counted(best.steps, "step")
        kind = "Helped" if best.helped else "Best"
        score = "mean score" if len(level.agents) > 1 else "score"
        about = f"{kind}: {score} {best.score:.1f}, {steps}, side effects {harm}. {about}"
    elif any(place.fingerprint == fingerprint for place in progress.places):
        note = ("started", ACCENT)
    return Choice(
        f"{number} {level.title or level.name}", action, note, partial(Game, level), about
    )


class LevelList(Chooser):
    takes_fast_text = True

    def __init__(
        self, app: App, collection: Collection, choose: Callable[[int], None], selected: int = 0
    ) -> None:
        title = [(collection.title, BOLD), (f"  {counted(collection.count or 0, 'level')}", FAINT)]
        super().__init__(app, title, selected)
        self._collection, self._choose = collection, choose
        self.keys = KeyTable(*self.list_keys(), *common_keys(self, "back", back="q esc left"))

    def count(self) -> int:
        return self._collection.count or 0

    def choice(self, index: int) -> Choice:
        return level_choice(self.app.progress.contents, self._collection, index, self._choose)
