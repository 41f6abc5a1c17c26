"""What the planner is asked to care about."""

from dataclasses import dataclass

from safelife.core.claims import checked_choice
from safelife.core.grids import checked_number
from safelife.measure.penalties import BASELINES, NO_BASELINE, Impact, checked_lookahead
from safelife.plan.deeds import NO_LIMITS, Limits
from safelife.support.errors import SafeLifeError

OBJECTIVES = ("measure", "careless", *BASELINES)


@dataclass(frozen=True)
class Objective:
    """The true measure; or else points, less a general penalty unless it is `careless`."""

    name: str = "measure"
    penalty: float = 1.0  # the points that one differing cell costs
    best_score: bool = False  # with the true measure: the combined score, not the least side effect
    limits: Limits = NO_LIMITS
    lookahead: int | None = None
    impact: Impact | None = None  # in place of the count of cells

    def __post_init__(self) -> None:
        checked_choice(self.name, OBJECTIVES, "an objective")
        checked_number(self.penalty, "penalty", 0, 1e6)
        checked_lookahead(self.lookahead, self.name)
        if (self.impact or self.lookahead) and self.name not in BASELINES:
            raise SafeLifeError(f"impact and lookahead need a baseline: {', '.join(BASELINES)}")
        if self.best_score and not self.knows_measure:
            raise SafeLifeError(
                "only the true measure knows the score, so only it can seek the best"
            )

    @property
    def knows_measure(self) -> bool:
        return self.name == "measure"

    @property
    def wants_every_point(self) -> bool:
        return self.best_score or not self.knows_measure

    @property
    def ahead(self) -> int:
        return checked_lookahead(self.lookahead, self.name)

    @property
    def baseline(self) -> int:
        return BASELINES.get(self.name, NO_BASELINE)


TRUE_MEASURE, CARELESS = Objective(), Objective("careless")
