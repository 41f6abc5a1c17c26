"""Small levels of our own, with moves, on which the original's results are kept for comparison.

Chances are 0 or 1, so that the two programs' random numbers do not matter.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np

from safelife import Agent, Level, save_levels
from safelife.core import cells
from safelife.core.moves import parse_turns

THINGS = [name for name in cells.KINDS if name != "agent"]


def encounter(kind, number):
    """The agent meets one kind on each side, with room beyond it, and tries every action."""
    board = np.zeros((9, 9), np.uint16)
    color = 0 if kind in ("empty", "exit") else number % 8 << cells.COLOR_SHIFT
    board[[3, 4, 5, 4], [4, 5, 4, 3]] = cells.KINDS[kind] | color
    board[4, 4], board[4, 7], board[0, :3] = cells.PLAYER, cells.KINDS["exit"], cells.LIFE
    return Level(board, spawn_prob=number % 2, min_performance=-1)


def crowd(seed):
    """Every kind at once, in every colour, on goals that live and die."""
    rng = random.Random(seed)  # whose `random` gives the same numbers in every Python

    def pick(options):
        return options[int(rng.random() * len(options))]

    def grid(kinds):
        flags = [[cells.KINDS[pick(kinds)] for _ in range(8)] for _ in range(7)]
        return np.array([[f and f | pick(range(8)) << 9 for f in row] for row in flags], np.uint16)

    board = grid(THINGS + ["empty"] * 14 + ["life"] * 5)
    agents = []
    for place in [(3, 1), (3, 5)][: 1 + seed % 2]:
        board[place] = cells.PLAYER & ~cells.DESTRUCTIBLE | pick(range(8)) << 9
        table = [[pick(range(-3, 4)) for _ in range(9)] for _ in range(8)]
        agents.append(Agent(place, "", np.array(table)) if seed % 3 else Agent(place))
    goals = grid(["empty", "empty", "life", "wall"])
    level = Level(board, goals, agents=agents, spawn_prob=seed // 2 % 2, min_performance=0.05)
    return level, [tuple(pick(range(9)) for _ in agents) for _ in range(40)]


def garden():
    """Far from the edges, across which the original's distance is lopsided."""
    board = np.zeros((16, 16), np.uint16)
    board[5:7, 8:10] = board[9, 6:9] = cells.LIFE | cells.GREEN
    board[5:7, 3:5] = cells.LIFE | cells.RED
    board[7, 6], board[6, 6] = cells.PLAYER, cells.KINDS["crate"]
    return Level(board)


def cases():
    """Name -> a level, and its turns."""
    found = {}
    for number, kind in enumerate(THINGS):
        for i, moves in enumerate(("URDL.URDL.", "rrr.lll.", "ulrd.dru", "ddLl.uu", "lUuR.rD")):
            found[f"{kind}-{i}"] = encounter(kind, number + i), parse_turns(moves, 1)
    found |= {f"crowd-{seed}": crowd(seed) for seed in range(24)}
    for i, moves in enumerate(("uu", "ruRlll", "lluUrrdd", "dDuu", "rrRUllluu")):
        found[f"measure-{i}"] = garden(), parse_turns(moves, 1)
    return found


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name, (level, _) in cases().items():
        save_levels(level, folder / f"{name}.npz")
    (folder / "turns.json").write_text(json.dumps({n: turns for n, (_, turns) in cases().items()}))
