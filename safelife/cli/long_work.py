"""Work that may be stopped part-way, by a signal or an error, without losing what is done."""

import contextlib
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from types import TracebackType
from typing import Any

import click

from safelife.support.errors import FAULTS
from safelife.support.workers import STOP_SIGNALS


class _Stopped(BaseException):
    pass


class LongWork:
    """Within this, a signal ends the loop over `each`, and never lands in the code that saves.

    On leaving, whatever stopped the work is raised. A second Ctrl-C is not kept waiting.
    """

    def __init__(self, interruptible: bool = True) -> None:
        """If not `interruptible`, the item in hand is finished first."""
        self._interruptible, self._working = interruptible, False
        self._stop: BaseException | None = None

    @property
    def stopped(self) -> bool:
        return self._stop is not None

    @property
    def failed(self) -> bool:
        """Whether it was an error that stopped it, and not a signal."""
        return isinstance(self._stop, FAULTS)

    def __enter__(self) -> LongWork:
        # One that is ignored, as under nohup, stays ignored.
        heard = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._note) for number in heard}
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._stop and not error:
            raise self._stop

    @contextlib.contextmanager
    def may_fail(self) -> Iterator[None]:
        """An error in here stops the work, but lets what is done be saved and printed first."""
        try:
            yield
        except FAULTS as error:
            self._stop = error

    def each[T](
        self,
        items: Generator[T],
        count: int,
        label: str,
        describe: Callable[[Any], str] | None = None,
        done: Callable[[], int] | None = None,
    ) -> Iterator[T]:
        """With a bar of the items, or of `done`, on standard error if that is a terminal."""
        hidden = count == 1 or not sys.stderr.isatty()
        bar: Any = click.progressbar(
            length=count,
            label=label,
            hidden=hidden,
            show_pos=not describe,
            item_show_func=describe,
            width=24 if describe else 36,
            file=sys.stderr,
        )
        with contextlib.closing(items):
            bar.pos = done() if done else 0
            _draw(bar.render_progress)
            while not self.stopped and (found := self._next(items)):
                yield found[0]
                _draw(bar.update, done() - bar.pos if done else 1, found[0])
            _draw(bar.render_finish)

    def _next[T](self, items: Iterator[T]) -> list[T]:
        found = []
        with self.may_fail(), contextlib.suppress(StopIteration, _Stopped):
            try:
                self._working = True
                found.append(next(items))
            finally:
                self._working = False
        return found

    def _note(self, number: int, _: object) -> None:
        if self._stop and number == signal.SIGINT:
            raise KeyboardInterrupt
        self._stop = self._stop or SystemExit(128 + number)
        if self._working and self._interruptible:
            self._working = False
            raise _Stopped


def _draw(step: Callable[..., None], *arguments: Any) -> None:
    with contextlib.suppress(OSError):  # the terminal may have gone
        step(*arguments)
