"""A pause for something that is being worked out on another thread."""

import time
from collections.abc import Callable

from safelife.render.canvas import Canvas, wrap
from safelife.render.style import BAD, BOLD, FAINT
from safelife.sources.collection import Collection
from safelife.support.background import in_background
from safelife.support.errors import FAULTS, describe_error
from safelife.support.newest import Wanted
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable
from safelife.ui.screen import Screen

_SLOW_SECONDS = 2.5


def when_ready(app: App, collection: Collection, index: int, then: Callable[[], None]) -> None:
    if collection.prepare(index):
        then()
    else:
        app.push(
            Waiting(app, f"Generating {collection.title}", lambda: collection.prepare(index), then)
        )


def wait_for[R](
    app: App, what: str, work: Callable[[Wanted], R], then: Callable[[R], None]
) -> None:
    """`work` is given a way to ask whether its answer is still wanted."""
    waiting = Waiting(app, what, lambda: future.done(), lambda: then(future.result()))
    app.push(waiting)
    future = in_background(lambda: work(lambda: waiting in app.screens))


class Waiting(Screen):
    takes_fast_text = True

    def __init__(
        self, app: App, what: str, ready: Callable[[], bool], then: Callable[[], None]
    ) -> None:
        super().__init__(app)
        self._what, self._ready, self._then = what, ready, then
        self._since, self._problem = time.monotonic(), ""
        self.keys = KeyTable(*common_keys(self, "back" if app.screens else "quit"))

    def takes_keys(self) -> bool:
        return bool(self._problem)

    def is_slow(self) -> bool:
        return time.monotonic() - self._since > _SLOW_SECONDS

    def is_busy(self) -> bool:
        return not self._problem

    def tick(self) -> bool:
        if self._problem or self.app.screens[-1] is not self:
            return False
        if not self._ready():
            return self.differs(self.is_slow())
        self.app.screens.pop()
        try:
            self._then()
        except FAULTS as error:
            if not self.app.screens:
                raise
            self._problem = describe_error(error)
            self.app.push(self)
        return True

    def draw(self, canvas: Canvas) -> None:
        lines = [(f"{self._what}…", BOLD)]
        if self._problem:
            lines = [(line, BAD) for line in wrap(self._problem, canvas.width - 4)]
        elif self.is_slow():
            lines.append(("The very first time, this compiles for about 15 seconds.", FAINT))
        for row, (text, style) in enumerate(lines, start=(canvas.height - len(lines)) // 2):
            canvas.put_centered(row, text, style)
        canvas.put_centered(canvas.height - 1, self.keys.hints(canvas.width))
