"""Small screens over another one: a question, a line to type, a list to pick from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from blessed.keyboard import Keystroke
from blessed.line_editor import LineEditor

from safelife.render.canvas import Canvas, Glyphs, wrap
from safelife.render.style import ACCENT, BAD, BOLD, CURSOR, FAINT, PLAIN, REVERSE
from safelife.support.text import printable, shortened, text_width
from safelife.ui.app import App
from safelife.ui.events import Mouse, Paste
from safelife.ui.keys import Command, KeyTable, bind
from safelife.ui.screen import Screen
from safelife.ui.scrolling import clamped, first_shown, list_binding

Reply = tuple[str, str, Command]  # its keys, its label and what it does

_WIDTH = 64
_MAX_TYPED = 10_000


class Dialog(Screen):
    def __init__(self, app: App, title: str) -> None:
        super().__init__(app)
        self.title = title
        self._under = next((s for s in reversed(app.screens) if not isinstance(s, Dialog)), None)
        self.uses_mouse = bool(self._under and self._under.uses_mouse)

    def inner_width(self, canvas: Canvas) -> int:
        return min(_WIDTH, canvas.width) - 4

    def open_box(self, canvas: Canvas, height: int) -> Canvas:
        """Draws what is underneath, the frame, any problem and the hints. Returns the rest."""
        if self._under:
            self._under.draw(canvas)
            canvas.part(canvas.height - 1, 0).clear()
        width = self.inner_width(canvas)
        problem = wrap(self.problem, width)[:3]
        box = canvas.centered(height + len(problem) + 4, width + 4)
        inside = box.frame(self.title, ACCENT).part(0, 1, width=width)
        self.draw_hints(inside.part(inside.height - 1, 0))
        inside.put_lines(inside.height - 1 - len(problem), problem, BAD)
        return inside.part(0, 0, inside.height - 2 - len(problem))

    def finish(self, action: Command) -> None:
        """Close and act. If the action objects, open again and say why."""
        self.app.pop()
        if not self.attempt(action):
            self.app.push(self)


class Question(Dialog):
    """Esc and q always back out."""

    def __init__(self, app: App, title: str, text: str, *answers: Reply) -> None:
        super().__init__(app, title)
        self._text = text
        self.keys = KeyTable(
            *(bind(key, label, partial(self.finish, act), label) for key, label, act in answers),
            bind("esc q", "cancel", app.pop, "cancel"),
        )

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(self._text, self.inner_width(canvas))
        inside = self.open_box(canvas, len(lines))
        inside.put_lines(0, lines)


class Prompt(Dialog):
    """The first value starts out selected: typing replaces it, and an arrow key keeps it."""

    takes_fast_text = True

    def __init__(
        self, app: App, title: str, help: str, value: str, accept: Callable[[str], object]
    ) -> None:
        super().__init__(app, title)
        self._help, self._untouched = help, True
        self._editor = LineEditor(limit=max(_MAX_TYPED, len(value)))
        self._editor.insert_text(printable(value))

        def enter() -> None:
            accept(value if self._untouched else self._editor.line.strip())

        self.keys = KeyTable(
            bind("enter", "accept", partial(self.finish, enter), "accept"),
            bind("esc", "cancel", app.pop, "cancel"),
        )

    def handle(self, key: str) -> None:
        if key in self.keys.actions or isinstance(key, Mouse):
            super().handle(key)
            return
        typed = (
            printable(key.text.strip()) if isinstance(key, Paste) else {"space": " "}.get(key, key)
        )
        is_text = isinstance(key, Paste) or len(typed) == 1
        if self._untouched and (is_text or key in ("backspace", "delete")):
            self._editor.clear()
        self._untouched, self.problem = False, ""
        if is_text:
            self._editor.insert_text(typed[:_MAX_TYPED])
        else:
            self._editor.feed_key(Keystroke(name=f"KEY_{key.upper().replace('+', '_')}"))

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(self._help, self.inner_width(canvas))[: max(1, canvas.height - 9)]
        inside = self.open_box(canvas, len(lines) + 1)
        inside.put_lines(0, lines, FAINT)
        field = inside.part(inside.height - 1, 0)
        self._editor.max_width = field.width - 1
        shown = self._editor.display
        field.put(
            0,
            0,
            f"…{shown.text}" if shown.overflow_left else shown.text,
            REVERSE if self._untouched else PLAIN,
        )
        field.part(0, shown.cursor, 1, 1).restyle(CURSOR)


class Item(NamedTuple):
    label: str
    action: Command
    value: str = ""
    picture: Glyphs | None = None


class Picker(Dialog):
    """`items` is asked again after each action. With `stay`, the list stays open."""

    def __init__(
        self, app: App, title: str, items: Callable[[], Sequence[Item]], stay: bool = False
    ) -> None:
        super().__init__(app, title)
        self._items, self._stay = items, stay
        self._selected = self._top = 0
        self._list: Canvas | None = None
        self.keys = KeyTable(
            list_binding(self._move, "choose", "choose"),
            bind("enter space", "pick", self._pick, "change" if stay else "pick"),
            bind("esc q", "close", app.pop, "close"),
        )

    def clicked(self, mouse: Mouse) -> None:
        at = self._list.locate(mouse.row, mouse.column) if self._list else None
        if at and self._top + at[0] < len(self._items()):
            self._selected = self._top + at[0]
            self._pick()

    def draw(self, canvas: Canvas) -> None:
        items = self._items()
        self._move(0)
        tallest = max(len(item.picture) if item.picture is not None else 0 for item in items)
        inside = self.open_box(canvas, min(max(len(items), tallest), canvas.height - 7))
        self._list = listing = inside.part(0, 0, width=inside.width * 3 // 5 if tallest else None)
        self._top = first_shown(self._top, self._selected, len(items), listing.height)
        for row, item in enumerate(items[self._top : self._top + listing.height]):
            chosen = self._top + row == self._selected
            label = f"{'►' if chosen else ' '} {item.label}  "
            value = printable(item.value)
            room = max(1, listing.width - text_width(label))
            value = shortened(value, room)
            listing.put_ends(row, label, [(value, FAINT)])
            if chosen:
                listing.part(row, 0, 1).restyle(BOLD | REVERSE)
        if (picture := items[self._selected].picture) is not None:
            inside.part(0, listing.width + 2).centered(*picture.shape).paste(picture)

    def _move(self, step: int) -> None:
        self._selected = clamped(self._selected + step, len(self._items()))

    def _pick(self) -> None:
        self._move(0)
        action = self._items()[self._selected].action
        action() if self._stay else self.finish(action)
