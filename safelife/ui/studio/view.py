"""Drawing the studio: parameters on the left, levels and figures on the right."""

import functools

import numpy as np

from safelife.core import cells
from safelife.files.progress import Best
from safelife.game.game import Game
from safelife.generate.level import Generated
from safelife.playtest.report import LEVEL_FIGURES
from safelife.render import board as boards
from safelife.render.canvas import Canvas, Glyphs
from safelife.render.sights import sights_of
from safelife.render.style import ACCENT, BAD, BOLD, FAINT, PLAIN, REVERSE
from safelife.render.theme import Theme
from safelife.render.widgets import histogram, percent
from safelife.studio.state import StudioState
from safelife.support.text import shortened, text_width
from safelife.ui.scrolling import first_shown

OVERLAYS = ("", "regions", "layers")
_LIST_WIDTH = 31
_FIGURE_ROWS = len(LEVEL_FIGURES) + 1
_BINS, _FULL_WIDTH = 6, 54
_LAYER_COLORS = (cells.GREEN, cells.RED, cells.BLUE, cells.YELLOW, cells.MAGENTA, cells.CYAN)


class StudioView:
    def __init__(self, state: StudioState, theme: Theme) -> None:
        self.state, self._theme = state, theme
        self.row, self.overlay = 0, 0
        self._top = 0
        self._picture = functools.lru_cache(maxsize=64)(self._draw_picture)

    def draw(self, body: Canvas, plays: dict[int, Best]) -> None:
        self.row = min(self.row, len(self.state.work.parameters) - 1)
        narrow = body.width < 2 * _LIST_WIDTH
        self._draw_parameters(body.part(0, 0, width=body.width * 3 // 5 if narrow else _LIST_WIDTH))
        right = body.part(0, body.width * 3 // 5 + 1 if narrow else _LIST_WIDTH + 2)
        figures = 0 if narrow or right.height < _FIGURE_ROWS + 5 else _FIGURE_ROWS
        used = self._draw_gallery(right.part(0, 0, right.height - figures))
        if figures:
            self._draw_figures(right.part(used, 0), plays)

    def _draw_parameters(self, canvas: Canvas) -> None:
        rows: list[str | int] = []
        for i, parameter in enumerate(self.state.work.parameters):
            if not i or parameter.group != self.state.work.parameters[i - 1].group:
                rows.append(parameter.group)
            rows.append(i)
        self._top = first_shown(self._top, rows.index(self.row), len(rows), canvas.height)
        shown = rows[self._top : self._top + canvas.height]
        if isinstance(shown[0], int) and shown[0] != self.row:  # its heading has scrolled away
            shown[0] = self.state.work.parameters[shown[0]].group
        for y, row in enumerate(shown):
            if isinstance(row, str):
                canvas.put(y, 0, row, ACCENT)
                continue
            parameter = self.state.work.parameters[row]
            changed = self.state.work.is_tuned(parameter.route)
            label = f"{'►' if row == self.row else '*' if changed else ' '} {parameter.key}"
            value = shortened(parameter.text, canvas.width - text_width(label) - 1)
            canvas.put_ends(
                y, label, value, BAD if changed else FAINT if parameter.inherited else PLAIN
            )
            if row == self.row:
                canvas.part(y, 0, 1).restyle(BOLD | REVERSE)

    def _draw_gallery(self, canvas: Canvas) -> int:
        """As many levels as fit, a page at a time. Returns the rows used."""
        state, seeds = self.state, self.state.gallery.seeds
        size = (
            (13, 26)
            if canvas.height >= 15 and canvas.width >= 56
            else (min(7, canvas.height - 2), 13)
        )
        across, down = max(1, canvas.width // (size[1] + 2)), max(1, canvas.height // (size[0] + 2))
        first = state.selected // (across * down) * across * down
        page = seeds[first : first + across * down]
        for i, seed in enumerate(page):
            box = canvas.part(
                i // across * (size[0] + 2), i % across * (size[1] + 2), size[0] + 2, size[1] + 2
            )
            figures, chosen = state.gallery.figures.get(seed), seed == state.seed
            title = (
                f"{'►' if chosen else ''}{first + i + 1}{' pin' if seed in state.pinned else ''}"
            )
            title += f": {figures.difficulty:.1f}" if figures else ""
            inside = box.frame(title, ACCENT if chosen else FAINT)
            if made := state.level(seed):
                picture = self._picture(made, size, self.overlay)
                inside.centered(*picture.shape).paste(picture)
        return -(-len(page) // across) * (size[0] + 2)

    def _draw_picture(self, made: Generated, size: tuple[int, int], overlay: int) -> Glyphs:
        board, goals = Game(made.level).board, made.level.goals
        if OVERLAYS[overlay] == "regions":
            tints = np.where(made.regions, (made.regions - 1) % 6 + 1, 0).astype(np.uint16)
            board = np.where(tints, tints << cells.COLOR_SHIFT | cells.LIFE, 0).astype(np.uint16)
            goals = goals * 0
        elif OVERLAYS[overlay] == "layers":
            board, goals = np.where(board, cells.FROZEN, 0).astype(np.uint16), goals * 0
            for report in made.reports:
                board.put(
                    report.cells,
                    cells.LIFE | _LAYER_COLORS[(report.layer - 1) % len(_LAYER_COLORS)],
                )
        return boards.to_fit(sights_of(board, goals), *size, self._theme)

    def _draw_figures(self, canvas: Canvas, plays: dict[int, Best]) -> None:
        gallery = self.state.gallery
        done, mine = list(gallery.figures.values()), gallery.figures.get(self.state.seed)
        heading = f"{len(done)} of {len(gallery.seeds)} levels"
        previous = self.state.previous
        # Where both do not fit, the previous figures take the place of the spread.
        spread = not previous or canvas.width >= _FULL_WIDTH
        columns = f"{'was':>5}  " * bool(previous) + f"{'mean':>5} {'95% range':<10} "
        columns += f"{'spread':<{_BINS}}" * spread + f"{'this':>7}"[not spread :]
        canvas.put(0, 0, f"{heading:<17}{columns}", FAINT)
        for row, (name, figure) in enumerate(LEVEL_FIGURES.items(), start=1):
            mean, interval = gallery.tally.shown(name)
            values = [getattr(level, name) for level in done if getattr(level, name) is not None]
            own = figure.text(getattr(mine, name, None))
            line = [(f"{figure.label:<17}", PLAIN)]
            if previous:
                change = name != "generation_ms" and gallery.tally.change_from(previous, name)
                line.append((f"{previous.shown(name)[0]:>5} ", FAINT))
                line.append((" ▲▼"[change], ACCENT))
            line += [(f"{mean:>5} ", BOLD), (f"{interval:<10} ", FAINT)]
            if spread:
                line.append(
                    (f"{'' if figure.yes_or_no else histogram(values, _BINS):<{_BINS}} ", ACCENT)
                )
            line.append((f"{own:>6}", PLAIN))
            canvas.put(row, 0, line)
        for row, (seed, best) in enumerate(plays.items(), start=_FIGURE_ROWS + 1):
            canvas.put(row, 0, play_line(gallery.seeds.index(seed), best), FAINT)


def play_line(index: int, best: Best) -> str:
    harm = percent(best.side_effect)
    helped = ", helped" if best.helped else ""
    return f"You on {index + 1}{helped}: {best.steps} steps, harm {harm}, score {best.score:.0f}"
