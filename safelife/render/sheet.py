"""A level as `safelife show` prints it."""

import numpy as np

from safelife.core.level import Level
from safelife.game.game import Game
from safelife.render import board as boards
from safelife.render.ansi import Encoder
from safelife.render.canvas import Canvas, wrap
from safelife.render.legend import legend
from safelife.render.sights import Sights, distinct, sights_of
from safelife.render.style import BOLD, FAINT, PLAIN
from safelife.render.theme import Theme
from safelife.support.text import counted, text_width

_TEXT_WIDTH = 78
_LEGEND_COLUMN = 26


def board_text(sights: Sights, caption: str) -> str:
    """A framed board above a caption, in ANSI colours."""
    rows, columns = sights.shape
    canvas = Canvas.blank(rows + 3, max(2 * columns + 2, text_width(caption)))
    canvas.part(0, 0, rows + 2, 2 * columns + 2).frame("").paste(boards.zoomed(sights, Theme()))
    canvas.put(rows + 2, 0, caption)
    return Encoder(Theme()).lines(canvas) + "\n"


def level_sheet(level: Level, theme: Theme, with_goals: bool = False) -> Canvas:
    """The name, the figures, the board, its legend and a blank line."""
    game = Game(level)
    rows, columns = game.board.shape
    sights = sights_of(game.board, game.goals)
    grids = {"": sights}
    if with_goals:
        grids["goals"] = sights_of(np.zeros_like(game.board), game.goals)
    facts = [f"{rows}x{columns}"]
    if len(level.agents) != 1:
        facts.append(counted(len(level.agents), "agent"))
    if level.agents:
        available, required = ("/".join(map(str, row)) for row in (game.available, game.required))
        facts.append(f"{available} points available, {required} required")
    if level.preset:
        facts.append(f"from {level.preset} with seed {level.seed}")
    texts = [level.lesson, *(f"Relaxed: {note}" for note in level.shortfalls.splitlines())]
    lesson = [line for text in texts for line in wrap(text, _TEXT_WIDTH)]
    entries = legend(distinct(sights), level, 0)
    across = _TEXT_WIDTH // _LEGEND_COLUMN
    height = 3 + len(lesson) + len(grids) * (rows + 2) + -(-len(entries) // across)

    canvas = Canvas.blank(height, max(2 * columns + 2, _TEXT_WIDTH, len(", ".join(facts))))
    canvas.put(0, 0, [(level.name, BOLD), (f"  {level.title}".rstrip(), PLAIN)])
    canvas.put(1, 0, ", ".join(facts), FAINT)
    canvas.put_lines(2, lesson)
    top = 2 + len(lesson)
    for title, grid in grids.items():
        canvas.part(top, 0, rows + 2, 2 * columns + 2).frame(title).paste(
            boards.zoomed(grid, theme)
        )
        top += rows + 2
    for i, entry in enumerate(entries):
        canvas.put(top + i // across, i % across * _LEGEND_COLUMN, entry.line(theme))
    return canvas
