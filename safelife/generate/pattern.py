"""Growing one pattern among what is already there, relaxing it if need be."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from safelife.core.arrays import Bytes
from safelife.core.neighbors import Around, Cells
from safelife.generate import annealer
from safelife.generate.annealer import (
    DONE,
    ITERATIONS,
    OVERFULL,
    PAUSED,
    SEEDS_LEFT,
    STUCK,
    TALLY_SIZE,
    VIOLATIONS,
    WORK,
    Aim,
    Search,
)
from safelife.generate.model import EMPTY, FREE, WALLS_ONLY, Model, Words, new_model, period_of
from safelife.generate.random_stream import new_stream
from safelife.generate.seeding import plant_oscillators

_RELAX_MIN_FILL, _RELAX_MAX_FILL = 0.94, 1.07
# Python sees Ctrl-C only between kernel calls. This much work takes about 20 ms.
_WORK_PER_CALL = 1_000_000

# These were tuned so that levels have the make-up of the paper's suites; a test holds them to it.
# Period -> (cells in an instalment, changes that it may take).
_PACE = {0: (2**40, 2**40), 1: (30, 150), 2: (6, 150)}
_STAMINA = 700
# A search that is stuck is nearly always too cold, so the rest is grown at this temperature.
_WARM, _WARM_STAMINA = 0.7, 5
# Grown all at once, as in the paper, oscillators run on past min_fill and crowd out still lifes.
_OVERSHOOT_CELLS, _OVERSHOOT_SHARE = 10, 0.35
_PICKINESS = {False: 0.9, True: 0.3}  # by whether something in the region oscillates already

QUICK_PERIOD = 2  # longer ones are planted, and annealing them is too slow to try again
_PLANTED_SHARE = 0.7
_FORBIDDING = 50  # a penalty that means "none of these"


@dataclass(frozen=True)
class Site:
    """Where a pattern may go. All cells are flat indices."""

    around: Around
    columns: int
    free: Cells
    walls_only: Cells  # free cells that must never be alive
    earlier: Cells  # cells that the pattern may lean on, and must not disturb
    earlier_types: Bytes
    oscillating: bool


@dataclass(frozen=True)
class Pattern:
    """For each free cell of the site."""

    types: Bytes
    lives: Words  # bit t: alive in phase t

    def period(self, asked: int) -> int:
        """The shortest period after which all of it repeats."""
        return math.lcm(*(period_of(lives, asked) for lives in set(self.lives.tolist())))


def grow_pattern(site: Site, settings: dict[str, Any], rng: np.random.Generator) -> Pattern:
    """Each attempt that fails relaxes the fill, and goes on from what has been grown so far."""
    period, area = settings["period"], site.free.size
    model, search = _prepare(site, settings, rng)
    least, most = (fill * area for fill in fill_bounds(settings))
    instalment, patience = _PACE[min(period, 2)]
    temperature, stamina = settings["temperature"], _STAMINA + area

    def attempt(target: float, temperature: float, pickiness: float, stamina: int) -> int:
        tally = search.tally
        aim = Aim(
            float(target),
            float(max(most, math.ceil(target))),
            float(temperature),
            float(settings["osc_bonus"] if period > 1 else 0),
            instalment,
            patience,
            stamina,
            pickiness,
            int(tally[ITERATIONS] + settings["max_iter"] * area * max(period, 1)),
        )
        outcome = PAUSED
        while outcome == PAUSED:
            outcome = annealer.anneal(model, search, aim, int(tally[WORK]) + _WORK_PER_CALL)
        return outcome

    if period > 1 and settings["osc_bonus"] > 0:
        planted = _PLANTED_SHARE * least if period > QUICK_PERIOD else int(site.oscillating)
        if planted and settings["alive"][0] < _FORBIDDING:
            plant_oscillators(model, search, planted, rng)
        overshoot = min(_OVERSHOOT_CELLS, _OVERSHOOT_SHARE * least, (most - least) / 2)
        tries = 2 * patience if site.oscillating else stamina  # a crowd has little room to search
        attempt(least + overshoot, temperature, _PICKINESS[site.oscillating], tries)
    for _ in range(settings["num_retries"] + 1):
        outcome = attempt(least, temperature, 0.0, stamina)
        if outcome == STUCK and temperature < _WARM and period <= QUICK_PERIOD:
            temperature = _WARM
            outcome = attempt(least, temperature, 0.0, _WARM_STAMINA * stamina)
        if outcome == DONE:
            break
        least *= _RELAX_MIN_FILL if outcome == STUCK else 1
        most *= _RELAX_MAX_FILL if outcome == OVERFULL else 1
    return Pattern(model.types[site.free], model.lives[site.free])


def fill_bounds(settings: dict[str, Any]) -> tuple[float, float]:
    least, most = settings["min_fill"], settings["max_fill"]
    return least, min(1, 2 * least) if most is None else max(least, most)


def _prepare(
    site: Site, settings: dict[str, Any], rng: np.random.Generator
) -> tuple[Model, Search]:
    period, size = settings["period"], len(site.around)
    model = new_model(site.around, period)
    penalties = np.zeros((4, 3))
    penalties[1:, :2] = settings["alive"], settings["wall"], settings["tree"]
    seeds = rng.permutation(site.earlier[site.earlier_types & 1 == 1])
    choices = 3 * (2 * period + 1) ** 2
    search = Search(
        site.columns,
        period,
        site.free,
        seeds,
        penalties,
        tally=np.zeros(TALLY_SIZE, np.int64),
        violators=np.empty(size, np.int32),
        slots=np.zeros(size, np.int32),
        touched=np.empty(site.free.size, np.int32),
        kept_types=np.zeros(size, np.uint8),
        options=np.empty(choices, np.int64),
        costs=np.empty(choices),
        stream=new_stream(rng),
    )
    annealer.place(model, search, site.earlier, site.earlier_types)
    # Whatever the earlier cells do is, by definition, right.
    model.pinned[:] = model.lives
    search.slots[search.violators[: search.tally[VIOLATIONS]]] = 0
    search.tally[EMPTY], search.tally[VIOLATIONS] = site.free.size, 0
    search.tally[SEEDS_LEFT] = seeds.size
    model.roles[site.free] = FREE
    model.roles[site.walls_only] = WALLS_ONLY
    return model, search
