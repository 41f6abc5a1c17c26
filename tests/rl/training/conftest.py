from pathlib import Path

import pytest

pytest.importorskip("torch", reason="training needs the [train] extra")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder of a researcher with some code and a level of their own."""
    import safelife
    from safelife.rl.training import own_code

    from training import CORRIDOR, OWN_CODE

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own_code, "_known_networks", {})
    Path("mine.py").write_text(OWN_CODE)
    safelife.save_levels([CORRIDOR] * 4, "corridor.npz")
    return tmp_path


@pytest.fixture
def train(cli, project):
    from training import SMALL

    def run(folder, *options, task="corridor.npz", **settings):
        assignments = [("--set", f"{name}={value}") for name, value in (SMALL | settings).items()]
        return cli("train", task, "-o", folder, *options, *sum(assignments, ()))

    return run
