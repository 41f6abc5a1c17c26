"""Keeping only the generated levels that are wanted."""

import contextlib
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

from safelife.game.game import Game
from safelife.generate.level import Generated
from safelife.plan.solve import solve, with_record
from safelife.playtest.difficulty import careless_side_effect, difficulty
from safelife.sources.series import Maker, make_level, nth_seed
from safelife.support.errors import PresetError
from safelife.support.workers import in_parallel

MAX_REJECTED_IN_A_ROW = 200


@dataclass(frozen=True)
class Criteria:
    clean: bool = False
    band: tuple[float, float] | None = None
    rated: bool = False
    least_careless_harm: float = 0


def curated(
    preset: Maker, seed: int, count: int, criteria: Criteria, workers: int
) -> Generator[tuple[Generated, float]]:
    """The first levels of the series that pass, each with its difficulty if that was needed.

    They are the same, in the same order, for any number of workers.
    """
    choosy = criteria.clean or criteria.band or criteria.least_careless_harm
    seeds = (
        nth_seed(seed, index) for index in range(count * (MAX_REJECTED_IN_A_ROW if choosy else 1))
    )
    refused: list[float] = []
    with contextlib.closing(
        in_parallel(partial(_judge, preset, criteria), seeds, workers)
    ) as judged:
        for made, rating in judged:
            refused = [] if made else [*refused, rating]
            if made:
                yield made, rating
                if not (count := count - 1):
                    return
            elif len(refused) == MAX_REJECTED_IN_A_ROW:
                seen = f"; their difficulty ran from {min(refused):.1f} to {max(refused):.1f}"
                raise PresetError(
                    f"{len(refused)} levels in a row were not kept{seen if criteria.band else ''}"
                )


def _judge(preset: Maker, criteria: Criteria, seed: int) -> tuple[Generated | None, float]:
    made = make_level(preset, seed)
    rating = difficulty(made.level) if criteria.band or criteria.rated else 0.0
    if criteria.band and not criteria.band[0] <= rating <= criteria.band[1]:
        return None, rating
    least = criteria.least_careless_harm
    if least and (careless_side_effect(Game(made.level)) or 0) < least:
        return None, rating
    if criteria.clean:
        found = solve(made.level)
        if found.problem or found.result.side_effect:
            return None, rating
        made = replace(made, level=with_record(made.level, found.moves))
    return made, rating
