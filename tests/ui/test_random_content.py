"""Every screen on seeded random levels and presets, at several sizes, under random keys."""

import json
import random
import time

import numpy as np
import pytest

from safelife import Agent, Level, Route, SafeLifeError, save_levels
from safelife.core import cells
from safelife.edit.work import LevelWork
from safelife.files.progress import Progress
from safelife.files.recordings import Recording
from safelife.presets.preset import stock_defaults
from safelife.render.theme import TRUE_COLOR, ZOOMS, Theme
from safelife.sources.resolve import open_files, open_levels, open_preset
from safelife.studio.state import StudioState
from safelife.ui.app import App
from safelife.ui.router import open_editor, open_game, open_replay
from safelife.ui.studio.screen import Studio
from safelife.ui.terminal import Terminal

from mutations import SCALE

pytestmark = pytest.mark.slow

SIZES = [(24, 80), (40, 120), (12, 40), (55, 200), (19, 61)]


TEXTS = ["", "x", "水" * 70, "e\u0301 " * 300, "\x1b[2J\n\0", "=1+1"]


SEEDS = range(len(ZOOMS) * SCALE)


def random_level(rng):
    shape = rng.choice([3, 4, 7, 12, 30], 2)
    usual = np.array([*cells.KINDS.values(), *[cells.LIFE] * 4])[rng.integers(0, 14, (2, *shape))]
    usual |= rng.integers(0, 8, usual.shape) << cells.COLOR_SHIFT
    grids = np.where(rng.random(usual.shape) < 0.1, rng.integers(0, 2**16, usual.shape), usual)
    board, goals = grids * (rng.random(usual.shape) < rng.choice([0, 0.1, 0.5])) & ~cells.AGENT
    places = rng.choice(board.size, rng.choice([0, 1, 1, 2, 6]), replace=False)
    board.flat[places] = cells.PLAYER
    name, title, lesson = rng.choice(TEXTS, 3).tolist()
    return Level(
        board,
        goals,
        name or "level",
        agents=[Agent((0, 0), title, rng.integers(-5, 6, (8, 9))) for _ in places[1:]],
        min_performance=rng.choice([-1, 0, 0.5, 1, 3]),
        spawn_prob=rng.choice([0, 0.3, 1]),
        classic=rng.random() < 0.2,
        title=title,
        lesson=lesson,
        routes=[Route(title or "a", "rrdd", "harm")] * (rng.random() < 0.5),
        protects=rng.choice(["green life", "crate, red life"]).item(),
        hint=lesson,
        solution=rng.choice(["", "rrdd", "nonsense", "r,r,r,r,r,r,r,r"]).item(),
    )


def random_preset(rng):
    def layer():
        pattern = {"period": rng.choice([0, 1, 1, 2]), "min_fill": rng.choice([0, 0.05, 0.05, 0.3])}
        keys = {
            "color": rng.choice(cells.COLORS),
            "target": rng.choice(["board", "goals", "both"]),
            "pattern": pattern,
            "tree_lattice": rng.choice([True, {"spacing": 3}]),
            **{key: rng.choice([0, 0.05, 1]) for key in ("fences", "spawners", "fountains")},
        }
        return {key: value for key, value in keys.items() if key == "pattern" or rng.random() < 0.4}

    regions = ["mine", "mine", None, rng.choice(list(stock_defaults()["named_regions"]))]
    return {
        "board_shape": [rng.choice([9, 14, {"uniform": [10, 20]}]) for _ in "yx"],
        "min_performance": rng.choice([-1, 0.5, {"uniform": [0, 1]}]),
        "partitioning": {"min_regions": rng.randint(0, 2), "max_regions": 3},
        "later_regions": rng.choice([*regions, {"choices": regions}]),
        "agents": ["default"] * rng.choice([0, 1, 1, 2]),
        "named_regions": {"mine": [layer() for _ in range(rng.randint(0, 3))]},
    }


@pytest.fixture
def app(compiled, tmp_path, monkeypatch, seed):
    """Each seed has another largest zoom, and a screen starts at the largest that fits."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Terminal, "copy_text", lambda *_: None)
    app = App(Terminal(), Progress())
    colors = (TRUE_COLOR, 256, 16)[seed % 3]
    app.terminal.theme = Theme(colors=colors, largest_zoom=ZOOMS[seed % len(ZOOMS)])
    app.kernels.ready, app.kernels.compiling = True, False
    yield app
    while app.screens:
        app.screens.pop().closed()


def settle(app, done, seconds):
    deadline = time.monotonic() + seconds
    while [screen.tick() for screen in app.screens[:]] and not done():
        if time.monotonic() > deadline:
            return
        time.sleep(0.002)


def pester(app, rng, count=60):
    """With the keys that the screen on top really has. Returns how many it took."""
    for taken in range(count):
        settle(app, lambda: not any(screen.is_busy() for screen in app.screens), 0.05)
        if not app.screens:
            return taken
        assert app.frame(*rng.choice(SIZES)).text().strip()
        screen = app.screens[-1]
        keys = [key for key in screen.keys.actions if key != "q" or len(app.screens) > 1]
        if screen.takes_keys():
            screen.handle(rng.choice(keys + [key for key in "+++-" if key in keys]))
    return count


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("screen", ["play", "edit", "replay"])
def test_random_levels(app, tmp_path, screen, seed):
    rng = np.random.default_rng(seed)
    levels = [random_level(rng) for _ in range(3)]
    save_levels(levels, "random.npz")
    if screen == "play":
        open_game(app, open_files("random.npz"), 0, seed)
    elif screen == "edit":
        open_editor(app, LevelWork.of_file(tmp_path / "random.npz"))
    else:
        turns = rng.integers(0, 9, (seed % 4 * 9, max(1, len(levels[0].agents))))
        open_replay(app, Recording(levels[0], seed, list(map(tuple, turns.tolist()))).timeline())
    assert pester(app, random.Random(seed))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("screen", ["play", "studio"])
def test_random_presets(app, tmp_path, screen, seed):
    rng, path = random.Random(seed), tmp_path / "random.json"
    while True:
        path.write_text(json.dumps(random_preset(rng)))
        try:
            open_levels(str(path), seed)[0] if screen == "play" else open_preset(path)
            break
        except SafeLifeError:
            continue
    if screen == "play":
        open_game(app, open_levels(str(path), seed), 0, seed)
    else:
        Studio(app, state := StudioState(path, seed, 3, 0.02)).open()
        settle(app, lambda: state.gallery.problem or len(state.gallery.figures) == 3, 5)
        assert all("random.json" in app.frame(*size).text() for size in SIZES)
    assert pester(app, rng, 30)
