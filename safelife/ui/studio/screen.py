"""The studio screen: its keys, and what it says."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from safelife.core.errors import FAULTS, SafeLifeError, describe_error
from safelife.core.game import Game
from safelife.core.level import Level
from safelife.core.text import counted
from safelife.edit.document import Document
from safelife.edit.store import Store
from safelife.files.lookup import PRESET_SUFFIXES, is_built_in
from safelife.files.npz import LevelFile, save_levels
from safelife.files.progress import Best, ScratchProgress, data_folder
from safelife.files.recordings import Recording
from safelife.generate.preset_writer import save_preset
from safelife.generate.tuning import Parameter, nudged, typed_value
from safelife.plan.solve import Solution, solve_from
from safelife.render.canvas import Canvas, Span, wrap
from safelife.render.style import BAD, BOLD, FAINT, PLAIN
from safelife.ui.app import App
from safelife.ui.asking import Leaving, confirm_replacing, typed_path
from safelife.ui.dialogs import Prompt
from safelife.ui.help import common_keys
from safelife.ui.keys import Action, Binding, KeyTable, bind
from safelife.ui.play.screen import open_editor, open_replay, play_alone
from safelife.ui.screen import Screen
from safelife.ui.scrolling import clamped, list_binding
from safelife.ui.studio.bench import Bench
from safelife.ui.studio.view import OVERLAYS, StudioView, play_line
from safelife.ui.waiting import wait_for

_OVERLAY_NOTES = {
    "": "The levels as they are.",
    "regions": "Each region in its own colour; the buffer is dark.",
    "layers": "Patterns by layer: 1 green, 2 red, 3 blue, 4 yellow. The rest is gray.",
}


class Studio(Screen):
    def __init__(self, app: App, bench: Bench) -> None:
        super().__init__(app)
        self.bench, self.view = bench, StudioView(bench, app.terminal.theme.half_blocks)
        self._plays = ScratchProgress(recordings=True)
        self._suite: Path | None = None
        self._said: Span | None = None
        self._state: tuple[object, ...] = ()
        self._leaving = Leaving(app, lambda: bench.dirty, self._save)

        def both(action: Callable[[int], None], down: str, up: str) -> dict[str, Action]:
            return {down: partial(action, -1), up: partial(action, 1)}

        self.keys = KeyTable(
            list_binding(self._move, "choose a parameter"),
            Binding("left/right", "nudge its value", both(self._nudge, "left", "right"), "nudge"),
            bind("enter", "type a value, which may be random", self._type, "type"),
            Binding(
                "tab",
                "choose a level (Shift+Tab goes back)",
                both(self._select, "shift+tab", "tab"),
                "level",
            ),
            bind("p", "play it", self._play, "play"),
            bind("s ctrl+s", "save the preset; only what differs is written", self._save, "save"),
            bind("S", "save it as a new file", self._save_as),
            bind("e", "open the level in the editor", self._edit),
            bind("v", "watch the planner on it", self._watch),
            bind("k", "keep it in a suite", self._keep),
            bind("r", "reroll the seeds that are not pinned", bench.reroll, "reroll"),
            bind(
                "space",
                "pin or unpin its seed",
                lambda: bench.pinned.symmetric_difference_update({bench.seed}),
            ),
            bind("o", "overlay regions, then layers", self._overlay),
            bind("z", "undo a change", partial(self._history, True)),
            bind("y", "redo", partial(self._history, False)),
            common_keys(self, "")[0],
            bind(
                "q",
                "leave, asking about unsaved tuning",
                partial(self._leaving.ask, app.pop),
                "quit",
            ),
        )

    @property
    def _parameter(self) -> Parameter:
        return self.bench.parameters[min(self.view.row, len(self.bench.parameters) - 1)]

    def draw(self, canvas: Canvas) -> None:
        bench, plays = self.bench, self._own_plays()
        title = [(bench.tuning.path.name, BOLD), (" * unsaved" * bench.dirty, BAD)]
        own = plays.get(bench.seed)
        canvas.put_ends(
            0,
            title,
            f"{play_line(bench.selected, own) + '   ' if own else ''}seed {bench.seed}",
            FAINT,
        )
        self.view.draw(canvas.part(1, 0, canvas.height - 4), plays)
        problem = bench.file_problem or bench.gallery.problem
        made = bench.level(bench.seed)
        relaxed = made.level.shortfalls.partition("\n")[0] if made else ""
        text, style = self._said or (
            (problem, BAD) if problem else (self._parameter.field.help, PLAIN)
        )
        lines = [(line, style) for line in wrap(text, canvas.width)] + [
            (relaxed and f"Relaxed: {relaxed}", FAINT)
        ]
        for row, line in enumerate(lines[:2], start=canvas.height - 3):
            canvas.put(row, 0, [line])
        canvas.put(canvas.height - 1, 0, self.keys.hints(canvas.width))

    def handle(self, key: str) -> None:
        self._said = None
        try:
            super().handle(key)
        except FAULTS as error:
            self._said = (describe_error(error), BAD)

    def interrupted(self) -> bool:
        if self.bench.dirty:
            self._leaving.ask(self.app.pop)
        return self.bench.dirty

    def tick(self) -> bool:
        reloaded = self.bench.watch_file()
        self._said = None if reloaded else self._said
        before, self._state = self._state, self.bench.gallery.state
        return reloaded or before != self._state

    def is_busy(self) -> bool:
        gallery = self.bench.gallery
        return not gallery.problem and self._state[1:2] != (len(gallery.seeds),)

    def closed(self) -> None:
        """After a signal or a crash, unsaved tuning goes to the data folder."""
        bench = self.bench
        bench.gallery.stale = True
        if not self._leaving.must_keep:
            return
        path = data_folder() / "autosave" / f"{bench.preset.name}-{uuid.uuid4().hex[:8]}.yaml"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_preset(bench.tuning.changed(bench.changes), path)
            self.app.farewell = f"Your unsaved tuning is kept as {path}"
        except FAULTS as error:
            changes = (f"{p.name}={p.text}" for p in bench.parameters if p.route in bench.changes)
            reason = describe_error(error)
            self.app.farewell = f"Your tuning was not kept ({reason}): {'; '.join(changes)}"

    def _own_plays(self) -> dict[int, Best]:
        best, levels = self._plays.contents.best, dict(self.bench.gallery.levels)
        prints = {seed: made.level.fingerprint() for seed, made in levels.items()} if best else {}
        return {
            seed: best[fingerprint] for seed, fingerprint in prints.items() if fingerprint in best
        }

    def _level(self) -> Level:
        if not (made := self.bench.level(self.bench.seed)):
            raise SafeLifeError("this level has not been made yet")
        return made.level

    def _move(self, step: int) -> None:
        self.view.row = clamped(self.view.row + step, len(self.bench.parameters))

    def _select(self, step: int) -> None:
        self.bench.selected = (self.bench.selected + step) % len(self.bench.gallery.seeds)

    def _nudge(self, direction: int) -> None:
        self.bench.set(self._parameter.route, nudged(self._parameter, direction, self.bench.preset))

    def _type(self) -> None:
        parameter = self._parameter

        def accept(text: str) -> None:
            self.bench.set(parameter.route, typed_value(text))

        help = f"{parameter.field.help} It is {parameter.field.type.describe()}."
        self.app.push(Prompt(self.app, parameter.key, help, parameter.text, accept))

    def _history(self, back: bool) -> None:
        if not self.bench.step_history(back):
            self._said = (f"Nothing to {'undo' if back else 'redo'}.", PLAIN)

    def _overlay(self) -> None:
        self.view.overlay = (self.view.overlay + 1) % len(OVERLAYS)
        self._said = (_OVERLAY_NOTES[OVERLAYS[self.view.overlay]], PLAIN)

    def _play(self) -> None:
        play_alone(self.app, self._level(), self._plays)

    def _edit(self) -> None:
        level = self._level()
        open_editor(self.app, Document([level]), Store(None, level.name))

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
            file = LevelFile(path) if path.exists() else None
            if is_built_in(path) or (file and file.extra_keys):
                raise SafeLifeError(f"{path} cannot be added to without loss; choose another file")
            levels = list(file or ())
            if level.fingerprint() not in {each.fingerprint() for each in levels}:
                save_levels(levels := [*levels, level], path)
            self._suite = path
            self._said = (f"Kept {counted(len(levels), 'level')} in {path}.", PLAIN)

        if self._suite:
            add_to(self._suite)
            return
        help = "A new suite, or one to add to. From now on, k adds to it at once."
        name = f"{self.bench.preset.name}-kept.npz"
        self.app.push(
            Prompt(self.app, "Keep in", help, name, lambda t: add_to(typed_path(t, (".npz",))))
        )

    def _save(self, then: Action = list) -> None:
        path = self.bench.tuning.path
        # A file that no longer reads may be half written, and is not ours to replace.
        if is_built_in(path) or (self.bench.file_problem and path.exists()):
            self._save_as(then)
        else:
            self._write(path, True, then)

    def _save_as(self, then: Action = list) -> None:
        def accept(text: str) -> None:
            path = typed_path(text, PRESET_SUFFIXES)
            if path.resolve() == self.bench.tuning.path.resolve() and not self.bench.file_problem:
                self._write(path, True, then)
            else:
                confirm_replacing(self.app, path, partial(self._write, path, False, then))

        name = f"{self.bench.preset.name}-tuned.yaml"
        self.app.push(
            Prompt(self.app, "Save as", "A new preset, of only what differs.", name, accept)
        )

    def _write(self, path: Path, in_place: bool, then: Action) -> None:
        bench = self.bench
        save_preset(bench.tuning.changed(bench.changes), path, bench.changes if in_place else None)
        bench.saved_to(path)
        self._said = (f"Saved {path}.", PLAIN)
        then()
