"""One piece of work on a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future


def in_background[R](work: Callable[[], R]) -> Future[R]:
    """On a thread that does not keep the program from ending."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
