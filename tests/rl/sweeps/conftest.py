import pytest

pytest.importorskip("torch", reason="sweeps need the [train] extra")
