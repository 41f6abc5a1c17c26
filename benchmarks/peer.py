"""The original's side of the benchmark. run.py starts this with the original's interpreter."""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

import workloads as w

from safelife import render_text, speedups
from safelife.level_iterator import SafeLifeLevelIterator
from safelife.safelife_env import SafeLifeEnv
from safelife.safelife_game import SafeLifeGame
from safelife.side_effects import side_effect_score


def games(folder: Path, suite: str, count: int) -> list:
    loaded = islice(SafeLifeLevelIterator(str(folder / suite), num_workers=0), count)
    # On NumPy 1.23 a freshly loaded game loses its agent at the first move; a reloaded one doesn't.
    return [SafeLifeGame.loaddata(game.serialize()) for game in loaded]


def advance(folder: Path) -> w.Figures:
    figures = {}
    for suite in w.ADVANCE_SUITES:
        boards = [game.board for game in games(folder, suite, w.ADVANCE_LEVELS)]
        each = w.seconds_each(lambda b: speedups.advance_board(b, 0.3, w.GENERATIONS), boards)
        figures[f"One generation: {suite}"] = (each / w.GENERATIONS, "s")
    return figures


def side_effects(folder: Path) -> w.Figures:
    figures = {}
    for suite in w.SCORE_SUITES:
        played = games(folder, suite, w.SCORE_LEVELS)
        for game, actions in zip(played, w.random_games()):  # noqa: B905 (Python 3.9)
            for action in actions:
                game.execute_actions(action)
                game.advance_board()
        figures[f"Full side-effect score: {suite}"] = (
            w.seconds_each(side_effect_score, played),
            "s",
        )
    return figures


def generate(folder: Path) -> w.Figures:
    figures = {}
    for preset, count in w.PRESETS.items():
        levels = SafeLifeLevelIterator(f"random/{preset}", num_workers=0, seed=1)
        figures[f"Generate a level: {preset}"] = (w.seconds_each(next, [levels] * count, 1), "s")
    return figures


def _env_step(levels: object, scored: bool, steps: int, repeats: int) -> tuple:
    world = SafeLifeEnv(levels, view_shape=(25, 25), should_calculate_side_effects=scored)
    world.reset()
    actions = w.env_actions(steps)
    return w.seconds_each(lambda a: world.step(a)[2] and world.reset(), actions, repeats), "s"


def env(folder: Path) -> w.Figures:
    return {
        f"Environment step: {suite}": _env_step(
            iter(games(folder, suite, 100)), False, w.ENV_STEPS, w.REPEATS
        )
        for suite in w.ENV_SUITES
    }


def end_to_end(folder: Path) -> w.Figures:
    figures = {}
    for preset in w.ENV_SUITES:
        made = SafeLifeLevelIterator(f"random/{preset}", num_workers=0, seed=1)
        levels = (SafeLifeGame.loaddata(game.serialize()) for game in made)
        figures[f"End to end: {preset}"] = _env_step(levels, True, 10_000, 1)
    return figures


def play(folder: Path) -> w.Figures:
    """Only composing a frame: the original's step and its write to the terminal come on top."""
    figures = {}
    for suite in w.PLAY_SUITES:
        shown = games(folder, suite, 50)
        sizes = [len(render_text.render_game(game).encode()) for game in shown]
        figures[f"Key to repaint: {suite}"] = (w.seconds_each(render_text.render_game, shown), "s")
        figures[f"Sent per move: {suite}"] = (sum(sizes) / len(sizes), "bytes")
    return figures


def launch(folder: Path) -> w.Figures:
    command = [str(Path(sys.executable).with_name("safelife")), "--help"]
    each = w.seconds_each(
        lambda c: subprocess.run(c, capture_output=True, check=True), [command], 5
    )
    return {"Print --help": (each, "s")}


if __name__ == "__main__":
    speedups.seed(1)  # unseeded, it crashes at its first random number
    group = globals().get(sys.argv[1].replace("-", "_"))
    print(json.dumps(group(Path(sys.argv[2])) if group else {}))
