"""The `safelife` command itself, away from the checkout. `.ci/install` points this at a wheel."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import safelife

from terminal import Session

COMMAND = os.environ.get("SAFELIFE_COMMAND") or str(Path(sys.executable).with_name("safelife"))


def output(*args, cwd, **env):
    done = subprocess.run(args, cwd=cwd, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_built_in_level_can_be_played_to_the_end(tmp_path):
    game = Session("play", "puzzles", "--level", 6, program=(COMMAND,), cwd=tmp_path)
    game.see("Step 0").play(safelife.load_levels("puzzles")[5].solution)
    assert game.see("Level complete", "Clean").press("q").finish() == 0 and game.is_restored()


def test_the_version_suites_and_presets_are_there(tmp_path):
    assert safelife.__version__ in output(COMMAND, "--version", cwd=tmp_path)
    for levels in ("benchmarks/navigation", "ladder/prune-1"):
        assert "exit" in output(COMMAND, "show", levels, "--level", "1", cwd=tmp_path)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pla", "play playtest"),
        ("play pu", "pumpkin.npz puzzles"),
        ("show benchmarks/nav", "benchmarks/navigation"),
        ("generate multi-agent/build-coo", "multi-agent/build-coop"),
        ("evaluate puzzles --agent r", "random"),
        ("train append", "append-spawn append-still"),
        ("score --mo", "--moves"),
    ],
)
def test_bash_completes_commands_options_and_names(tmp_path, typed, offered):
    (tmp_path / "pumpkin.npz").touch()
    script = f"""
        eval "$(_SAFELIFE_COMPLETE=bash_source safelife)"
        COMP_WORDS=(safelife {typed}); COMP_CWORD={len(typed.split())}
        _safelife_completion safelife; echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    assert output("bash", "-c", script, cwd=tmp_path, PATH=path).strip() == offered
