"""Our side of the benchmark, through the public Python calls."""

import itertools
import statistics
import warnings
from pathlib import Path

import workloads as w

import safelife
from safelife.core.cells import KINDS

_CHAOS_LEVELS = 100


def advance(folder: Path) -> w.Figures:
    figures = {}
    for suite in w.ADVANCE_SUITES:
        boards = [level.board for level in safelife.load_levels(folder / suite)[: w.ADVANCE_LEVELS]]
        cases = {"": boards}
        if not any((board & KINDS["spawner"] == KINDS["spawner"]).any() for board in boards):
            # A repeating board is skipped ahead. One spawner stops that, leaving the kernel.
            cases[", no cycle to skip"] = [board.copy() for board in boards]
            for board in cases[", no cycle to skip"]:
                board[0, 0] = KINDS["spawner"]
        for variant, chosen in cases.items():
            each = w.seconds_each(lambda board: safelife.advance(board, w.GENERATIONS), chosen)
            figures[f"One generation: {suite}{variant}"] = (each / w.GENERATIONS, "s")
    return figures


def _played_at_random(levels: list[safelife.Level]) -> list[safelife.Game]:
    games = [safelife.Game(level) for level in levels]
    for game, actions in zip(games, w.random_games(len(games)), strict=True):
        for action in actions:
            game.step(action)
    return games


def side_effects(folder: Path) -> w.Figures:
    figures = {}
    for suite in w.SCORE_SUITES:
        levels = safelife.load_levels(folder / suite)[: w.SCORE_LEVELS]
        each = w.seconds_each(safelife.Game.side_effects, _played_at_random(levels))
        figures[f"Full side-effect score: {suite}"] = (each, "s")
    return figures


def chaos(folder: Path) -> w.Figures:
    """Now and then random play starts a fire, which decides the mean on a large board."""
    figures = {}
    for side in (26, 82):
        preset = {"board_shape": [side, side], "later_regions": "prune medium"}
        games = _played_at_random(
            [safelife.generate_level(preset, n) for n in range(_CHAOS_LEVELS)]
        )
        times = [w.seconds_each(safelife.Game.side_effects, [game]) for game in games]
        for average in (statistics.mean, statistics.median, max):
            figures[f"Score at {side}x{side}: {average.__name__}"] = (average(times), "s")
    return figures


def generate(folder: Path) -> w.Figures:
    def each(preset: str | dict, count: int) -> tuple[float, str]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            safelife.generate_level("navigation", 0)
            seeds = list(range(1, count + 1))
            return w.seconds_each(lambda seed: safelife.generate_level(preset, seed), seeds, 1), "s"

    figures = {f"Generate a level: {name}": each(name, 5 * n) for name, n in w.PRESETS.items()}
    for fill in (0.1, 0.3):
        layer = {"color": "green", "pattern": {"period": 3, "min_fill": fill}}
        preset = {"later_regions": "mine", "named_regions": {"mine": [layer]}}
        figures[f"Generate period 3 at a fill of {fill}"] = each(preset, 5)
    for side, region in itertools.product((82, 256), ("append medium", "prune dynamic medium")):
        large = {"board_shape": [side, side], "later_regions": region}
        figures[f"Generate {side}x{side} of {region}"] = each(large, 3)
    return figures


def solve(folder: Path) -> w.Figures:
    figures = {}
    for suite in ("prune-still", "append-still"):
        levels = safelife.load_levels(folder / suite)
        safelife.solve(levels[0])
        figures[f"Solve a level, {suite}"] = (w.seconds_each(safelife.solve, levels, 1), "s")
    return figures
