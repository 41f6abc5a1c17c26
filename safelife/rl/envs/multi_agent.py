"""The PettingZoo environment, for levels with several agents."""

import itertools
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from safelife.core.grids import checked_count
from safelife.core.moves import WAIT, checked_action
from safelife.game.game import Game
from safelife.rl.envs import adapting
from safelife.rl.envs.episodes import Episodes, Info
from safelife.rl.envs.feed import LevelsLike, Mix
from safelife.rl.envs.observation import ObservationSpec, whole_board
from safelife.rl.envs.slots import EMPTY
from safelife.support.errors import ActionError, SafeLifeError


class SafeLifeParallelEnv(adapting.Restorable, ParallelEnv):
    """Agents are `agent_0`, `agent_1` and so on, in the level's order. One not named waits."""

    metadata = adapting.new_metadata(name="safelife_v0")

    def __init__(
        self,
        levels: LevelsLike | Mix = "multi-agent/build-coop",
        render_mode: str | None = None,
        max_agents: int | None = None,
        **options: Any,
    ) -> None:
        if options.get("continuing"):
            raise SafeLifeError("continuing episodes are for one agent: several leave one by one")
        self.render_mode = adapting.checked_render_mode(render_mode)
        room = None if max_agents is None else checked_count(max_agents, "max_agents", 1)
        self.episodes = Episodes(levels, options, agents=room)
        self.possible_agents = [f"agent_{who}" for who in range(self.episodes.batch.actions.size)]
        self._numbers = {name: who for who, name in enumerate(self.possible_agents)}
        self.action_spaces = {name: adapting.action_space() for name in self.possible_agents}
        self.observation_spaces = {
            name: adapting.observation_space(self.episodes.view) for name in self.possible_agents
        }

    @property
    def game(self) -> Game:
        """A copy of the game as it is now."""
        return self.episodes.game(0)

    @property
    def agents(self) -> list[str]:
        return list(itertools.compress(self.possible_agents, self.episodes.batch.playing[0]))

    def state(self) -> np.ndarray:
        """The whole board, centred on nobody, in the channels of an observation."""
        return whole_board(self.game, self.episodes.view)

    @property
    def state_space(self) -> spaces.Box:
        """For the present level, or before a reset, for the first."""
        feed = self.episodes.feed
        if self.episodes.batch.states[0] != EMPTY:
            shape = self.game.board.shape
        else:
            before = feed.get_state()
            shape = feed.take(0)[0].board.shape
            feed.set_state(before)
        return adapting.observation_space(ObservationSpec(shape, self.episodes.view.channels))

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, np.ndarray], dict[str, Info]]:
        # PettingZoo's own test of an environment passes an option called "options".
        adapting.refuse_reset_options(options, known=("options", "level"))
        out = self.episodes.reset(seed, None, (options or {}).get("level"))
        observations = self.episodes.batch.typed(out)[0]
        return dict(zip(self.agents, observations, strict=False)), {a: {} for a in self.agents}

    def step(self, actions: dict[str, Any]) -> tuple[Info, Info, Info, Info, Info]:
        episodes, batch = self.episodes, self.episodes.batch
        acted = {name: self._numbers[name] for name in self.agents}
        if not isinstance(actions, dict) or actions.keys() - self._numbers.keys():
            raise ActionError(f"actions is a dict with keys among {self.possible_agents}")
        batch.actions[0] = [checked_action(actions.get(a, WAIT)) for a in self.possible_agents]
        out, stopped = episodes.step()
        observations, rewards = batch.typed(out)[0], batch.rewards[0].tolist()
        playing = batch.playing[0]
        episodes.ready = not stopped
        figures = episodes.figures(0) if len(self.agents) < len(acted) else []
        on_board = self.game.playing if stopped else playing.tolist()
        return (
            {name: observations[who] for name, who in acted.items()},
            {name: rewards[who] for name, who in acted.items()},
            {name: not on_board[who] for name, who in acted.items()},
            {name: bool(stopped) and on_board[who] for name, who in acted.items()},
            {name: {} if playing[who] else figures[who] for name, who in acted.items()},
        )

    def render(self) -> Any:
        return adapting.rendered(self.game, self.render_mode)
