from pathlib import Path

import pytest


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
