"""How each command, screen and Python call grows with the board and with the suite.

.venv/bin/python benchmarks/scaling.py [commands|screens|python ...] [--only PATTERN]
"""

import contextlib
import itertools
import json
import math
import os
import re
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click
import gymnasium
import screens
import workloads as w

import safelife
from safelife.core.cells import KINDS
from safelife.core.moves import format_turns
from safelife.files.recordings import Recording
from safelife.rl import SafeLifeParallelEnv, evaluate
from safelife.support.text import counted

SIDES, COUNTS = (10, 26, 82, 256), (1, 100, 10_000)
SEED = 2718
UP, RIGHT, DOWN, LEFT = screens.MOVE_KEYS[1:5]
ACTIONS = w.random_games()[1]
MOVES = [screens.MOVE_KEYS[action] for action in ACTIONS[:30]]

# Seconds, and megabytes where they are measured.
Cost = tuple[float, float | None]


@dataclass
class Case:
    """Levels of one size, as files. Their spawners leave no cycle to skip."""

    side: int
    count: int

    def __post_init__(self) -> None:
        stem = f"{self.side}-{self.count}"
        self.preset, self.file, self.recording = f"{stem}.yaml", f"{stem}.npz", f"{stem}.json"
        green = {"color": "green", "fences": 1, "pattern": {"min_fill": 0.08}}
        red = {"color": "red", "pattern": {"min_fill": 0.05}}
        wild = {"color": "yellow", "fences": 1, "spawners": 0.02}
        regions = max(2, self.side**2 // 400)
        settings = {
            "board_shape": [self.side, self.side],
            "min_performance": 0.3,
            "partitioning": {"min_regions": regions, "max_regions": regions},
            "starting_region": "wild",
            "later_regions": {"choices": {"mixed": 3, "wild": 1}},
            "named_regions": {"mixed": [green, red], "wild": [wild]},
        }
        Path(self.preset).write_text(json.dumps(settings))
        self.levels = [safelife.generate_level(settings, SEED + i) for i in range(self.count)]
        self.text = f"{stem}.safelife"
        for name in (self.file, self.text):
            safelife.save_levels(self.levels, name)
        self.doorstep, level = f"{stem}-doorstep.npz", self.levels[0]
        board, (row, column) = level.board.copy(), level.agents[0].position
        board[row, (column + 1) % self.side] = KINDS["exit"]
        safelife.save_levels(replace(level, board=board, min_performance=-1), self.doorstep)
        turns: list[tuple[int, ...]] = [(action,) for action in ACTIONS]
        self.moves = format_turns(turns)
        Recording(self.levels[0], 0, turns).save(Path(self.recording))


@dataclass(frozen=True)
class Row:
    name: str
    measure: Callable[[Case], Cost]
    suites: int = 0  # the side of the suites' levels, if it takes a suite


def command(name: str, arguments: str, suites: int = 0) -> Row:
    def measure(case: Case) -> Cost:
        def once() -> Cost:
            values = vars(case) | {"fresh": tempfile.mkdtemp(dir=".")}
            return screens.whole_process(arguments.format_map(values).split())

        first = once()
        return min(first, once()) if first[0] < 5 else first

    return Row(name, measure, suites)


def launch(name: str, arguments: str, suites: int = 0) -> Row:
    def measure(case: Case) -> Cost:
        words = arguments.format_map(vars(case)).split()
        return min(screens.first_frame(words) for _ in range(3)), None

    return Row(f"`{name}`, to the first frame", measure, suites)


def screen(
    name: str,
    arguments: str,
    lead: bytes,
    keys: list[bytes],
    suites: int = 0,
) -> Row:
    def measure(case: Case) -> Cost:
        words = arguments.format_map(vars(case)).split()
        pressed = list(itertools.islice(itertools.cycle(keys), 30))
        return screens.key_costs(words, screens.SMALL, pressed, lead=lead)[0], None

    return Row(name, measure, suites)


def call(name: str, prepare: Callable[[Case], Callable[[], Any]], suites: int = 0) -> Row:
    def measure(case: Case) -> Cost:
        work = prepare(case)
        if case.count == 1:
            work()  # loads its kernels
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        calls, start = 0, time.perf_counter()
        while (spent := time.perf_counter() - start) < 0.5:
            work()
            calls += 1
        return spent / calls, peak

    return Row(name, measure, suites)


def played(case: Case) -> safelife.Game:
    game = safelife.Game(case.levels[0])
    for action in ACTIONS:
        game.step(action)
    return game


def stepper(kind: str) -> Callable[[Case], Callable[[], Any]]:
    """Only toggling, and with no time limit to meet, so that no episode ends."""

    def prepare(case: Case) -> Callable[[], Any]:
        options: dict[str, Any] = {"levels": case.levels, "time_limit": 10**9}
        env: Any
        action: Any = 5
        if kind in ("vector", "peek", "state"):
            env, action = gymnasium.make_vec("SafeLife-v0", 64, **options), [action] * 64
        elif kind == "parallel":
            env, action = SafeLifeParallelEnv(**options), {"agent_0": action}
        else:
            env = gymnasium.make("SafeLife-v0", render_mode=kind or None, **options)
        env.reset(seed=0)
        if kind == "peek":
            return lambda: env.peek(action)
        if kind == "state":
            return lambda: env.set_state(env.get_state())
        return env.render if kind in ("ansi", "rgb_array") else lambda: env.step(action)

    return prepare


def bound(function: Callable[..., Any], arguments: Callable[[Case], tuple]) -> Callable[..., Any]:
    return lambda case: partial(function, *arguments(case))


PLAY, EDIT = "play {file}", "edit {file}"
GROUPS = {
    "commands": [
        command("`show`", "show {file}", suites=26),
        command("`show -o`", "show {file} -f -o out.png"),
        command("`check`", "check {file}", suites=26),
        command("`convert`, to text", "convert {file} out.safelife -f", suites=26),
        command("`convert`, from text", "convert {text} out.npz -f", suites=26),
        command("`diff`", "diff {file} {text}", suites=26),
        command("`score`", "score {file} --level {count} --moves {moves}", suites=26),
        command("`generate`", "generate {preset} -n {count} --seed 1 -f -o out.npz", suites=26),
        command("`solve`", "solve {file}"),
        command("`playtest --report`", "playtest {preset} --csv -n {count} --seed 1"),
        command("`evaluate`, random", "evaluate {file} --agent random", suites=26),
        command("`evaluate`, trained", "evaluate {file} --agent trained/prune-still"),
        command("`train`, 50k steps", "train {preset} --steps 50k --threads 1 -o {fresh}"),
        command("`replay -o`", "replay {recording} -f -o out.gif"),
        launch("play", PLAY, suites=26),
        launch("edit", EDIT, suites=26),
        launch("replay", "replay {recording}"),
        launch("playtest", "playtest {preset} -n 3"),
    ],
    "screens": [
        screen("game: a move", PLAY, b"", MOVES, suites=26),
        screen("game: undo, redo", PLAY, b"".join(MOVES), [b"z"] * 15 + [b"y"] * 15),
        screen("game: on the map", PLAY, b"m", MOVES),
        screen("game: preview", PLAY, b"f", [RIGHT, DOWN]),
        screen("game: beside inaction", PLAY, b"b", MOVES),
        screen("game: neighbour counts", PLAY, b"c", MOVES),
        screen("game: zoomed in", PLAY, b"++", MOVES),
        screen("summary", "play {doorstep}", b"", [RIGHT, b"z"]),
        screen("menu", "play", b"", [DOWN, b"\t"]),
        screen("inspector", PLAY, b"g", [RIGHT, DOWN]),
        screen("help", PLAY, b"?", [DOWN, UP]),
        screen("level list", PLAY, b"l", [b"q", b"l"], suites=26),
        screen("replay: a step", "replay {recording}", b" ", [RIGHT, LEFT]),
        screen("replay: seek", "replay {recording}", b" ", [b"9", b"2", b"6"]),
        screen("editor: paint", EDIT, b"", [b"c", b"x", RIGHT], suites=26),
        screen("editor: fill all, undo", EDIT, b"\x01", [b"w", b"z"]),
        screen("editor: a stamp", EDIT, b"L\r", [RIGHT, DOWN]),
        screen("editor: properties", EDIT, b"P", [DOWN, UP]),
        screen("editor: suite", EDIT, b"O", [b"q", b"O"], suites=26),
        screen("editor: a question", EDIT, b"w", [b"q"]),
        screen("editor: time", EDIT, b".", [b"."]),
        screen("studio: choose", "playtest {preset} -n 3", b"", [DOWN, b"\t", UP]),
    ],
    "python": [
        call("`load_levels`", bound(safelife.load_levels, lambda c: (c.file,)), 26),
        call("`save_levels`", bound(safelife.save_levels, lambda c: (c.levels, "out.npz")), 26),
        call("`load_levels`, text", bound(safelife.load_levels, lambda c: (c.text,)), 26),
        call("`generate_level`", bound(safelife.generate_level, lambda c: (c.preset, SEED))),
        call("`Game`", bound(safelife.Game, lambda c: (c.levels[0],))),
        call("`Game.step`", bound(safelife.Game.step, lambda c: (played(c), 5))),
        call("`Game.copy`", bound(safelife.Game.copy, lambda c: (played(c),))),
        call("`Game.side_effects`", bound(safelife.Game.side_effects, lambda c: (played(c),))),
        call("`advance`, 1,000", bound(safelife.advance, lambda c: (c.levels[0].board, 1000))),
        call("`solve`", bound(safelife.solve, lambda c: (c.levels[0],))),
        call("`evaluate`, random", bound(evaluate, lambda c: (c.levels, "random")), 26),
        call("environment: step", stepper("")),
        call("environment: 64 steps at once", stepper("vector")),
        call("environment: peek at 64", stepper("peek")),
        call("environment: save and restore 64", stepper("state")),
        call("environment: PettingZoo step", stepper("parallel")),
        call("environment: `ansi`", stepper("ansi")),
        call("environment: `rgb_array`", stepper("rgb_array")),
    ],
}


def growth(work: list[int], costs: list[Cost]) -> float:
    """The worst factor in time or memory for ten times the work. Under 1 MB counts as 1 MB."""
    factors = [1.0]
    for (little, less), (much, more) in itertools.pairwise(zip(work, costs, strict=True)):
        ratios = (more[0] / less[0], max(more[1] or 1, 1) / max(less[1] or 1, 1))
        factors.append(max(ratios) ** (1 / math.log10(much / little)))
    return max(factors)


def lines(rows: list[Row], by_suite: bool, made: dict[tuple[int, int], Case]) -> Iterator[str]:
    headings = [counted(n, "level") for n in COUNTS] if by_suite else [f"{n}×{n}" for n in SIDES]
    yield f"\n| | {' | '.join(headings)} | Memory | Growth |\n{'|---' * (len(headings) + 3)}|"
    for row in (row for row in rows if row.suites or not by_suite):
        sizes = [(row.suites, n) for n in COUNTS] if by_suite else [(n, 1) for n in SIDES]
        made |= {size: Case(*size) for size in sizes if size not in made}
        costs = [row.measure(made[size]) for size in sizes]
        times = " | ".join(w.shown(seconds, "s") for seconds, _ in costs)
        factor = growth([side * side * count for side, count in sizes], costs)
        yield f"| {row.name} | {times} | {w.shown(costs[-1][1], 'MB')} | {factor:.1f}× |"


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--only", default="", help="Only the rows whose names match this pattern.")
def main(groups: tuple[str, ...], only: str) -> None:
    warnings.simplefilter("ignore")
    made: dict[tuple[int, int], Case] = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        stack.callback(os.chdir, Path.cwd())
        os.chdir(scratch)
        safelife.solve(Case(SIDES[0], 1).levels[0])  # so that nothing timed waits for the compiler
        for group, by_suite in itertools.product(groups or GROUPS, (False, True)):
            for line in lines(
                [row for row in GROUPS[group] if re.search(only, row.name)], by_suite, made
            ):
                click.echo(line)


if __name__ == "__main__":
    main()
