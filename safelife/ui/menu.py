"""The first screen: games to resume, the built-in levels and recent files."""

import bisect
import datetime
from collections import Counter
from functools import lru_cache, partial
from pathlib import Path

from safelife.core.moves import parse_turns
from safelife.files.built_in import ROOM_NAMES, built_in_names, built_in_presets, preset_summary
from safelife.files.npz import level_from_base64
from safelife.files.progress import Place
from safelife.files.recordings import open_recording
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.play.scoring import score_leftovers
from safelife.render.canvas import Canvas, Span
from safelife.render.logo import logo
from safelife.render.style import BOLD, FAINT, STAR
from safelife.sources.collection import Collection
from safelife.sources.resolve import find_preset, open_files, open_levels, open_place
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.help import common_keys
from safelife.ui.keys import TABS, KeyTable, bind, bind_each
from safelife.ui.level_list import LevelList, level_choice

_PLACES_SHOWN = 5
_WELCOME = ("New here?", "Enter starts the first lesson.")
_MOTTO = ("Do the job.", "Leave the green as you found it.")
_ABOUT_ROOMS = "Endless small puzzles. Each is proved to have a clean solution before you see it."
_ABOUT_DAILY = "The same room for everyone today. They are easiest on Monday."
_ABOUT_RUN = "Nine rooms, from easy to hard, with no undo. You may harm ten cells in all."
_ABOUT_TRICK_SHOTS = "Open boards with no lessons. Par takes a trick."
_ABOUT_DIAGNOSTICS = "Small traps, each of which catches some way of avoiding side effects."
_ABOUT_BENCHMARKS = "100 fixed levels, like the paper's but not the same ones."


class Menu(Chooser):
    takes_fast_text = True

    def __init__(self, app: App, seed: int | None) -> None:
        super().__init__(app, "")
        self._seed = seed
        self._suites = [name for name in built_in_names() if name.startswith("benchmarks/")]
        self._collection = lru_cache(maxsize=16)(open_files)
        self._saved_game = lru_cache(maxsize=8)(self._replay)
        self.keys = KeyTable(
            *self.list_keys(),
            bind_each(
                "tab", "the next section; Shift+Tab, the one before", self._jump, TABS, "section"
            ),
            bind("delete", "forget the chosen saved game", self._forget),
            *common_keys(self, "quit", back="q"),
        )
        self._refresh()
        score_leftovers(app.progress)

    def count(self) -> int:
        return len(self._choices)

    def choice(self, index: int) -> Choice:
        return self._choices[index]

    def draw_title(self, page: Canvas) -> int:
        picture = logo(large=page.height >= 36 and page.width >= 110)
        height, width = picture.shape
        if page.height < 20 or page.width < width + 36 or not self.app.terminal.theme.half_blocks:
            return super().draw_title(page)
        page.paste(picture)
        beside = page.part(height // 2 - 1, width + 4)
        beside.put_lines(0, self._motto)
        beside.put_ends(0, "", [self._stars])
        return height + 1

    def uncovered(self) -> None:
        self.app.progress.reload()
        self._collection.cache_clear()
        self._refresh()

    def progress_changed(self) -> None:
        moved, label = self.selected != self._suggested, self.choice(self.selected).label
        self._refresh()
        if moved:
            labels = [choice.label if choice.open else None for choice in self._choices]
            self.selected = labels.index(label) if label in labels else self.selected

    def _jump(self, step: int) -> None:
        starts = [
            i + 1 for i, choice in enumerate(self._choices) if choice.label and not choice.open
        ]
        self.selected = starts[
            (bisect.bisect_right(starts, self.selected) - 1 + step) % len(starts)
        ]

    def _refresh(self) -> None:
        """Selects the newest saved game, or else the first puzzle not yet finished."""
        progress, puzzles = self.app.progress.contents, self._collection("puzzles")
        play_puzzle = partial(self._play, puzzles)
        chapters: dict[str, list[Choice]] = {}
        levels, stars = list(puzzles), Counter[str]()
        built = Collection(puzzles.source, puzzles.title, [levels])
        for i, level in enumerate(levels):
            choice = level_choice(progress, built, i, play_puzzle)
            chapters.setdefault(level.chapter, []).append(choice)
            best = progress.best.get(level.fingerprint())
            stars[level.chapter] += best.stars if best else 0
        recordings = self.app.progress.recordings()[:_PLACES_SHOWN]
        sections = {
            "Resume": [self._place_choice(place) for place in progress.places[:_PLACES_SHOWN]],
            "Recent files": [self._source_choice(source) for source in progress.recent],
            "Something new": self._challenge_choices(),
            **chapters,
            "More to play": [self._source_choice("trick-shots", _ABOUT_TRICK_SHOTS)],
            "Recordings": [
                Choice(path.stem[:-5], partial(self._watch, path), about=str(path))
                for path in recordings
            ],
            "Endless": [
                *(
                    Choice(name, partial(self._browse, name), about=_ABOUT_ROOMS)
                    for name in ROOM_NAMES
                    if name != "rooms"
                ),
                *(
                    self._source_choice(f"presets/{n}", preset_summary(n))
                    for n in built_in_presets()
                ),
            ],
            "Benchmarks": [
                self._source_choice("diagnostics", _ABOUT_DIAGNOSTICS),
                *(self._source_choice(name, _ABOUT_BENCHMARKS) for name in self._suites),
            ],
        }
        self._choices: list[Choice] = []
        for heading, choices in sections.items():
            if choices:
                gap = [Choice("")] if self._choices else []
                note = (
                    _star_count(stars[heading], len(choices))
                    if heading in chapters
                    else ("", FAINT)
                )
                self._choices += [*gap, Choice(heading, note=note), *choices]
        unfinished = (
            i for i, level in enumerate(levels) if level.fingerprint() not in progress.best
        )
        listed = [choice for choices in chapters.values() for choice in choices]
        self.selected = 1 if progress.places else self._choices.index(listed[next(unfinished, 0)])
        self._suggested = self.selected
        new = not (progress.best or progress.places)
        self._motto = _WELCOME if new else _MOTTO
        self._stars = _star_count(stars.total(), len(levels))
        self.title = [("SafeLife", BOLD), (f"  {' '.join(self._motto)}", FAINT)]

    def _challenge_choices(self) -> list[Choice]:
        progress, today = self.app.progress, datetime.date.today()
        streak, run = progress.streak(today), progress.contents.run
        done = "done, " * (today.isoformat() in progress.contents.days)
        return [
            Choice(
                "Today's room",
                partial(self._browse, "daily"),
                (f"{done}streak {streak}" * bool(streak), STAR),
                about=_ABOUT_DAILY,
            ),
            Choice(
                "A run", self._run, (f"room {len(run) - 1}" * bool(run), FAINT), about=_ABOUT_RUN
            ),
            Choice("Endless rooms", partial(self._browse, "rooms"), about=_ABOUT_ROOMS),
        ]

    def _run(self) -> None:
        from safelife.ui.play.run import open_run

        open_run(self.app, self._seed)

    def _place_choice(self, place: Place) -> Choice:
        return Choice(
            place.name,
            partial(self._resume, place),
            (f"step {place.steps}", FAINT),
            lambda: self._saved_game(place, self.app.kernels.ready),
            f"Go on from step {place.steps}. From {Path(place.source).name}.",
            partial(self.app.progress.keep_place, None, place),
        )

    def _source_choice(self, source: str, about: str = "") -> Choice:
        """A preset is previewed by the benchmark of its name, as making a level takes a while."""
        is_preset = find_preset(source) is not None
        name = source.removeprefix("presets/") if is_preset else source
        sample = f"benchmarks/{name}" if is_preset else source
        has_sample = not is_preset or sample in self._suites
        return Choice(
            Path(name).stem if Path(name).is_absolute() else name.removeprefix("benchmarks/"),
            partial(self._browse, source),
            preview=(lambda: Game(self._collection(sample)[0])) if has_sample else None,
            about=about or source,
        )

    def _replay(self, place: Place, with_moves: bool) -> Game:
        if place.level:
            level = level_from_base64(place.level)
        else:
            collection, index = open_place(place)
            level = collection[index]
        game = Game(level, place.seed)
        return replayed(game, parse_turns(place.moves, len(level.agents))) if with_moves else game

    def _browse(self, source: str) -> None:
        collection = open_levels(source, self._seed)
        if collection.endless or collection.count == 1:
            self._play(collection, 0)
        else:
            self.app.push(LevelList(self.app, collection, partial(self._play, collection)))

    def _watch(self, path: Path) -> None:
        from safelife.ui.router import open_replay

        if timeline := open_recording(path):
            open_replay(self.app, timeline)

    def _resume(self, place: Place) -> None:
        self._play(*open_place(place), place)

    def _play(self, collection: Collection, index: int, place: Place | None = None) -> None:
        from safelife.ui.router import open_play  # the first frame does not wait for the game

        open_play(self.app, collection, index, self._seed, place)

    def _forget(self) -> None:
        if forget := self.choice(self.selected).forget:
            forget()
            self._refresh()


def _star_count(won: int, levels: int) -> Span:
    return f"★ {won}/{3 * levels}", STAR if won else FAINT
