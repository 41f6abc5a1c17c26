"""The studio screen: its keys, and what it says."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from safelife.core.level import Level
from safelife.edit.work import LevelWork
from safelife.files.progress import Best, ScratchProgress
from safelife.files.recordings import Recording
from safelife.files.user_file import UserFile
from safelife.game.game import Game
from safelife.plan.solve import Solution, solve_from
from safelife.presets.tuning import KeyPath, Parameter, nudged, typed_value
from safelife.render.canvas import Canvas, Span, wrap
from safelife.render.style import BAD, BOLD, FAINT, PLAIN
from safelife.studio.state import StudioState
from safelife.support.errors import SafeLifeError
from safelife.support.text import counted, unused_name
from safelife.ui.app import App
from safelife.ui.dialogs import Prompt
from safelife.ui.help import common_keys
from safelife.ui.keys import TABS, KeyTable, bind, bind_each
from safelife.ui.router import open_editor, open_replay, play_alone
from safelife.ui.saving import Saving, typed_path
from safelife.ui.screen import Screen
from safelife.ui.scrolling import clamped, list_binding
from safelife.ui.studio.structure import open_structure
from safelife.ui.studio.view import OVERLAYS, StudioView, play_line
from safelife.ui.waiting import wait_for

_OVERLAY_NOTES = {
    "": "The levels as they are.",
    "regions": "Each region in its own colour; the buffer is dark.",
    "layers": "Patterns by layer: 1 green, 2 red, 3 blue, 4 yellow. The rest is gray.",
}


class Studio(Screen):
    uses_mouse = False  # so that a seed can be selected and copied

    def __init__(self, app: App, state: StudioState) -> None:
        super().__init__(app)
        self.state, self.view = state, StudioView(state, app.terminal.theme)
        self._plays = ScratchProgress(recordings=True)
        self._suite: Path | None = None
        self._said: Span | None = None
        self._work, self._saving = state.work, Saving(app, state.work, self._say)
        self.keys = KeyTable(
            list_binding(self._move, "choose a parameter"),
            bind_each(
                "left/right", "nudge its value", self._nudge, {"left": -1, "right": 1}, "nudge"
            ),
            bind("enter", "type a value, which may be random", self._type, "type"),
            bind_each("tab", "choose a level (Shift+Tab goes back)", self._select, TABS, "level"),
            bind("l", "layers and regions: add, remove or reorder", self._restructure, "layers"),
            bind("p", "play it", self._play, "play"),
            bind(
                "s ctrl+s",
                "save the preset; only what differs is written",
                self._saving.save,
                "save",
            ),
            bind("S", "save it as a new file", self._saving.save_as),
            bind("e", "open the level in the editor", self._edit),
            bind("v", "watch the planner on it", self._watch),
            bind("k", "keep it in a suite", self._keep),
            bind("r", "reroll the seeds that are not pinned", state.reroll, "reroll"),
            bind("space", "pin or unpin its seed", state.toggle_pin),
            bind("o", "overlay regions, then layers", self._overlay),
            bind("z", "undo a change", partial(self._history, True)),
            bind("y", "redo", partial(self._history, False)),
            *common_keys(self, "quit, asking about unsaved tuning", "q", self._leave),
        )

    def open(self) -> None:
        self.app.push(self)
        self._saving.offer_recovery()

    @property
    def _parameter(self) -> Parameter:
        return self._work.parameters[min(self.view.row, len(self._work.parameters) - 1)]

    def draw(self, canvas: Canvas) -> None:
        state, plays = self.state, self._own_plays()
        title = [
            (self._work.tuning.path.name, BOLD),
            (" * unsaved" if self._work.dirty else "", BAD),
        ]
        own = plays.get(state.seed)
        canvas.put_ends(
            0,
            title,
            f"{play_line(state.selected, own) + '   ' if own else ''}seed {state.seed}",
            FAINT,
        )
        self.view.draw(canvas.part(1, 0, canvas.height - 4), plays)
        problem = (
            self.problem
            or self._work.problem
            or state.gallery.problem
            or self._saving.autosave.problem
        )
        made = state.level(state.seed)
        relaxed = made.level.shortfalls.partition("\n")[0] if made else ""
        text, style = self._said or (
            (problem, BAD) if problem else (self._parameter.field.help, PLAIN)
        )
        lines = [[(line, style)] for line in wrap(text, canvas.width)]
        lines.append([(relaxed and f"Relaxed: {relaxed}", FAINT)])
        canvas.put_lines(canvas.height - 3, lines[:2])
        self.draw_hints(canvas.part(canvas.height - 1, 0))

    def handle(self, key: str) -> None:
        self._said = None
        super().handle(key)

    def interrupted(self) -> bool:
        if self._work.dirty:
            self._leave()
        return self._work.dirty

    def _leave(self) -> None:
        self._saving.leave(self.app.pop)

    def tick(self) -> bool:
        reloaded, autosave = self.state.keep_up(), self._saving.autosave
        self._said = None if reloaded else self._said
        autosave.keep_up()
        gallery = self.state.gallery
        made = (gallery, len(gallery.levels), len(gallery.figures), gallery.problem)
        return self.differs(*made, autosave.problem, self._plays.revision) or reloaded

    def is_busy(self) -> bool:
        gallery = self.state.gallery
        return not gallery.problem and self._shown[1:2] != (len(gallery.seeds),)

    def closed(self) -> None:
        self.state.maker.cancel()
        self._saving.close()

    def _say(self, text: str) -> None:
        self._said = (text, PLAIN)

    def _own_plays(self) -> dict[int, Best]:
        best, levels = self._plays.contents.best, dict(self.state.gallery.levels)
        prints = {seed: made.level.fingerprint() for seed, made in levels.items()} if best else {}
        return {seed: best[key] for seed, key in prints.items() if key in best}

    def _level(self) -> Level:
        if not (made := self.state.level(self.state.seed)):
            raise SafeLifeError("this level has not been made yet")
        return made.level

    def _move(self, step: int) -> None:
        self.view.row = clamped(self.view.row + step, len(self._work.parameters))

    def _select(self, step: int) -> None:
        self.state.selected = (self.state.selected + step) % len(self.state.gallery.seeds)

    def _nudge(self, direction: int) -> None:
        self._work.set(self._parameter.route, nudged(self._parameter, direction, self._work.preset))

    def _restructure(self) -> None:
        def show(path: KeyPath) -> None:
            rows = (i for i, p in enumerate(self._work.parameters) if p.route[: len(path)] == path)
            self.view.row = next(rows, 0)

        paths = [p.route for p in (self._parameter, *self._work.parameters)]
        at = next((path for path in paths if path[0] == "named_regions"), paths[0])
        open_structure(self.app, self._work, at, show)

    def _type(self) -> None:
        parameter = self._parameter

        def accept(text: str) -> None:
            self._work.set(parameter.route, typed_value(text))

        help = f"{parameter.field.help} It is {parameter.field.type.describe()}."
        self.app.push(Prompt(self.app, parameter.key, help, parameter.text, accept))

    def _history(self, back: bool) -> None:
        if not self._work.step_history(back):
            self._said = (f"Nothing to {'undo' if back else 'redo'}.", PLAIN)

    def _overlay(self) -> None:
        self.view.overlay = (self.view.overlay + 1) % len(OVERLAYS)
        self._said = (_OVERLAY_NOTES[OVERLAYS[self.view.overlay]], PLAIN)

    def _play(self) -> None:
        play_alone(self.app, self._level(), self._plays)

    def _edit(self) -> None:
        open_editor(self.app, LevelWork([self._level()], None, self._work.preset.source))

    def _watch(self) -> None:
        level = self._level()

        def show(found: Solution) -> None:
            if found.problem:
                self._said = (f"No solution: {found.problem}.", BAD)
            else:
                open_replay(self.app, Recording(level, 0, found.turns).timeline())

        wait_for(self.app, "Solving", lambda wanted: solve_from(Game(level), wanted=wanted), show)

    def _keep(self) -> None:
        level = self._level()

        def add_to(path: Path) -> None:
            suite = LevelWork.of_file(path) if path.exists() else LevelWork([], UserFile(path), "")
            levels = suite.document.levels
            is_new = level.fingerprint() not in {each.fingerprint() for each in levels}
            if is_new:
                name = unused_name(level.name, {each.name for each in levels})
                suite.document.splice(len(levels), 0, [replace(level, name=name)])
                suite.save(suite.file or UserFile(path))
            self._suite = path
            kept = f"Kept {counted(len(levels), 'level')} in {path}."
            self._said = (kept if is_new else f"That level is in {path} already.", PLAIN)

        if self._suite:
            add_to(self._suite)
            return
        help = "A new suite, or one to add to. From now on, k adds to it at once."
        name = f"{self._work.preset.name}-kept.npz"
        self.app.push(
            Prompt(
                self.app, "Keep in", help, name, lambda t: add_to(typed_path(t, LevelWork.suffixes))
            )
        )
