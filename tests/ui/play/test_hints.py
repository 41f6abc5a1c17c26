import re
from dataclasses import replace

import pytest

from safelife import solve

from pictures import level
from samples import HEDGE


def test_a_hint_is_an_idea_then_a_cell_then_the_keys(launch):
    game = launch("play", "puzzles", "--level", "stand-in").see("Step 0").press("h")
    game.see("make a cell in the same place").play("dr").press("h").see(
        "Remove the marked cell", ">?"
    )
    game.press("h").see("to the exit)")
    assert re.search(r"Hint: press [↑→ ]+ d ", game.text)


def test_a_hint_says_how_far_to_undo(launch):
    game = launch("play", "puzzles", "--level", "stand-in").see("Step 0").play("rrrRlll...")
    game.press("h").see("No clean way was found from here. Undo 5 steps, to step 5.")


def test_a_hint_is_for_the_agent_being_steered(launch, saved):
    game = launch("play", saved(level("....... .@.E... ...&... ......."))).see("Step 0")
    game.press("tab", "h").see("Hint for Player 2").press("h").see("marked exit").press("h")
    game.see("Player 2: press  ↑   (1 step to the exit)")


def test_par_stars_and_watching(launch, saved):
    game = launch("play", saved(HEDGE)).see("Step 0")
    game.press("v").see("take over", "Step").press("5").see("paused  6/12").press("t").see(
        "Yours from step 6"
    )
    game.play(solve(HEDGE).moves[6:]).see(
        "Helped", "★ finished", "☆ no side effect", "☆ within par", "you had help"
    )
    game.press("r").see("Step 0").play(solve(HEDGE).moves).see("★ no side effect", "★ within par")
    game.press("r").see("Step 0").play("rRrrRrrrr").see("☆ no side effect", "lost", "par is 34")


def test_a_hint_does_not_vouch_for_a_stored_solution(launch, saved):
    harmful = replace(HEDGE, solution="rRrrRrrrr")
    launch("play", saved(harmful)).see("Step 0").press("h").see("All that is left")


@pytest.mark.slow
def test_a_first_launch_compiles_the_planner_and_the_generator_unasked(launch, tmp_path):
    game = launch("play", env={"NUMBA_CACHE_DIR": str(tmp_path)})
    for kernel in ("expand.expand", "annealer.anneal"):
        game.until(lambda name=kernel: any(tmp_path.rglob(f"{name}-*.nbc")), kernel)
