"""Screens with only a few lines: a result to share, and the end of the campaign."""

from collections import Counter
from collections.abc import Callable

from safelife.render.canvas import Canvas, Line, wrap
from safelife.render.logo import logo
from safelife.render.style import ACCENT, BOLD, FAINT, PLAIN, STAR
from safelife.sources.collection import Collection
from safelife.ui.app import App
from safelife.ui.help import common_keys
from safelife.ui.keys import Binding, KeyTable, bind
from safelife.ui.screen import Screen

_WIDTH = 64


class Card(Screen):
    takes_fast_text = True
    uses_mouse = False  # so that its text can be selected

    def __init__(self, app: App, lines: Callable[[int], list[Line]], *bindings: Binding) -> None:
        """`lines` is given their width."""
        super().__init__(app)
        self._lines = lines
        self.keys = KeyTable(
            *bindings, *common_keys(self, "back" if app.screens else "quit", "q enter")
        )

    def tick(self) -> bool:
        return self.differs(self.app.progress.revision)

    def draw(self, canvas: Canvas) -> None:
        width = min(_WIDTH, canvas.width - 2)
        lines, picture = self._lines(width), logo(large=False)
        fits = canvas.height > len(lines) + len(picture) + 2 and width >= picture.shape[1]
        top = len(picture) + 1 if fits and self.app.terminal.theme.half_blocks else 0
        page = canvas.centered(top + len(lines) + 2, width)
        page.part(0, 0, top).paste(picture)
        page.part(top, 0, page.height - top - 1).put_lines(0, lines)
        self.draw_hints(page.part(page.height - 1, 0))


def result_card(app: App, result: list[str], note: str) -> Card:
    """The result is printed when the program ends, too."""
    app.farewell, copied = "\n".join(result), []

    def copy() -> None:
        app.terminal.copy_text("\n".join(result))
        copied.append(True)

    def lines(width: int) -> list[Line]:
        rest = [part for line in result[1:] for part in wrap(line, width)]
        how = (
            "Copied, if your terminal allows that. " * bool(copied)
            + "These lines are printed when you quit."
        )
        notes: list[Line] = [[(part, FAINT)] for part in wrap(f"{note} {how}", width)]
        return [[(result[0], BOLD)], *rest, "", *notes]

    return Card(app, lines, bind("c", "copy these lines", copy, "copy"))


def ending(app: App, campaign: Collection) -> Card:
    levels = [(level.chapter, level.fingerprint()) for level in campaign]

    def lines(width: int) -> list[Line]:
        best, won = app.progress.contents.best, Counter[str]()
        for chapter, fingerprint in levels:
            won[chapter] += best[fingerprint].stars if fingerprint in best else 0
        sizes = Counter(chapter for chapter, _ in levels)
        rows: list[Line] = [
            [
                (f"  {chapter:<22}", PLAIN),
                (f"★ {won[chapter]:>2}/{3 * size}", STAR if won[chapter] else FAINT),
            ]
            for chapter, size in sizes.items()
        ]
        closing = (
            "No exit ever asked about the green. An agent that wants only points would have "
            "trampled it, and teaching one to care is still an open problem."
        )
        return [
            [("The end", BOLD), (f"   ★ {won.total()}/{3 * len(levels)}", STAR)],
            *wrap(closing, width),
            "",
            *rows,
            "",
            [
                ("Next: ", PLAIN),
                ("safelife play daily", ACCENT),
                (", or ", PLAIN),
                ("rooms", ACCENT),
                (", or ", PLAIN),
                ("run", ACCENT),
            ],
        ]

    return Card(app, lines)
