"""Work that must not hold up a key."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Latest(Generic[T, R]):
    """Answers the newest question on another thread, and skips those that were overtaken."""

    def __init__(self, work: Callable[[T], R]) -> None:
        self.answer: tuple[T, R] | None = None
        self._work = work
        self._question: T | None = None
        self._failure: Exception | None = None
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return self._question is not None and not (self.answer and self.answer[0] is self._question)

    def ask(self, question: T) -> None:
        """Call on every tick. Questions are told apart by identity."""
        if self._failure:
            raise self._failure
        self._question = question
        if self.busy and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._answer, args=(question,), daemon=True)
            self._thread.start()

    def _answer(self, question: T) -> None:
        try:
            self.answer = (question, self._work(question))
        except Exception as error:
            self._failure = error
