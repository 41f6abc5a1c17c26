"""A level or a game as a picture: text for scripts and tests, and an image in notebooks."""

import io

from safelife.core import cells
from safelife.core.level import Level
from safelife.files.symbols import draw, words_for
from safelife.game.game import Game
from safelife.render.sights import Sights, sights_of


class Picture(str):
    """The rows of the board, and then what any unusual symbols mean."""

    _sights: Sights
    _caption: str

    def __repr__(self) -> str:
        return str(self)

    def _repr_png_(self) -> bytes:
        from safelife.render.image import board_picture

        board_picture(self._sights, self._caption, 420).save(file := io.BytesIO(), "PNG")
        return file.getvalue()


def picture(shown: Level | Game) -> Picture:
    """It leaves out where agents face and whether the exit is open, and shows goals by colour."""
    if not isinstance(shown, Level | Game):
        raise TypeError(f"a picture is of a Level or a Game, not a {type(shown).__name__}")
    game = shown if isinstance(shown, Game) else Game(shown)
    board = game.board.copy()
    board[cells.exit_mask(board)] = cells.KINDS["exit"]
    board[board & cells.AGENT != 0] &= 0xFFFF ^ (cells.FACING_MASK | cells.EXIT)
    colors = game.goals & cells.COLOR_MASK
    drawing = draw(board, (colors | cells.FROZEN) * ((colors != 0) & (colors != cells.WHITE)))
    goals = ["goals:", *drawing.goals] if drawing.goals else []
    legend = [f"{symbol} = {words_for(meaning)}" for symbol, meaning in drawing.legend.items()]
    made = Picture("\n".join([*drawing.board, *goals, *legend]))
    made._sights = sights_of(game.board, game.goals)
    made._caption = game.level.name + (f", step {game.steps}" if game.steps else "")
    return made
