"""A scrolling list with a preview of the chosen level."""

from collections.abc import Callable
from dataclasses import dataclass

from safelife.game.game import Game
from safelife.render import board as boards
from safelife.render.canvas import Canvas, Line, Span, wrap
from safelife.render.sights import sights_of
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, PLAIN, REVERSE
from safelife.support.errors import FAULTS, describe_error
from safelife.ui.app import App
from safelife.ui.events import Mouse
from safelife.ui.keys import Binding, Command, bind
from safelife.ui.screen import Screen
from safelife.ui.scrolling import clamped, first_shown, list_binding

_LIST_WIDTH = 36
_PAGE_SIZE = (46, 136)
_ABOUT_LINES = 4


@dataclass(frozen=True)
class Choice:
    label: str
    open: Command | None = None  # a heading has none
    note: Span = ("", PLAIN)
    preview: Callable[[], Game] | None = None
    about: str = ""
    forget: Command | None = None


class Chooser(Screen):
    """Asks only for the choices in sight, so a list of any length opens at once."""

    def __init__(self, app: App, title: Line, selected: int = 0) -> None:
        super().__init__(app)
        self.title, self.selected = title, selected
        self._list: Canvas | None = None
        self._top, self._revision = 0, app.progress.revision

    def count(self) -> int:
        raise NotImplementedError

    def choice(self, index: int) -> Choice:
        raise NotImplementedError

    def list_keys(self, verb: str = "play") -> list[Binding]:
        return [
            list_binding(self.move, "choose", "choose"),
            bind("enter space right", "open the choice", self._open, verb),
        ]

    def tick(self) -> bool:
        notice = self.app.progress.take_notice() if self.app.screens[-1] is self else ""
        self.problem = notice or self.problem
        seen, self._revision = self._revision, self.app.progress.revision
        if seen != self._revision and self.app.screens[-1] is self:
            self.progress_changed()
        return bool(notice) or seen != self._revision

    def progress_changed(self) -> None:
        """A result or a saved game has come, perhaps from another thread or another game."""

    def move(self, step: int) -> None:
        """Go that far, or to the nearest choice that can be opened."""
        target, way = clamped(self.selected + step, self.count()), -1 if step < 0 else 1
        for direction in (way, -way):
            for index in range(target, self.count() if direction > 0 else -1, direction):
                if self.choice(index).open:
                    self.selected = index
                    return

    def draw(self, canvas: Canvas) -> None:
        page = canvas.centered(_PAGE_SIZE[0], min(_PAGE_SIZE[1], canvas.width - 2))
        below_title = self.draw_title(page)
        problem = wrap(self.problem, page.width)[:3]
        body = page.part(below_title, 0, page.height - below_title - 1 - max(1, len(problem)))
        roomy = page.width >= _LIST_WIDTH + 24
        self._draw_list(body.part(0, 0, width=_LIST_WIDTH) if roomy else body)
        if roomy:
            self._draw_preview(body.part(0, _LIST_WIDTH + 2), self.choice(self.selected))
        page.put_lines(page.height - 1 - len(problem), problem, BAD)
        self.draw_hints(page.part(page.height - 1, 0))

    def draw_title(self, page: Canvas) -> int:
        """Returns the rows that it takes."""
        page.put(0, 0, self.title)
        return 2

    def clicked(self, mouse: Mouse) -> None:
        """A first click chooses, so that the preview shows, and a second opens."""
        if not (at := self._list and self._list.locate(mouse.row, mouse.column)):
            return
        index = self._top + at[0]
        if index == self.selected:
            self._open()
        elif index < self.count() and self.choice(index).open:
            self.selected = index

    def _open(self) -> None:
        if command := self.choice(self.selected).open:
            command()

    def _draw_list(self, canvas: Canvas) -> None:
        self._list = canvas
        self._top = first_shown(self._top, self.selected, self.count(), canvas.height)
        for row, index in enumerate(range(self._top, min(self.count(), self._top + canvas.height))):
            choice = self.choice(index)
            if not choice.open:
                canvas.put_ends(row, choice.label, [choice.note, (" ", PLAIN)], ACCENT)
            elif index == self.selected:
                canvas.put(row, 0, " " * canvas.width, BOLD | REVERSE)
                canvas.put_ends(row, f"► {choice.label}", f"{choice.note[0]} ", BOLD | REVERSE)
            else:
                canvas.put_ends(row, f"  {choice.label}", [choice.note, (" ", PLAIN)])
        if self._top + canvas.height < self.count():
            canvas.put(canvas.height - 1, 0, "▼ more".ljust(canvas.width), FAINT)

    def _draw_preview(self, canvas: Canvas, choice: Choice) -> None:
        about, row = wrap(choice.about, canvas.width), 0
        try:
            if choice.preview:
                game = choice.preview()
                room = canvas.height - 2 - min(len(about), _ABOUT_LINES)
                sights = sights_of(game.board, game.goals)
                picture = boards.to_fit(sights, room, canvas.width - 2, self.app.terminal.theme)
                row = picture.shape[0] + 2
                canvas.part(0, 0, row, picture.shape[1] + 2).frame().paste(picture)
        except FAULTS as error:
            about = wrap(describe_error(error), canvas.width)
        canvas.put_lines(row, about)
