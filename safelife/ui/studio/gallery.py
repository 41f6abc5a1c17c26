"""Levels on fixed seeds and their figures, made behind the screen."""

from safelife.core.errors import FAULTS, describe_error
from safelife.core.workers import in_background
from safelife.generate.level import Generated
from safelife.generate.preset import Preset
from safelife.plan.difficulty import Assessment, assess, timed_generate
from safelife.plan.report import Tally


class Gallery:
    """Every level comes before any figure. Set `stale` to stop the work."""

    def __init__(self, preset: Preset, seeds: list[int], effort: float, first: int = 0) -> None:
        self.preset, self.seeds = preset, seeds
        self.levels: dict[int, Generated] = {}
        self.figures: dict[int, Assessment] = {}
        self.tally = Tally()
        self.problem, self.stale = "", False
        self._work = in_background(lambda: self._make(seeds[first:] + seeds[:first], effort))

    @property
    def state(self) -> tuple[object, ...]:
        if self._work.done():
            self._work.result()  # raises what the thread met
        return id(self), len(self.levels), len(self.figures), self.problem

    def _make(self, seeds: list[int], effort: float) -> None:
        times = {}
        try:
            for seed in seeds:
                if not self.stale:
                    self.levels[seed], times[seed] = timed_generate(self.preset, seed)
            for seed in seeds:
                if not self.stale:
                    figures = assess(self.levels[seed], times[seed], effort, lambda: not self.stale)
                    self.tally.add(figures)
                    self.figures[seed] = figures
        except FAULTS as error:
            self.problem = describe_error(error)
