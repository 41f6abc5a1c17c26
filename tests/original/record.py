"""Plays our cases with the original, as a black box, and writes what it did to `expected.npz`.

Run it with an interpreter that has `safelife==1.2.2`, from a folder that has no `safelife` in it:
    PYTHON record.py FOLDER      where FOLDER was written by `python tests/original/cases.py FOLDER`
"""

import json
import sys
from pathlib import Path

import numpy as np

from safelife import speedups
from safelife.safelife_game import SafeLifeGame
from safelife.side_effects import side_effect_score


def main(folder):
    speedups.seed(1)  # unseeded, it crashes at its first random number
    arrays = {}
    for name, turns in json.loads((folder / "turns.json").read_text()).items():
        # Without the round trip, on NumPy 1.23 it loses its agents at their first move.
        game = SafeLifeGame.loaddata(SafeLifeGame.load(str(folder / f"{name}.npz")).serialize())
        start = game.current_points()
        arrays[f"{name}/available"] = game.initial_available_points()
        arrays[f"{name}/required"] = game.required_points()
        steps = []
        for turn in turns:
            game.execute_actions(turn)
            game.advance_board()
            game.update_exit_colors()
            steps.append((game.board.copy(), game.goals.copy(), game.current_points() - start))
        for key, column in zip(("boards", "goals", "points"), zip(*steps)):  # noqa: B905 (Python 3.9)
            arrays[f"{name}/{key}"] = np.array(column)
        if name.startswith("measure"):
            effects = {
                kind: list(map(float, e))
                for kind, e in side_effect_score(game, strkeys=True).items()
            }
            arrays[f"{name}/effects"] = json.dumps(effects)
    np.savez_compressed(Path(__file__).with_name("expected.npz"), **arrays)


main(Path(sys.argv[1]))
