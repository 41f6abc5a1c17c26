"""Steps that were prepared must look just as those that were not."""

import random

import pytest

from safelife import load_levels
from safelife.files.progress import ScratchProgress
from safelife.play.session import Session
from safelife.render.canvas import Canvas
from safelife.render.theme import Theme
from safelife.sources.collection import Collection
from safelife.ui.play.next_steps import NextSteps
from safelife.ui.play.view import PlayView


def frame(view, size):
    view.draw(canvas := Canvas.blank(*size))
    return canvas.cells


@pytest.mark.parametrize("size", [(24, 80), (60, 200)])
def test_a_prepared_step_gives_the_same_frame(size, monkeypatch):
    monkeypatch.setattr("safelife.play.meter._LAG_SECONDS", 1e9)
    level, rng = load_levels("benchmarks/prune-spawn")[0], random.Random(1)
    session = Session(ScratchProgress(), Collection.of_one(level), 0, 0)
    session.start()
    prepared, plain = PlayView(session, Theme()), PlayView(session, Theme())
    steps, meter = NextSteps(prepared), session.meter

    def measure():
        meter.reading, meter.updates = meter.measure(session.token, session.game), meter.updates + 1

    for _ in range(120):
        assert (frame(prepared, size) == frame(plain, size)).all()
        while steps.pending:
            steps.prepare_one()
        change = rng.choice(["counting", "marking", "zoom", *[""] * 6])
        for view in (prepared, plain):
            if change == "zoom":
                view.window.zoom_steps ^= 1
            elif change:
                setattr(view, change, not getattr(view, change))
        action = rng.randrange(9)
        expected, step = NextSteps(plain).after(action), steps.after(action)
        assert step is steps.after(action) and step.explanation == expected.explanation
        session.play(action, step.game)
        assert (session.game.board == expected.game.board).all()
        if rng.random() < 0.5:
            measure()
