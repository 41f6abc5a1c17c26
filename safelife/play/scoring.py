"""A finished game's result, worked out behind the screen and kept in the player's progress."""

import contextlib
import statistics
from functools import partial

from safelife.files.progress import Best, Progress
from safelife.files.recordings import Recording, read_recording
from safelife.game.game import Game
from safelife.game.timeline import par_of, replayed
from safelife.measure.figures import Result
from safelife.support.background import in_background
from safelife.support.errors import FAULTS


def stars(result: Result, par: int | None, helped: bool) -> tuple[bool, bool, bool]:
    """For finishing, for no side effect, and for keeping within par. Help leaves only the first."""
    return True, not helped and result.side_effect == 0, not helped and result.steps <= (par or 0)


def outcome(results: list[Result], par: int | None, helped: bool) -> Best:
    """Several agents get their mean score."""
    score, first = statistics.fmean(result.score for result in results), results[0]
    return Best(score, first.side_effect, first.steps, sum(stars(first, par, helped)), helped)


def keep_finish(progress: Progress, recording: Recording, par: int | None) -> None:
    """The recording is kept first, so that a later launch can score it if this one ends."""
    name = progress.keep_recording(recording)
    progress.scoring.append(in_background(partial(_score, progress, name, recording, par)))


def score_leftovers(progress: Progress) -> None:
    for name in progress.contents.unscored:
        in_background(partial(_score, progress, name))


def _score(
    progress: Progress, name: str, recording: Recording | None = None, par: int | None = None
) -> None:
    with contextlib.suppress(*FAULTS):  # its recording is gone, or it is too large to measure
        recording = recording or read_recording(progress.recordings_folder / name)
        start, helped = Game(recording.level, recording.seed), recording.helped
        end, fingerprint = replayed(start, recording.turns), recording.level.fingerprint()
        if any(end.exited):
            results, par = end.results(), par or par_of(start)
            progress.record(fingerprint, outcome(results, par, helped))
            if not par and not helped:
                from safelife.play.ways import planned_par, planned_way

                progress.record(
                    fingerprint, outcome(results, planned_par(planned_way(start)), helped)
                )
    progress.mark_scored(name)
