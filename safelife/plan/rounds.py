"""How the planner's rounds weigh things.

They were picked from random ones, each for the generated levels that those before it left unsolved.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from safelife.plan.beam import Strategy


class Round(NamedTuple):
    roving: Strategy  # for the search of the whole board
    focused: Strategy  # for those of one task


def _round(roving: Strategy, focused: Strategy) -> Round:
    return Round(
        roving, replace(focused, lookahead=roving.lookahead, minds_churn=roving.minds_churn)
    )


_roving = partial(Strategy, points_now=0.8, build_within=-1, fatigue=0.2, per_place=0.05, mess=0.1)
_focused = partial(
    Strategy, to_task=0.5, elbow_room=3, per_place=0.05, per_board=0.1, build_within=2, mess=0.05
)
ROUNDS = (
    _round(Strategy(), _focused(harm=1, harm_power=0.5, build_within=1)),
    _round(
        _roving(harm=0.4, per_board=0.02),
        _focused(points_now=0.3, harm=1.2, mess=0.1, per_place=0.02, per_board=0.03),
    ),
    _round(
        _roving(
            harm=0.8,
            mess=0.3,
            to_task=0.15,
            to_exit=0.05,
            per_place=0.3,
            per_board=0.2,
            fatigue=0,
            minds_churn=True,
        ),
        _focused(points_now=0.8, harm=0.6, mess=0.1, per_board=0.03, elbow_room=4),
    ),
    _round(
        _roving(
            points_now=0.3, harm_power=0.3, mess=0, per_place=0.15, per_board=0.2, lookahead=12
        ),
        _focused(points_now=0.8, harm=0.5, harm_power=0.5, mess=0.03),
    ),
    _round(
        _roving(
            points_now=0.5,
            harm=3,
            harm_power=0.5,
            mess=0,
            to_exit=0.3,
            per_place=0.15,
            per_board=0.02,
            fatigue=0,
        ),
        _focused(points_now=0.3, harm=0.6, mess=0.03, per_place=0.15, elbow_room=2),
    ),
    _round(
        _roving(harm=0.8, mess=0, fatigue=0.5, minds_churn=True),
        _focused(points_now=0.8, harm=1.2, mess=0.03, per_board=0.3),
    ),
    _round(
        _roving(
            points_now=0.3, harm_power=0.5, mess=0.3, fatigue=0.5, build_within=2, lookahead=24
        ),
        _focused(points_now=0.3, harm=0.3, harm_power=0.3, mess=0.1, per_place=0.15, per_board=0.3),
    ),
)
