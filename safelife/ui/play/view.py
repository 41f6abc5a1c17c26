"""Drawing a level in play."""

import copy
from collections.abc import Hashable

import numpy as np

from safelife.core import cells
from safelife.core.moves import ACTION_COUNT
from safelife.core.torus import Position
from safelife.game.game import Game
from safelife.play.live_game import LiveGame
from safelife.render.board import compact
from safelife.render.canvas import Canvas, Glyphs, Span
from safelife.render.legend import agent_name
from safelife.render.sights import CURSOR, HOLDING, Mark, Marks, Sights, distinct, sights_of
from safelife.render.style import ACCENT, BOLD, FAINT
from safelife.render.theme import Theme
from safelife.render.wording import otherwise
from safelife.ui.board_window import BoardWindow
from safelife.ui.camera import Camera
from safelife.ui.keys import Binding, bind
from safelife.ui.layout import NARROW_PANEL_WIDTH, Layout, Wishes
from safelife.ui.play import scene
from safelife.ui.play.panel import Panel
from safelife.ui.play.ripple import Ripple


class PlayView:
    """How the player has chosen to look at a game. None of this is game state."""

    def __init__(self, live: LiveGame, theme: Theme, name: str = "", position: str = "") -> None:
        """The heading has the level's title, unless it is given a name."""
        self.live, self.theme, self._name, self.position = live, theme, name, position
        self.window, self.panel = BoardWindow(theme), Panel(live, theme)
        self.comparing = self.whole_board = self.counting = False
        self.marking = True
        self.trail: list[Position] = []
        self.ripple: Ripple | None = None
        self.hinted: Position | None = None
        self._ready: dict[Hashable, tuple[Glyphs, set[int]]] = {}
        self._exits = list(map(tuple, np.argwhere(cells.exit_mask(live.game.board))[:4].tolist()))

    def keys(self) -> list[Binding]:
        """For every screen that shows a game."""

        def toggle(keys: str, help: str, owner: object, name: str, hint: str = "") -> Binding:
            return bind(keys, help, lambda: setattr(owner, name, not getattr(owner, name)), hint)

        return [
            toggle("c", "count each cell's live neighbours", self, "counting", "count"),
            self.window.zoom_keys("zoom"),
            toggle("b", f"the world {otherwise(self.live.level)}", self, "comparing", "compare"),
            toggle("#", "the benchmark's exact figures", self.panel, "exact", "figures"),
            toggle("m", "map: the whole board, small", self, "whole_board", "map"),
            toggle("x", "hide or show the marks of harm, births and deaths", self, "marking"),
        ]

    def celebrate(self, won: bool) -> None:
        """That the exit has opened, or else that the level is won."""
        reach = max(self.window.camera.view) if won else 6
        self.ripple = Ripple(self._exits, reach, 0.6 if won else 0.4)

    def animation_frame(self) -> int | None:
        """It changes whenever the animation should be drawn again, and is None after it."""
        return self.ripple.radius() if self.ripple else None

    def draw(
        self, canvas: Canvas, cursor: Position | None = None, future: Game | None = None
    ) -> Layout:
        """All but the message and the hints. With a cursor, the panel is left blank too.

        The births and deaths on the way to a `future` are marked on the present cells.
        """
        live, game, shape = self.live, self.live.game, self.live.level.board.shape
        plain = not (cursor or future)
        comparing, whole = self.comparing and plain, self.whole_board and plain
        focus = game.positions[live.who] if live.level.agents else (shape[0] // 2, shape[1] // 2)
        wishes = Wishes(shape, self.theme, 0, live.level.lesson, comparing, NARROW_PANEL_WIDTH)
        layout = self.window.lay_out(canvas, wishes, cursor or focus)
        layout.header.put_ends(0, self._title(), self.position, FAINT)
        on_show: set[int] = set()
        for pane in layout.panes:
            caption, board = "Preview" if future else "Now" if comparing else "", game.board
            if reference := comparing and pane is layout.panes[-1]:
                caption = otherwise(live.level).capitalize() + (
                    " (catching up)" if live.meter.lagging else ""
                )
                board = live.meter.reading.reference if live.meter.reading else game.start_board
            if whole:
                sights = sights_of(board, game.goals, None if reference else self._damage())
                on_show.update(distinct(sights))
                self._draw_whole(pane, sights, caption)
                continue
            if reference:
                window = self.window.camera.window
                picture = self.window.picture(sights_of(window(board), window(game.goals)), on_show)
            elif plain and (ready := self._ready.get(self._look(game, self.window.camera))):
                picture = ready[0]
                on_show |= ready[1]
            else:
                sights = self._present(game, self.window.camera, future)
                if cursor:
                    sights[self.window.camera.on_screen(cursor)] |= CURSOR
                picture = self.window.picture(sights, on_show)
            self.window.draw(layout, pane, picture, caption)
            for position in () if caption or self.window.camera.view == shape else self._exits:
                self.window.point_to(pane, position, "exit")
            if self.hinted and not caption:
                self.window.point_to(pane, self.hinted, "hint")
        self.panel.note_sights(on_show)
        if layout.status:
            self.panel.draw_status(layout.status)
        elif layout.panel and not cursor:
            large = layout.geometry.zoom > 1 and not whole
            self.panel.draw(layout.panel, large, whole and not self.theme.half_blocks)
        return layout

    def prepare(self, game: Game) -> None:
        """Draw the board of a game that may come next."""
        camera, seen = copy.copy(self.window.camera), set[int]()
        camera.follow(game.positions[self.live.who], game.board.shape, camera.view)
        picture = self.window.picture(self._present(game, camera), seen)
        self._ready[self._look(game, camera)] = picture, seen
        if len(self._ready) > ACTION_COUNT:
            del self._ready[next(iter(self._ready))]

    def _look(self, game: Game, camera: Camera) -> Hashable:
        """All that the board's picture depends on."""
        meter, lit = self.live.meter, self.animation_frame()
        choices = self.marking, self.counting, self.live.who, self.window.scale, self.hinted
        return game, camera.place, meter.updates, meter.lagging, choices, tuple(self.trail), lit

    def _damage(self) -> Marks | None:
        reading = self.live.meter.reading
        shown = reading and self.marking and reading.harm.marked and not self.live.meter.lagging
        return reading.marks if reading and shown else None

    def _present(self, game: Game, camera: Camera, future: Game | None = None) -> Sights:
        live = self.live
        shown, damage = camera.window(game.board), None if future else self._damage()
        if future:
            shown = scene.with_fates(shown, camera.window(future.board))
        elif self.marking and live.started:
            shown = scene.with_fates(
                shown, scene.next_generation_in(camera, game.board, game.physics)
            )
        sights = sights_of(
            shown, camera.window(game.goals), damage if damage is None else camera.window(damage)
        )
        if game.over and any(game.exited):
            sights[cells.exit_mask(camera.window(game.board))] |= cells.RED
        if self.counting:
            scene.add_counts(sights, camera, game.board)
        state = future or game
        places = {who: at for who, at in enumerate(state.positions) if state.playing[who]}
        holding = (at for at in places.values() if state.board[at] & HOLDING == HOLDING)
        scene.add_held(sights, camera, holding)
        scene.add_marks(
            sights, camera, (at for who, at in places.items() if who != live.who), Mark.WAITING
        )
        scene.add_marks(sights, camera, (at for at in self.trail if not game.board[at]), Mark.TRAIL)
        scene.add_marks(sights, camera, filter(None, [self.hinted]), Mark.HINT)
        if self.ripple and self.ripple.radius():
            lit = self.ripple.lit(camera, game.board.shape) & (shown & cells.AGENT == 0)
            sights[lit] = scene.remarked(sights[lit], Mark.GLOW)
        return sights

    def _title(self) -> list[Span]:
        live, level = self.live, self.live.level
        spans = [(self._name or level.title or level.name, BOLD)]
        if len(level.agents) > 1:
            spans.append((f"  steering {agent_name(level, live.who)}", ACCENT))
        return spans

    def _draw_whole(self, pane: Canvas, sights: Sights, caption: str) -> None:
        picture = compact(sights, pane.height - 2, pane.width - 2, self.theme)
        frame = pane.centered(picture.shape[0] + 2, picture.shape[1] + 2)
        frame.frame(caption or "Whole board", ACCENT).paste(picture)
