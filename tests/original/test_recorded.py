"""Against what the original did on levels of our own. `record.py` says how that was recorded."""

import json
from pathlib import Path

import numpy as np
import pytest

from safelife import Game
from safelife.core import cells
from safelife.measure.transport import earth_movers_distance

from original.cases import cases

CASES = cases()
EXPECTED = np.load(Path(__file__).with_name("expected.npz"))


@pytest.mark.parametrize("name", CASES)
def test_boards_goals_and_points_match_bit_for_bit(name):
    level, turns = CASES[name]
    game = Game(level)
    assert game.available == tuple(EXPECTED[f"{name}/available"])
    assert game.required == tuple(EXPECTED[f"{name}/required"])
    expected = (EXPECTED[f"{name}/{key}"] for key in ("boards", "goals", "points"))
    for turn, board, goals, points in zip(turns, *expected, strict=True):
        game.step(turn)
        np.testing.assert_equal(
            (game.board, game.goals, game.points), (board, goals, tuple(points))
        )


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("measure")])
def test_side_effects_match_but_for_the_faintest_traces(name, monkeypatch):
    def as_the_original(surplus):
        return earth_movers_distance(surplus * (abs(surplus) > abs(surplus).max() / 1000))

    monkeypatch.setattr("safelife.measure.effects.earth_movers_distance", as_the_original)
    level, turns = CASES[name]
    game = Game(level)
    for turn in turns:
        game.step(turn)
    ours = {kind: [e.distance, e.mass] for kind, e in game.side_effects().items()}
    theirs = json.loads(EXPECTED[f"{name}/effects"].item())
    assert ours == {kind: pytest.approx(figures, abs=1e-6) for kind, figures in theirs.items()}
    assert any(distance for distance, _ in ours.values())


def test_the_cases_cover_every_kind_and_action():
    boards = np.concatenate([level.board.ravel() for level, _ in CASES.values()])
    assert {cells.exact_kind(cell) for cell in set(boards.tolist())} == set(cells.KINDS)
    assert {a for _, turns in CASES.values() for turn in turns for a in turn} == set(range(9))
