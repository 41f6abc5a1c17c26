"""A cursor that says what any cell is and what will become of it."""

from safelife.core.torus import OFFSETS
from safelife.render.canvas import Canvas, wrap
from safelife.render.looks import Mark
from safelife.render.style import BOLD, FAINT
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import ARROWS, KeyTable, bind_each
from safelife.ui.play.explain import describe_cell
from safelife.ui.play.view import Lens, PlayView
from safelife.ui.screen import Screen


class Inspector(Screen):
    takes_fast_text = True

    def __init__(self, app: App, view: PlayView) -> None:
        super().__init__(app)
        self._view, live = view, view.live
        view.lens = Lens.NOW
        rows, columns = live.game.board.shape
        self._cursor = (live.game.positions or [(rows // 2, columns // 2)])[live.who]
        self.keys = KeyTable(
            bind_each("arrows", "move the cursor", self._move, ARROWS, "look around"),
            *common_keys(self, "back to the game", back="q i esc"),
        )

    def draw(self, canvas: Canvas) -> None:
        view, at = self._view, self._cursor
        layout = view.draw(canvas, at)
        marks = view.scene(Lens.NOW).marks
        mark = Mark.NONE if marks is None else Mark(int(marks[at]))
        next_cell = int(view.scene(Lens.NEXT).board[at])
        name, *paragraphs = describe_cell(view.live.game, view.live.who, at, mark, next_cell)
        where = f"row {at[0]}, column {at[1]}"
        if panel := layout.panel:
            panel.put(0, 0, name, BOLD)
            panel.put(1, 0, where, FAINT)
            lines = [line for text in paragraphs for line in ("", *wrap(text, panel.width))]
            panel.put_lines(2, lines if len(lines) <= panel.height - 2 else filter(None, lines))
            layout.message.put(0, 0, "Inspecting. Time stands still.")
        else:
            layout.message.put(0, 0, f"{name}. {' '.join(paragraphs[1:] or paragraphs)}")
        layout.hints.put(0, 0, self.keys.hints(layout.hints.width))

    def _move(self, direction: int) -> None:
        rows, columns = self._view.live.game.board.shape
        down, right = OFFSETS[direction]
        self._cursor = ((self._cursor[0] + down) % rows, (self._cursor[1] + right) % columns)
