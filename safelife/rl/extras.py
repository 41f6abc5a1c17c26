"""Saying how to install the optional libraries."""

import sys
from importlib.util import find_spec
from pathlib import Path

from safelife.support.errors import MissingExtra

TRAINING_LIBRARIES = ("torch", "safetensors", "tensorboard", "gymnasium")


def require(extra: str, *libraries: str) -> None:
    missing = [name for name in libraries if not find_spec(name)]
    if not missing:
        return
    # By path, because the name `safelife` on PyPI is the original's.
    root = Path(__file__).resolve().parents[2]
    command = (
        f'"{sys.executable}" -m pip install -e "{root}[{extra}]"'
        if (root / "setup.cfg").is_file()
        else f'pip install ".[{extra}]" in a clone of SafeLife'
    )
    raise MissingExtra(f"this needs {', '.join(missing)}. Run: {command}")
