"""Random keys, mouse events, pastes and resizes, starting from each screen."""

import os
import random
import select
import signal

import pytest

from safelife import load_levels
from safelife.sources.resolve import open_preset

from mutations import SCALE, random_event
from terminal import FINISH

pytestmark = pytest.mark.slow

EDIT = ("edit", "suite.npz")


STUDIO = ("playtest", "preset.yaml", "-n", 2)


LESSON = ("play", "puzzles", "--level", 1)


# Name -> the command, the keys that lead to the screen, and a text that only it shows.
SCREENS = {
    "menu": (("play",), "", "section"),
    "play": (("play", "suite.npz"), "", "make/remove"),
    "endless": (("play", "preset.yaml", "--seed", 1), "", "make/remove"),
    "level list": (LESSON, "l", " levels"),
    "inspector": (LESSON, "g", "look around"),
    "preview": (LESSON, "f", "try a step"),
    "summary": (("play", "level.npz", "--seed", 5), FINISH, "retry"),
    "help": (LESSON, "?", "scroll"),
    "replay": (("replay", "recording.json"), "", "take over"),
    "daily": (("play", "daily/2027-01-04"), "", "make/remove"),
    "run": (("play", "run", "--seed", 7), "", "room 1/9"),
    "editor": (EDIT, "", "stamps"),
    "properties": (EDIT, "P", "Level properties"),
    "stamps": (EDIT, "L", "beehive"),
    "suite": (EDIT, "O", "duplicate"),
    "time preview": (EDIT, ".", "Generation 1"),
    "question": (EDIT, "wq", "Save before leaving?"),
    "studio": (STUDIO, "", "nudge"),
    "prompt": (STUDIO, "\r", "accept"),
}


EVENTS = 120
TILES = {"SAFELIFE_SMALL": ""}


def pester(session, rng, count):
    """Until the events run out, or one of them ends the program. Returns how many were sent."""
    size, child = (24, 80), session.child
    for sent in range(count):
        event = random_event(rng, size)
        try:
            if isinstance(event, tuple):
                child.setwinsize(*(size := event))
            else:
                os.write(child.child_fd, event)
            # Not drawn, which would take far longer than the program does.
            wait = 0.004
            while select.select([child], [], [], wait)[0]:
                session.output += os.read(child.child_fd, 2**16)
                wait = 0
        except OSError:
            return sent
    return count


@pytest.mark.parametrize("seed", range(SCALE - 1, SCALE - 1 + -(-SCALE // 4)))
@pytest.mark.parametrize("name", SCREENS)
def test_no_traceback_hang_or_broken_terminal(launch, stored, name, seed):
    command, keys, text = SCREENS[name]
    session = launch(*command, env={"HOME": str(stored), "PYTHONFAULTHANDLER": "1"} | TILES)
    session.see("help").press(keys).see(text)
    sent = pester(session, random.Random(f"{name} {seed}"), EVENTS * min(SCALE, 4))
    print(f"{name}: {sent} events")
    session.child.kill(signal.SIGTERM)
    status = session.finish()
    assert status in (0, 128 + signal.SIGTERM), session.output[-3000:].decode(errors="replace")
    assert b"Traceback" not in session.output and session.is_restored()
    assert all(load_levels(path) for path in stored.rglob("*.npz"))
    assert all(open_preset(path) for path in stored.rglob("*.yaml"))


@pytest.mark.parametrize("name", SCREENS)
def test_help_and_leaving_have_the_same_keys_everywhere(launch, stored, name):
    command, keys, text = SCREENS[name]
    session = launch(*command).see("help").press(keys).see(text)
    if name not in ("help", "properties", "stamps", "question", "prompt"):  # these show their keys
        session.press("?").see("Keys", "scroll").press("q").see(text)
    session.press("esc" if name == "prompt" else "q")
    if keys and name != "summary":
        session.see_no(text)
    else:
        assert session.finish() == 0
