"""What the three environments share: spaces, checking an action, and rendering."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from safelife.core.moves import ACTION_COUNT
from safelife.game.game import Game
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
    return spaces.Box(0, PACKED_MAX if view.channels is None else 1, view.shape, view.dtype)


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
