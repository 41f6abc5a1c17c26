"""The first screen: games to resume, the built-in levels and recent files."""

from functools import lru_cache, partial
from pathlib import Path

from safelife.core.game import Game
from safelife.core.moves import turns_from_strings
from safelife.files.lookup import Collection, open_collection
from safelife.files.progress import Place
from safelife.render.style import BOLD, FAINT
from safelife.ui.app import App
from safelife.ui.chooser import Choice, Chooser
from safelife.ui.help import common_keys
from safelife.ui.keys import KeyTable, bind
from safelife.ui.level_list import LevelList, level_choice
from safelife.ui.play.screen import Play
from safelife.ui.play.session import Session, index_of_place

_PLACES_SHOWN = 5


class Menu(Chooser):
    def __init__(self, app: App, seed: int | None) -> None:
        title = [("SafeLife", BOLD), ("  Do the job. Leave the green as you found it.", FAINT)]
        super().__init__(app, title)
        self._seed = seed
        self._collection = lru_cache(maxsize=16)(open_collection)
        self._saved_game = lru_cache(maxsize=8)(self._replay)
        self.keys = KeyTable(
            *self.list_keys(),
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

    def _refresh(self) -> None:
        """Selects the newest saved game, or else the first puzzle not yet finished."""
        progress, puzzles = self.app.progress.contents, self._collection("puzzles")
        play_puzzle = partial(self._play, puzzles)
        sections = {
            "Resume": [self._place_choice(place) for place in progress.places[:_PLACES_SHOWN]],
            "Puzzles": [
                level_choice(progress, puzzles, i, play_puzzle) for i in range(len(puzzles))
            ],
            "Recent files": [self._collection_choice(source) for source in progress.recent],
        }
        self._choices: list[Choice] = []
        for heading, choices in sections.items():
            if choices:
                self._choices += [Choice("")] * bool(self._choices) + [Choice(heading), *choices]
        unfinished = (
            i for i, level in enumerate(puzzles) if level.fingerprint() not in progress.best
        )
        self.selected = 1 + (0 if progress.places else next(unfinished, 0))

    def _place_choice(self, place: Place) -> Choice:
        return Choice(
            place.name,
            partial(self._resume, place),
            (f"step {place.steps}", FAINT),
            lambda: self._saved_game(place, self.app.engine.ready),
            f"Go on from step {place.steps}. From {Path(place.source).name}.",
            partial(self.app.progress.keep_place, None, place),
        )

    def _collection_choice(self, source: str) -> Choice:
        return Choice(
            Path(source).name.removesuffix(".npz"),
            partial(self._browse, source),
            preview=lambda: Game(self._collection(source)[0]),
            about=source,
        )

    def _replay(self, place: Place, with_moves: bool) -> Game:
        collection = self._collection(place.source)
        game = Game(collection[index_of_place(collection, place)], place.seed)
        if with_moves:
            for turn in turns_from_strings(place.moves.split(","), len(game.level.agents)):
                game.step(turn)
        return game

    def _browse(self, source: str) -> None:
        collection = self._collection(source)
        if len(collection) == 1:
            self._play(collection, 0)
        else:
            self.app.push(LevelList(self.app, collection, partial(self._play, collection)))

    def _resume(self, place: Place) -> None:
        collection = self._collection(place.source)
        self._play(collection, index_of_place(collection, place), place)

    def _play(self, collection: Collection, index: int, place: Place | None = None) -> None:
        session = Session(self.app.progress, collection, index, self._seed, place)
        self.app.push(Play(self.app, session, self._seed))

    def _forget(self) -> None:
        if forget := self.choice(self.selected).forget:
            forget()
            self._refresh()
