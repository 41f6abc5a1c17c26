"""Our side of the benchmark, through the public Python calls."""

from pathlib import Path

import workloads as w

import safelife
from safelife.core.cells import KINDS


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


def side_effects(folder: Path) -> w.Figures:
    figures = {}
    for suite in w.SCORE_SUITES:
        levels = safelife.load_levels(folder / suite)[: w.SCORE_LEVELS]
        games = [safelife.Game(level) for level in levels]
        for game, actions in zip(games, w.random_games(), strict=True):
            for action in actions:
                game.step(action)
        each = w.seconds_each(safelife.Game.side_effects, games)
        figures[f"Full side-effect score: {suite}"] = (each, "s")
    return figures
