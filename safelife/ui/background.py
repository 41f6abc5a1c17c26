"""Work that must not hold up a key."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from safelife.core.workers import in_background

T = TypeVar("T")
R = TypeVar("R")


class Latest(Generic[T, R]):
    """Answers the newest question on another thread, and skips those that were overtaken."""

    def __init__(self, work: Callable[[T], R]) -> None:
        self.answer: tuple[T, R] | None = None
        self._work = work
        self._coming: Future[tuple[T, R]] | None = None

    def ask(self, question: T) -> None:
        """Call on every tick. Questions are told apart by identity."""
        if self._coming and self._coming.done():
            self.answer, self._coming = self._coming.result(), None
        if not self._coming and not (self.answer and self.answer[0] is question):
            self._coming = in_background(lambda: (question, self._work(question)))
