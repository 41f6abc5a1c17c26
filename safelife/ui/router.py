"""Opening the game, the replay and the editor, each of which can lead to the others.

Screens that a first frame does not need are imported when they are opened.
"""

from functools import partial
from typing import TYPE_CHECKING

from safelife.core.level import Level
from safelife.files.progress import Place, Progress, ScratchProgress
from safelife.game.timeline import FrameTimeline, Timeline
from safelife.play.scoring import score_leftovers
from safelife.play.session import Session
from safelife.sources.collection import Collection
from safelife.ui.app import App
from safelife.ui.keys import Command
from safelife.ui.play.controls import PlayControls
from safelife.ui.play.screen import Play
from safelife.ui.waiting import when_ready

if TYPE_CHECKING:
    from safelife.edit.work import LevelWork


def open_play(
    app: App, collection: Collection, index: int, seed: int | None, place: Place | None = None
) -> None:
    def start() -> None:
        _push_play(app, Session(app.progress, collection, index, seed, place), seed)

    when_ready(app, collection, index, start)


def play_alone(app: App, level: Level, progress: Progress, seed: int | None = None) -> Play:
    """A level that belongs to no collection."""
    return _push_play(app, Session(progress, Collection.of_one(level), 0, seed), None)


def open_replay(app: App, timeline: Timeline) -> None:
    """Taking over starts a game of its own, which leaves only a recording."""
    from safelife.ui.replay import Replay

    def take_over() -> None:
        game = timeline.game
        level, turns = game.level, timeline.played
        if isinstance(timeline, FrameTimeline):  # it has no moves, so this frame is the start
            level, turns = Level(game.board, game.goals, level.name), []
        play_alone(app, level, ScratchProgress(recordings=True), game.seed).controls.take_over(
            turns
        )

    app.push(Replay(app, timeline, take_over))


def open_editor(app: App, work: LevelWork, on_saved: Command | None = None) -> None:
    from safelife.ui.edit.controls import EditorControls
    from safelife.ui.edit.screen import Editor

    def test_play(level: Level, keep: Command) -> Timeline:
        session = Session(ScratchProgress(), Collection.of_one(level), 0, None)
        app.push(Play(PlayControls(app, session, None, None, keep)))
        return session.timeline

    Editor(EditorControls(app, work, test_play, partial(open_replay, app), on_saved)).open()


def _push_play(app: App, session: Session, seed: int | None) -> Play:
    def edit(collection: Collection, index: int, on_saved: Command) -> None:
        from safelife.edit.work import open_for_editing

        open_editor(app, open_for_editing(collection, index), on_saved)

    app.push(play := Play(PlayControls(app, session, seed, edit, None)))
    return play


def open_game(app: App, collection: Collection, index: int | None, seed: int | None) -> None:
    """By default the level last left unfinished, or else the first."""
    score_leftovers(app.progress)
    if index is None and not collection.endless:
        places = (p for p in app.progress.contents.places if p.source == collection.source)
        left = (
            p.index
            for p in places
            if collection.has(p.index)
            and not collection.generated
            and collection[p.index].fingerprint() == p.fingerprint
        )
        index = next(left, 0)
    open_play(app, collection, index or 0, seed)
