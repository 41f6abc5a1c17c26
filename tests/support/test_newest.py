import threading
import time

import pytest

from safelife.support.newest import Newest


def answer(worker, request):
    deadline = time.monotonic() + 20
    while (found := worker.ask(request)) is None:
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return found


def test_overtaken_requests_are_stopped_or_skipped_and_never_answered():
    begun, go, seen = threading.Event(), threading.Event(), []

    def work(request, wanted):
        begun.set()
        go.wait()
        seen.append((request, wanted()))
        return request * 10

    worker = Newest(work)
    assert worker.ask(1) is None and begun.wait(20)
    assert worker.ask(2) is worker.ask(3) is None and worker.busy
    go.set()
    assert answer(worker, 3) == answer(worker, 3) == 30 and not worker.busy
    assert seen == [(1, False), (3, True)]


def test_a_second_thread_does_not_wait_for_work_that_cannot_be_stopped():
    begun, go = threading.Event(), threading.Event()
    worker = Newest(lambda request, _: request or (begun.set(), go.wait()), threads=2)
    assert worker.ask(0) is None and begun.wait(20) and answer(worker, 5) == 5
    go.set()
    time.sleep(0.05)
    assert worker.answer == 5


def test_a_failure_reaches_whoever_asks():
    with pytest.raises(ZeroDivisionError):
        answer(Newest(lambda request, _: 1 / request), 0)
