"""Playing at random, to see how often luck alone finishes a level cleanly."""

from collections.abc import Iterator

import numpy as np

from safelife.core.actions import EXITED, PLAYING, STATUS
from safelife.core.arrays import Ints
from safelife.core.cells import Grid
from safelife.core.chance import mix
from safelife.core.jit import kernel
from safelife.core.life import Physics, new_scratch
from safelife.core.moves import ACTION_COUNT
from safelife.core.step import step
from safelife.game.game import Game
from safelife.measure.figures import BENCHMARK_STEPS


def random_finishes(start: Game, count: int) -> Iterator[Game]:
    """Those of `count` games in which the first agent leaves within the benchmark's time."""
    state, scratch = start.buffers(), new_scratch(start.board.shape)
    actions = np.zeros(len(state.agents), np.int64)
    evolve = not start.level.classic
    for number in range(count):
        cells, goals, agents = state.cells.copy(), start.goals.flatten(), state.agents.copy()
        steps = play_at_random(
            cells,
            goals,
            agents,
            actions,
            state.tables,
            state.exits,
            scratch,
            start.physics,
            evolve,
            number,
        )
        if agents[0, STATUS] == EXITED:
            yield start.resumed(cells, goals, agents, steps)


@kernel
def play_at_random(
    cells: Grid,
    goals: Grid,
    agents: Ints,
    actions: Ints,
    tables: Ints,
    exits: Ints,
    scratch: Grid,
    physics: Physics,
    evolve: bool,
    number: int,
) -> int:
    steps = 0
    while steps < BENCHMARK_STEPS and agents[0, STATUS] == PLAYING:
        actions[0] = mix(mix(0, number), steps) % np.uint64(ACTION_COUNT)
        step(cells, goals, agents, actions, tables, exits, scratch, physics, steps, evolve)
        steps += 1
    return steps
