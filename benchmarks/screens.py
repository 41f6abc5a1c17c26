"""Our side of the benchmark, as a whole process on a pseudo-terminal."""

import contextlib
import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pexpect
import workloads as w

import safelife

COMMAND = str(Path(sys.executable).with_name("safelife"))
MOVE_KEYS = (b".", b"\x1b[A", b"\x1b[C", b"\x1b[B", b"\x1b[D", b"w", b"d", b"s", b"a")
SMALL, LARGE, HUGE = (24, 80), (40, 100), (55, 200)
KEY_REPEAT_SECONDS = 1 / 30
_MODE_SWITCH = re.compile(rb"\x1b\[\?\d+[hl]")
# Run from a small process of its own, as a child's peak memory starts at its parent's.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
assert status == 0 or (status, sys.argv[2]) == (1, "check")  # which has found problems
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@contextlib.contextmanager
def running(
    arguments: list[str], size: tuple[int, int], colors: str = ""
) -> Iterator[pexpect.spawn]:
    """The program, once it has drawn its first frame."""
    with tempfile.TemporaryDirectory() as data:
        env = {**os.environ, "XDG_DATA_HOME": data, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        env["COLORTERM"] = colors
        child = pexpect.spawn(COMMAND, arguments, dimensions=size, env=env, timeout=120)
        child.delayafterread = None
        try:
            child.expect_exact("quit")
            yield child
        finally:
            child.close(force=True)


def first_frame(arguments: list[str]) -> float:
    start = time.perf_counter()
    with running(arguments, SMALL):
        return time.perf_counter() - start


def whole_process(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes of its largest process."""
    command = [sys.executable, "-S", "-c", _STOPWATCH, COMMAND, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / w.RSS_PER_MB


def drain(child: pexpect.spawn, quiet: float) -> int:
    """Read until the program has been silent this long. Returns the number of bytes."""
    total = 0
    while select.select([child], [], [], quiet)[0]:
        total += len(os.read(child.child_fd, 1 << 20))
    return total


def key_costs(
    arguments: list[str],
    size: tuple[int, int],
    keys: list[bytes],
    pause: float = KEY_REPEAT_SECONDS,
    lead: bytes = b"",
    colors: str = "",
) -> tuple[float, float]:
    """The median time from a key to its frame, and the mean bytes that a key causes."""
    with running(arguments, size, colors) as child:
        os.write(child.child_fd, lead)
        drain(child, 3)
        times, sent = [], 0
        for key in keys:
            start = time.perf_counter()
            os.write(child.child_fd, key)
            while select.select([child], [], [], 5)[0]:
                seconds, data = time.perf_counter() - start, os.read(child.child_fd, 1 << 20)
                sent += len(data)
                if _MODE_SWITCH.sub(b"", data):  # a frame is one write
                    times.append(seconds)
                    break
            sent += drain(child, pause)
    if len(times) < 0.9 * len(keys):
        raise RuntimeError(f"{arguments}: only {len(times)} of {len(keys)} keys gave a frame")
    return statistics.median(times), sent / len(keys)


def play(folder: Path) -> w.Figures:
    figures = {}
    keys = [MOVE_KEYS[action] for action in w.random_games()[0]]
    for suite in w.PLAY_SUITES:
        arguments = ["play", str(folder / suite)]
        seconds, sent = key_costs(arguments, LARGE, keys)
        figures[f"Key to repaint: {suite}"] = (seconds, "s")
        figures[f"Key to repaint: {suite}, scrolling"] = (key_costs(arguments, SMALL, keys)[0], "s")
        figures[f"Sent per move: {suite}"] = (sent, "bytes")
        for tile, zoom_in in (("4x2", b""), ("6x3, scrolling", b"+"), ("16x8, scrolling", b"++++")):
            seconds, sent = key_costs(arguments, HUGE, keys, lead=zoom_in, colors="truecolor")
            figures[f"Key to repaint: {suite}, tiles of {tile}"] = (seconds, "s")
            if not zoom_in:
                figures[f"Sent per move: {suite}, tiles of {tile}"] = (sent, "bytes")
    return figures


def edit(folder: Path) -> w.Figures:
    """A letter waits to see whether it starts a paste, and an arrow does not."""
    keys = {"an arrow": list(MOVE_KEYS[2:4] * 25), "a letter": [b"c", b"w"] * 25}
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for side in (26, 256):
            path = Path(scratch) / f"{side}.npz"
            preset = {"board_shape": [side, side], "later_regions": "append medium"}
            safelife.save_levels([safelife.generate_level(preset, 0)], path)
            for name, pressed in keys.items():
                seconds, _ = key_costs(["edit", str(path)], SMALL, pressed, pause=0.06)
                figures[f"Key to repaint: editor, {side}x{side}, {name}"] = (seconds, "s")
    return figures


def studio(folder: Path) -> w.Figures:
    """From nudging the board's size until the gallery's three levels have been repainted."""
    with running(["playtest", "append-still", "-n", "3"], SMALL) as child:
        drain(child, 8)
        times = []
        for key in MOVE_KEYS[2:5:2] * 5:
            start = last = time.perf_counter()
            os.write(child.child_fd, key)
            while select.select([child], [], [], 1)[0]:
                # Only the levels have a coloured ground; the figures come later.
                last = time.perf_counter() if b"48;5;" in os.read(child.child_fd, 1 << 20) else last
            times.append(last - start)
    figures = {"Redraw the studio's gallery": (statistics.median(times), "s")}
    for count, workers in ((40, 1), (40, 2), (400, 2)):
        options = ["-n", str(count), "--workers", str(workers), "--csv"]
        seconds, peak = whole_process(["playtest", "prune-still-easy", *options])
        name = f"Report on {count} levels with {workers} core(s)"
        figures |= {name: (seconds, "s"), f"{name}: memory": (peak, "MB")}
    return figures


def launch(folder: Path) -> w.Figures:
    def show_help(command: list[str]) -> None:
        subprocess.run(command, capture_output=True, check=True)

    cases = {"a level": ["play", str(folder / "prune-still")], "the menu": ["play"]}
    figures = {f"Launch, to {k}": (min(map(first_frame, [v] * 5)), "s") for k, v in cases.items()}
    return {
        **figures,
        "Print --help": (w.seconds_each(show_help, [[COMMAND, "--help"]], 5), "s"),
    }


def memory(folder: Path) -> w.Figures:
    """Waiting and toggling only, so that the game cannot end early."""
    actions = np.random.default_rng(0).choice([0, 5, 6, 7, 8], (500, 20))
    with running(["play", str(folder / "navigation")], LARGE) as child:
        drain(child, 3)
        for burst in actions:
            os.write(child.child_fd, b"".join(MOVE_KEYS[action] for action in burst))
            drain(child, 0.02)
        os.write(child.child_fd, b"\x0c")
        child.expect_exact("Step 10000")
        status = Path(f"/proc/{child.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / w.RSS_PER_MB
    return {"Peak memory in 10,000 moves": (peak, "MB")}
