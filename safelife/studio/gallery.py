"""Levels on fixed seeds and their figures, made behind the screen."""

from safelife.generate.level import Generated
from safelife.playtest.difficulty import Assessment, assess_generated, timed_generate
from safelife.playtest.report import Tally
from safelife.presets.preset import Preset
from safelife.support.errors import FAULTS, describe_error
from safelife.support.newest import Wanted


class Gallery:
    """It fills in as `make` runs, on another thread. Every level comes before any figure."""

    def __init__(self, preset: Preset, seeds: list[int], effort: float, first: int) -> None:
        self.preset, self.seeds, self._effort = preset, seeds, effort
        self.levels: dict[int, Generated] = {}
        self.figures: dict[int, Assessment] = {}
        self.tally, self.problem = Tally(), ""
        self._order = seeds[first:] + seeds[:first]

    def make(self, wanted: Wanted) -> None:
        times = {}
        try:
            for seed in self._order:
                if wanted():
                    self.levels[seed], times[seed] = timed_generate(self.preset, seed)
            for seed in self._order:
                if wanted():
                    figures = assess_generated(self.levels[seed], times[seed], self._effort, wanted)
                    self.tally.add(figures)
                    self.figures[seed] = figures
        except FAULTS as error:
            self.problem = describe_error(error)
