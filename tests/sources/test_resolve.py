import itertools

import pytest

from safelife import (
    LevelError,
    load_levels,
)
from safelife.sources.resolve import open_files, open_levels

from pictures import level


def test_a_folder_opens_in_natural_order(saved, tmp_path):
    for name in ("10 b", "2 a", ".hidden"):
        saved(level("... .@. ...", name=name), name=f"{name}.npz")
    (tmp_path / "notes.txt").write_text("not a level")
    assert [found.name for found in load_levels(tmp_path)] == ["2 a", "10 b"]


def test_choosing_a_level(saved):
    names = ["alpha", "beta", "2024"]
    found = open_files(saved(*(level("... .@. ...", name=n, title=f"The {n}") for n in names)))
    assert [found.index_of(c) for c in ("2", "beta", "the BETA", "2024")] == [1, 1, 1, 2]
    with pytest.raises(LevelError, match="levels 1 to 3, not 0"):
        found.index_of("0")
    with pytest.raises(LevelError, match="Did you mean 'alpha'"):
        found.index_of("alhpa")


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(LevelError, match="Did you mean 'puzzles'"):
        load_levels("puzles")


@pytest.mark.parametrize("name", ["benchmarks/v1.0/prune-still", "v1.0/navigation.npz"])
def test_the_papers_names_say_where_to_get_its_levels(cli, name):
    told = cli("show", name).stderr
    assert "pip download --no-deps safelife==1.2.2" in told and "Did you mean" not in told


def test_a_preset_is_not_a_list_of_levels():
    with pytest.raises(LevelError, match="use generate_level"):
        load_levels("prune-still")


def test_an_endless_series_has_no_length():
    series = open_levels("prune-still-easy", 3)
    assert series.count is None and series.has(10**10) and not series.has(-1)
    with pytest.raises(TypeError):
        len(series)
    assert [each.seed for each in itertools.islice(series, 2)] == [3, 1_000_000_003]


def test_a_file_by_its_full_name_hides_a_preset_and_a_preset_hides_a_bare_name(
    saved, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    saved(level("... .@. ..."), name="navigation.npz")
    assert open_levels("navigation").endless and open_levels("navigation.npz").count == 1
    assert len(load_levels("navigation")) == 1
