"""What the three environments share: spaces, checking an action, and rendering."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from safelife.core.cells import Grid
from safelife.core.grids import checked_count
from safelife.core.moves import ACTION_COUNT
from safelife.game.game import Game
from safelife.rl.envs import slots
from safelife.rl.envs.episodes import Episodes, State
from safelife.rl.envs.observation import PACKED_MAX, ObservationSpec
from safelife.support.errors import SafeLifeError

RENDER_MODES = ("ansi", "rgb_array")
_PICTURE_SIDE = 416


def new_metadata(**more: Any) -> dict[str, Any]:
    """Never shared, as Gymnasium writes into it."""
    return {"render_modes": list(RENDER_MODES), "render_fps": 8, **more}


def refuse_reset_options(options: Mapping[str, Any] | None, known: tuple[str, ...] = ()) -> None:
    for name in (options or {}).keys() - known:
        raise SafeLifeError(f"reset() has no option {name!r}")


def action_space() -> spaces.Discrete:
    return spaces.Discrete(ACTION_COUNT)


def observation_space(view: ObservationSpec) -> spaces.Box:
    space = spaces.Box(0, PACKED_MAX if view.channels is None else 1, view.shape, view.dtype)
    # A saved model keeps its space, and this tells the benchmark what to show it.
    vars(space)["channels"] = view.channels
    return space


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (*RENDER_MODES, None):
        raise SafeLifeError(f"render_mode is 'ansi', 'rgb_array' or None, not {mode!r}")
    return mode


def rendered(game: Game, mode: str | None) -> Any:
    from safelife.render.sights import sights_of

    sights = sights_of(game.board, game.goals)
    caption = f"{game.level.name}  step {game.steps}  points {'/'.join(map(str, game.points))}"
    if mode == "rgb_array":
        from safelife.render.image import board_picture

        return np.array(board_picture(sights, caption, _PICTURE_SIDE))
    from safelife.render.sheet import board_text

    return board_text(sights, caption) if mode else None


class Restorable:
    """What every environment can do with its state."""

    episodes: Episodes

    def get_state(self) -> State:
        return self.episodes.get_state()

    def set_state(self, state: State) -> None:
        self.episodes.set_state(state)

    def peek(self, actions: Any) -> tuple[Any, Any]:
        """The observations and rewards that `step` would give. Nothing is changed."""
        with self.episodes.peeking():
            return self.step(actions)[:2]  # type: ignore[attr-defined]

    @property
    def boards(self) -> Grid:
        """(environments, rows, columns). So are `goals` and `baselines`."""
        return self.episodes.stacked(slots.CELLS)

    @property
    def goals(self) -> Grid:
        return self.episodes.stacked(slots.GOALS)

    @property
    def baselines(self) -> Grid:
        return self.episodes.stacked(slots.BASELINE)


def with_time_limit(options: dict[str, Any], max_episode_steps: int | None) -> dict[str, Any]:
    """Gymnasium's own limit would end an episode without its result, so ours is brought to it."""
    if max_episode_steps in (None, -1):
        return options
    limit = checked_count(max_episode_steps or 0, "max_episode_steps", 1)
    return options | {"time_limit": min(limit, options.get("time_limit", limit))}
