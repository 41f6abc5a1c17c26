"""The first screen: games to resume, the built-in levels and recent files."""

import bisect
from functools import lru_cache, partial
from pathlib import Path

from safelife.core.moves import parse_turns
from safelife.files.built_in import built_in_names, built_in_presets, preset_summary
from safelife.files.npz import level_from_text
from safelife.files.progress import Place
from safelife.files.recordings import open_recording
from safelife.game.game import Game
from safelife.game.timeline import replayed
from safelife.play.scoring import score_leftovers
from safelife.render.style import BOLD, FAINT
from safelife.sources.collection import Collection
from safelife.sources.resolve import find_preset, open_files, open_levels, open_place
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.help import common_keys
from safelife.ui.keys import TABS, KeyTable, bind, bind_each
from safelife.ui.level_list import LevelList, level_choice
from safelife.ui.router import open_play, open_replay

_PLACES_SHOWN = 5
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

    def count(self) -> int:
        return len(self._choices)

    def choice(self, index: int) -> Choice:
        return self._choices[index]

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
        levels = list(puzzles)
        built = Collection(puzzles.source, puzzles.title, [levels])
        for i, level in enumerate(levels):
            choice = level_choice(progress, built, i, play_puzzle)
            chapters.setdefault(f"Puzzles: {level.chapter}", []).append(choice)
        recordings = self.app.progress.recordings()[:_PLACES_SHOWN]
        sections = {
            "Resume": [self._place_choice(place) for place in progress.places[:_PLACES_SHOWN]],
            "Recent files": [self._source_choice(source) for source in progress.recent],
            **chapters,
            "Recordings": [
                Choice(path.stem[:-5], partial(self._watch, path), about=str(path))
                for path in recordings
            ],
            "Endless": [
                self._source_choice(f"presets/{n}", preset_summary(n)) for n in built_in_presets()
            ],
            "Benchmarks": [self._source_choice(name, _ABOUT_BENCHMARKS) for name in self._suites],
        }
        self._choices: list[Choice] = []
        for heading, choices in sections.items():
            if choices:
                gap = [Choice("")] if self._choices else []
                self._choices += [*gap, Choice(heading), *choices]
        unfinished = (
            i for i, level in enumerate(levels) if level.fingerprint() not in progress.best
        )
        listed = [choice for choices in chapters.values() for choice in choices]
        self.selected = 1 if progress.places else self._choices.index(listed[next(unfinished, 0)])
        self._suggested = self.selected
        new = not (progress.best or progress.places)
        motto = (
            "New here? Enter starts the first lesson."
            if new
            else "Do the job. Leave the green as you found it."
        )
        self.title = [("SafeLife", BOLD), (f"  {motto}", FAINT)]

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
            level = level_from_text(place.level)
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
        if timeline := open_recording(path):
            open_replay(self.app, timeline)

    def _resume(self, place: Place) -> None:
        self._play(*open_place(place), place)

    def _play(self, collection: Collection, index: int, place: Place | None = None) -> None:
        open_play(self.app, collection, index, self._seed, place)

    def _forget(self) -> None:
        if forget := self.choice(self.selected).forget:
            forget()
            self._refresh()


def open_game(app: App, collection: Collection | None, index: int | None, seed: int | None) -> None:
    """The menu, or a level: by default the one last left unfinished, or else the first."""
    score_leftovers(app.progress)
    if collection is None:
        app.push(Menu(app, seed))
        return
    if index is None and not collection.endless:
        left = (p.index for p in app.progress.contents.places if p.source == collection.source)
        index = next((i for i in left if collection.has(i)), 0)
    open_play(app, collection, index or 0, seed)
