"""The public Game: the core's game, able to measure itself."""

from safelife.core import game as core
from safelife.measure.effects import SideEffects
from safelife.measure.figures import Result, result_of, side_effects_of


class Game(core.Game):
    __doc__ = core.Game.__doc__

    def side_effects(self) -> SideEffects:
        """The paper's measure at this step, by kind: `side_effects()["life-green"].distance`."""
        return side_effects_of(self)

    def result(self, agent: int = 0) -> Result:
        """Points, performance, side effect and score at this step."""
        return result_of(self, agent)
