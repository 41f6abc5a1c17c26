"""Work that must not hold up a key, and of which only the newest request matters."""

import threading
from collections.abc import Callable

Wanted = Callable[[], bool]


class Newest[Request, Answer]:
    """Answers on other threads. Requests that are overtaken while they wait are skipped.

    `work` is given a request, and a way to ask whether it is still the newest. A second thread lets
    a new request start while an old one is finishing something that cannot be stopped.
    """

    def __init__(self, work: Callable[[Request, Wanted], Answer], threads: int = 1) -> None:
        self.answer: Answer | None = None  # the last that was wanted when it came
        self._work, self._threads, self._running = work, threads, 0
        self._asked: list[Request] = []  # a new list for each request, which tells them apart
        self._started = self._answered = self._asked
        self._failure: Exception | None = None
        self._lock = threading.Lock()

    @property
    def busy(self) -> bool:
        """Raises whatever the work has raised."""
        if self._failure:
            raise self._failure
        return self._answered is not self._asked

    def ask(self, request: Request) -> Answer | None:
        """The answer to this, if it has come. Ask again until then: an equal request is not new."""
        with self._lock:
            if self._asked != [request]:
                self._asked = [request]
                if self._running < self._threads:
                    self._running += 1
                    threading.Thread(target=self._run, daemon=True).start()
        return None if self.busy else self.answer

    def cancel(self) -> None:
        with self._lock:
            self._asked = self._started = self._answered = []

    def _run(self) -> None:
        while True:
            with self._lock:
                if self._started is self._asked:
                    self._running -= 1
                    return
                self._started = asked = self._asked
            try:
                answer = self._work(asked[0], lambda asked=asked: asked is self._asked)  # type: ignore[misc]
                with self._lock:
                    if asked is self._asked:
                        self.answer, self._answered = answer, asked
            except Exception as error:
                self._failure = error
