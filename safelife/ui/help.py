"""The help screen, made from another screen's key table."""

from functools import partial

from safelife.render.canvas import Canvas, Line, wrap
from safelife.render.style import ACCENT, BOLD, FAINT, PLAIN
from safelife.ui.keys import Binding, Command, KeyTable, bind
from safelife.ui.screen import Screen
from safelife.ui.scrolling import list_binding

_WIDTH = 78


def common_keys(
    screen: Screen, leaving: str, back: str = "q esc", leave: Command | None = None
) -> list[Binding]:
    """The keys that end every table."""
    app = screen.app
    return [
        bind("?", "show this help", lambda: app.push(Help(screen)), "help"),
        bind(back, leaving, leave or app.pop, leaving.partition(" ")[0].rstrip(",;")),
    ]


class Help(Screen):
    takes_fast_text = True

    def __init__(self, about: Screen) -> None:
        super().__init__(about.app)
        self._about, self._top = about, 0
        self.keys = KeyTable(
            list_binding(self._scroll, "scroll", "scroll"),
            bind("space", "a page on", partial(self._scroll, 10)),
            bind("q esc ? enter", "back", self.app.pop, "back"),
        )

    def draw(self, canvas: Canvas) -> None:
        width = min(_WIDTH, canvas.width - 2)
        lines = self._lines(width)
        page = canvas.centered(len(lines) + 2, width)
        room = page.height - 2
        self._top = max(0, min(self._top, len(lines) - room))
        page.put_lines(0, lines[self._top : self._top + room])
        more = "▼ more below" if self._top + room < len(lines) else ""
        page.put_ends(page.height - 1, "", more, FAINT)
        self.draw_hints(page.part(page.height - 1, 0))

    def _scroll(self, step: int) -> None:
        self._top = max(0, self._top + step)

    def _lines(self, width: int) -> list[Line]:
        bindings = self._about.keys.bindings
        indent = max(len(binding.label) for binding in bindings) + 2
        lines: list[Line] = [[("Keys", BOLD)]]
        for binding in bindings:
            for i, text in enumerate(wrap(binding.help, width - indent)):
                lines.append([(("" if i else binding.label).ljust(indent), ACCENT), (text, PLAIN)])
        return lines + self._about.help_notes(width)
