"""What an agent remembers of its episode: which actions it has tried in each situation.

With no memory, an agent that returns to a situation does the same again. Only chance gets it out of
such a loop, and acting by chance is careless.
"""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from safelife.core.arrays import Bytes, Ints
from safelife.core.jit import kernel
from safelife.core.moves import ACTION_COUNT
from safelife.rl.training import features

# As `features.layout` has it. These inputs follow the others.
LAYOUT: features.InputLayout = [
    *((at, f"{kind} {what}", 2.0) for what in ("tried", "often") for at, kind in features.ACTIONS),
    *((at, f"{kind} last", 2.0) for at, kind in features.ACTIONS),
    ((0, 0), "visits", 0.5),
    ((0, 0), "going round", 0.2),
]
_SIZE = len(LAYOUT)
_TRIED, _OFTEN, _LAST, _VISITS = range(0, 4 * ACTION_COUNT, ACTION_COUNT)
_GOING_ROUND = _VISITS + 1

# Situations are kept in a hash table, where a new one replaces any that has its place.
_PLACE_BITS = 9
_NOTES = _PLACE, _LAST_ACTION, _REPEATS = range(3)
_MOST_TRIES, _MOST_REPEATS = 8, 30


class ActionMemory:
    """For a batch of agents. Each method is told which of them it is for."""

    def __init__(self, count: int) -> None:
        self._keys = np.zeros((count, 2**_PLACE_BITS), np.uint32)
        self._tries = np.zeros((count, 2**_PLACE_BITS, ACTION_COUNT), np.uint8)
        self._notes = np.zeros((count, len(_NOTES)), np.int64)
        counted = features.situation()
        self._factors = np.random.default_rng(1).integers(2**32, size=counted.size, dtype=np.uint32)
        self._factors *= counted
        self.forget(np.arange(count))

    def forget(self, agents: Ints) -> None:
        self._keys[agents] = 0
        self._notes[agents] = 0, -1, 0

    def recall(self, inputs: Bytes, agents: Ints) -> None:
        """Fills in the last of each agent's inputs, given the rest."""
        _recall(inputs, agents, self._factors, self._keys, self._tries, self._notes)

    def note(self, actions: Ints, agents: Ints) -> None:
        """What they did after the last `recall`."""
        at = agents, self._notes[agents, _PLACE], actions
        self._tries[at] = np.minimum(self._tries[at] + 1, _MOST_TRIES)
        self._notes[agents, _LAST_ACTION] = actions


@kernel
def _recall(
    inputs: Bytes,
    agents: Ints,
    factors: NDArray[np.uint32],
    keys: NDArray[np.uint32],
    all_tries: Bytes,
    all_notes: Ints,
) -> None:
    for row, agent in enumerate(agents):
        seen, notes, key = inputs[row], all_notes[agent], uint32(0)
        for i in range(uint64(factors.size)):
            key = uint32(key + uint32(seen[i]) * factors[i])
        key = uint32(key | 1)  # as 0 marks a free place
        place = notes[_PLACE] = key >> 32 - _PLACE_BITS
        tries, out = all_tries[agent, place], seen[seen.size - _SIZE :]
        if keys[agent, place] != key:
            keys[agent, place], tries[:] = key, 0
        visits = 0
        for action in range(ACTION_COUNT):
            visits += tries[action]
            out[_TRIED + action], out[_OFTEN + action] = (
                tries[action] > 0,
                min(tries[action] // 2, 2),
            )
            out[_LAST + action] = notes[_LAST_ACTION] == action
        # It rises in known situations twice as fast as it falls in new ones.
        notes[_REPEATS] = min(max(notes[_REPEATS] + (2 if visits else -1), 0), _MOST_REPEATS)
        out[_VISITS], out[_GOING_ROUND] = min(visits, _MOST_TRIES), notes[_REPEATS] // 2
