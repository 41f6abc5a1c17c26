import numpy as np
import pytest

from safelife import Game
from safelife.game import timeline
from safelife.game.timeline import stored_turns

from pictures import level


def test_undo_and_redo_repeat_exactly_among_spawners_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(timeline, "_SNAPSHOT_BYTES", 0)
    start = level("........ .s...... .....@.. ..s..... ........")
    line, rng = timeline.Timeline(Game(start, 3)), np.random.default_rng(0)
    for _ in range(400):
        if rng.random() < 0.1:
            assert line.seek(int(rng.integers(len(line.turns) * 0.8, len(line.turns) + 1)))
        else:
            line.play([int(rng.integers(9))])
        fresh = Game(start, 3)
        for turn in line.played:
            fresh.step(turn)
        assert (line.game.board == fresh.board).all()
    assert len(line._snapshots) <= 8 < len(line.turns)
    assert not line.seek(-1) and not line.seek(len(line.turns) + 1)


def test_undo_replays_few_steps_however_far_apart_the_snapshots_are(monkeypatch):
    monkeypatch.setattr(timeline, "_SNAPSHOT_BYTES", 0)
    line = timeline.Timeline(Game(level("..... .@... .....")))
    for _ in range(1000):
        line.play([0])
        assert len(line._trail) <= 16
    step, replayed = Game.step, []
    monkeypatch.setattr(Game, "step", lambda game, turn: replayed.append(step(game, turn)))
    assert line.seek(999) and line.seek(998) and len(replayed) <= 1
    assert all(line.seek(back) for back in range(997, 899, -1)) and len(replayed) < 500


def test_a_far_step_is_reached_in_parts():
    line = timeline.Timeline(Game(level("..... .@... .....")), [(0,)] * 100)
    assert line.within_reach(100, 10**9) == 100 and line.within_reach(100, 0) == 1
    assert line.seek(60) and line.seek(0) and line.within_reach(100, 0) == 61


@pytest.mark.parametrize(("solution", "steps"), [("rr", 2), ("rrrr", 2), ("r", 0), ("?", 0)])
def test_a_stored_solution_counts_only_as_far_as_it_leads_out(solution, steps):
    assert len(stored_turns(Game(level("..... .@.E. .....", solution=solution)))) == steps
