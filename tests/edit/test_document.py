import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from safelife import Level, load_levels
from safelife.edit import work
from safelife.edit.document import Document
from safelife.edit.layers import resized, shifted
from safelife.edit.state import EditorState
from safelife.files import npz

from pictures import level


@pytest.mark.parametrize("seed", range(5))
def test_everything_undoes_and_redoes(seed):
    rng = np.random.default_rng(seed)
    document = Document([level("..... .@.&. .gg.. .gg.E")])

    def state():
        return [
            (each.fingerprint(), each.name, [a.name for a in each.agents])
            for each in document.levels
        ]

    states = [state()]
    for step in range(40):
        now, margins = document.level, tuple(rng.integers(-1, 2, 4).tolist())
        kind = rng.integers(4)
        if kind == 0 and min(now.board.shape) > 4:
            inverse = partial(resized, margins=tuple(-m for m in margins))
            document.edit(resized(now, margins), partial(resized, margins=margins), inverse)
        elif kind == 1:
            document.edit(
                shifted(now, (1, 2)), partial(shifted, by=(1, 2)), partial(shifted, by=(-1, -2))
            )
        elif kind == 2:
            document.splice(0, 0, [resized(now, (1, 1, 1, 1))])
        else:
            document.edit(replace(now, name=str(step), goals=rng.integers(0, 99, now.board.shape)))
        states.append(state())
    for expected in reversed(states[:-1]):
        assert document.dirty and document.step_history(True) and state() == expected
    assert not document.dirty
    for expected in states[1:]:
        assert document.step_history(False) and state() == expected


def test_undo_memory_follows_the_edits_not_the_board():
    state = EditorState(Document([Level(np.random.default_rng(0).choice([0, 16], (256, 256)))]))
    tracemalloc.start()
    for _ in range(100):
        state.move((0, 1))
        state.paint()
        by, back = partial(shifted, by=(1, 0)), partial(shifted, by=(-1, 0))
        state.document.edit(by(state.level), by, back)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 10 * state.level.board.nbytes


def test_a_huge_suite_is_edited_without_building_its_other_levels(saved, tmp_path, monkeypatch):
    start = level("@.E ... ...")
    path = saved(*(replace(start, name=f"n{i}") for i in range(30)))
    built, build = [], npz.level_from_record
    monkeypatch.setattr(npz, "level_from_record", lambda *a: built.append(a[1]) or build(*a))
    monkeypatch.setattr(work, "_CHECKED_AT_ONCE", 2)
    first, second = work.LevelWork.of_file(path), work.LevelWork.of_file(path)
    first.document.index = 20
    first.document.edit(replace(first.document.level, title="changed"))
    first.snapshot()(tmp_path / "autosave.npz")
    second.recover(tmp_path / "autosave.npz")
    assert set(built) == {"levels-001", "levels-002", "levels-021", "autosave"}
    second.save(second.file)
    found = [(each.name, each.title) for each in load_levels(path)]
    assert found == [(f"n{i}", "changed" * (i == 20)) for i in range(30)]
