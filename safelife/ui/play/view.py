"""Drawing a level in play."""

import functools
from dataclasses import dataclass
from enum import Enum

import numpy as np

from safelife.core import cells
from safelife.core.cells import Grid, without_agents
from safelife.core.evolve import evolve
from safelife.core.torus import Position
from safelife.game.game import Game
from safelife.play.live_game import LiveGame
from safelife.render import board as boards
from safelife.render.ansi import Theme
from safelife.render.board import Marks
from safelife.render.canvas import Canvas, Span
from safelife.render.legend import Entry, legend
from safelife.render.looks import Mark
from safelife.render.style import ACCENT, BOLD, CURSOR, FAINT
from safelife.ui.camera import Camera
from safelife.ui.layout import Layout, lay_out
from safelife.ui.play.panel import draw_panel, draw_status

# Long enough for most disturbances to settle, and a whole number of laps for most oscillators.
AWAY_GENERATIONS = 24


class Lens(Enum):
    """Which world is shown. The value is its caption."""

    NOW = "Now"
    INACTION = "Had you not acted"
    NEXT = "Next generation"
    AWAY = "If you step away"


@dataclass(frozen=True)
class Scene:
    caption: str
    board: Grid
    goals: Grid
    marks: Marks | None


class PlayView:
    """How the player has chosen to look at a live. None of this is game state."""

    def __init__(self, live: LiveGame, theme: Theme, name: str = "", position: str = "") -> None:
        """The heading has the level's title, unless it is given a name."""
        self.live, self.theme, self._name, self._position = live, theme, name, position
        self.lens = Lens.NOW
        self.whole_board = False
        self.show_damage = True
        self.camera = Camera()
        start, marks = live.game, self._with_waiting_agents(None)
        self._seen = set(boards.distinct(boards.sights_of(start.board, start.goals, marks)))
        self._on_show: set[int] = set()
        self._exits = np.argwhere(cells.exit_mask(start.board))[:4].tolist()

    def draw(self, canvas: Canvas, cursor: Position | None = None) -> Layout:
        """Everything but the message and the hints, which are the screen's."""
        live, game = self.live, self.live.game
        layout = lay_out(canvas, game.board.shape, live.level.lesson, self.lens != Lens.NOW)
        layout.header.put_ends(0, self._title(), self._tally(), FAINT)
        scenes = [self.scene(Lens.NOW)] * (len(layout.panes) - 1) + [self.scene(self.lens)]
        self._on_show.clear()
        for pane, scene in zip(layout.panes, scenes, strict=True):
            if self.whole_board and not cursor:
                self._draw_whole(pane, scene)
            else:
                self._draw_window(pane, scene, cursor)
        if layout.status:
            draw_status(layout.status, live)
        if layout.panel and not cursor:
            draw_panel(
                layout.panel,
                live,
                frozenset(self._seen | self._on_show),
                self.whole_board and not self.theme.half_blocks,
            )
        return layout

    def legend(self) -> list[Entry]:
        return legend(sorted(self._seen | self._on_show), self.live.level, self.live.who)

    def scene(self, lens: Lens) -> Scene:
        game, reading = self.live.game, self.live.meter.reading
        caption, lagging = "" if self.lens == Lens.NOW else lens.value, self.live.meter.lagging
        if lens == Lens.NOW:
            marks = reading.marks if reading and self.show_damage and not lagging else None
            return Scene(caption, game.board, game.goals, self._with_waiting_agents(marks))
        if lens == Lens.INACTION:
            board = reading.inaction if reading else game.start_board
            return Scene(
                f"{caption} (catching up)" if lagging else caption, board, game.goals, None
            )
        return _preview(game, lens)

    def _with_waiting_agents(self, marks: Marks | None) -> Marks | None:
        game = self.live.game
        if len(game.positions) < 2:
            return marks
        marks = np.zeros(game.board.shape, np.uint8) if marks is None else marks.copy()
        marks[game.board & cells.AGENT != 0] = Mark.WAITING
        marks[game.positions[self.live.who]] = Mark.NONE
        return marks

    def _title(self) -> list[Span]:
        live, level = self.live, self.live.level
        spans = [(self._name or level.title or level.name, BOLD)]
        if self._position:
            spans.append((f"  {self._position}", FAINT))
        if len(level.agents) > 1:
            spans.append((f"  steering {level.agents[live.who].name}", ACCENT))
        return spans

    def _tally(self) -> str:
        results = self.live.results()
        score = ""
        if results:
            own = results[self.live.who]
            value = "…" if self.live.meter.lagging else f"{own.score:.1f}"
            score = f"{own.agent}'s score {value}   " if len(results) > 1 else f"score {value}   "
        par = f"   par {self.live.coach.par}" if self.live.coach.par else ""
        return f"{score}step {self.live.game.steps}{par}"

    def _draw_whole(self, pane: Canvas, scene: Scene) -> None:
        sights = boards.sights_of(scene.board, scene.goals, scene.marks)
        picture = boards.compact(sights, pane.height - 2, pane.width - 2, self.theme.half_blocks)
        frame = pane.centered(picture.shape[0] + 2, picture.shape[1] + 2)
        frame.frame(scene.caption or "Whole board", ACCENT).paste(picture)

    def _draw_window(self, pane: Canvas, scene: Scene, cursor: Position | None) -> None:
        game, camera = self.live.game, self.camera
        rows, columns = game.board.shape
        steered = game.positions[self.live.who] if game.positions else (rows // 2, columns // 2)
        camera.follow(cursor or steered, (rows, columns), (pane.height - 2, (pane.width - 2) // 2))
        marks = None if scene.marks is None else camera.window(scene.marks)
        sights = boards.sights_of(camera.window(scene.board), camera.window(scene.goals), marks)
        self._on_show.update(boards.distinct(sights))
        inside = pane.frame(scene.caption, ACCENT if scene.caption else FAINT, camera.edges())
        inside.paste(boards.full_size(sights))
        if not scene.caption:
            for row, column in self._exits:
                camera.point_to(pane, (row, column), "exit")
        if cursor:
            row, column = camera.on_screen(cursor)
            inside.part(row, 2 * column, 1, 2).restyle(CURSOR)


@functools.lru_cache(maxsize=2)
def _preview(game: Game, lens: Lens) -> Scene:
    """The future with nobody acting, marked where life would die or be born."""
    if lens == Lens.NEXT:
        later = game.copy()
        later.step()
        board, goals = later.board, later.goals
    else:
        board = evolve(without_agents(game.board), game.physics, game.steps, AWAY_GENERATIONS)
        goals = game.goals
    was, now = (grid & (cells.ALIVE | cells.AGENT) == cells.ALIVE for grid in (game.board, board))
    marks = (was & ~now) * Mark.DYING + (now & ~was) * Mark.BORN
    return Scene(lens.value, board, goals, marks.astype(np.uint8))
