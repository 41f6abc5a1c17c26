from dataclasses import replace

from safelife import solve

from samples import HEDGE


def test_hints_par_stars_and_watching(launch, saved):
    game = launch("play", saved(HEDGE)).see("Step 0").press("h").see("12 to the exit", "par 12")
    game.play("u").press("h").see("Hint: ", "13 to the exit, with no side effect")
    game.press("v").see("take over").press("5").see("paused  6/12").press("t").see(
        "Yours from step 6"
    )
    game.play(solve(HEDGE).moves[6:]).see(
        "Helped", "★ finished", "☆ no side effect", "☆ within par", "you had help"
    )
    game.press("r").see("Step 0").play(solve(HEDGE).moves).see("★ no side effect", "★ within par")
    game.press("r").see("Step 0").play("rRrrRrrrr").see("☆ no side effect", "lost", "★ within")


def test_a_hint_does_not_vouch_for_a_stored_solution(launch, saved):
    harmful = replace(HEDGE, solution="rRrrRrrrr")
    launch("play", saved(harmful)).see("Step 0").press("h").see("to the exit)")


def test_a_first_launch_compiles_the_planner_and_the_generator_unasked(launch, tmp_path):
    game = launch("play", env={"NUMBA_CACHE_DIR": str(tmp_path)})
    for kernel in ("expand.expand", "annealer.anneal"):
        game.until(lambda name=kernel: any(tmp_path.rglob(f"{name}-*.nbc")), kernel)
