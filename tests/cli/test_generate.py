import signal

import pytest

from safelife import generate_level, load_levels


def test_a_suite_is_the_same_for_any_number_of_workers_and_records_its_origin(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("safelife.support.workers._ALONE_SECONDS", 0)
    for workers in (1, 3):
        options = ["--seed", 5, "--workers", workers, "-o", tmp_path / f"{workers}.npz"]
        assert cli("generate", "append-spawn", "-n", 40, *options).exit_code == 0
    one, three = (load_levels(tmp_path / f"{workers}.npz") for workers in (1, 3))
    assert [a.fingerprint() for a in one] == [b.fingerprint() for b in three]
    assert (one[0].seed, one[39].name) == (5, "append-spawn-040")
    assert generate_level(one[39].preset, one[39].seed).fingerprint() == one[39].fingerprint()


def test_generate_overwrites_only_when_told_to(cli, tmp_path):
    path = tmp_path / "out.npz"
    path.write_text("precious")
    assert "--force" in cli("generate", "prune-still", "-o", path).stderr
    assert path.read_text() == "precious"
    assert cli("generate", "prune-still", "-o", path, "--force").exit_code == 0
    assert len(load_levels(path)) == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_keeps_its_levels_beside_the_output(launch, tmp_path, number):
    run = launch("generate", "navigation", "-n", 100_000, "-o", tmp_path / "out.npz")
    run.until(lambda: any(f" {n}/100000" in run.text for n in range(5, 999)))
    run.press("ctrl+c") if number == signal.SIGINT else run.child.kill(number)
    assert run.finish() == 128 + number and b"Traceback" not in run.output
    assert [path.name for path in tmp_path.glob("*.npz")] == ["out.partial.npz"]
    assert len(load_levels(tmp_path / "out.partial.npz")) >= 5
