import subprocess
import sys

import pytest

from safelife import load_levels, save_levels
from safelife.cli.output import spreadsheet_text

from pictures import played
from samples import ROOM
from terminal import SAFELIFE


def with_pause(code):
    """The program, with some Python run when the planner is first asked."""
    return (
        sys.executable,
        "-c",
        "import safelife, safelife.cli as c, safelife.plan.solve as p\n"
        "def solve_from(*args, real=p.solve_from, **options):\n"
        f"    p.solve_from = real; {code}\n"
        "    return real(*args, **options)\n"
        "p.solve_from = solve_from; c.main()",
    )


@pytest.mark.parametrize("source", ["navigation", "file"])
def test_a_stored_solution_replays_whatever_the_seed(cli, saved, tmp_path, source):
    if source == "file":
        source = saved(*load_levels("benchmarks/navigation")[:4])
        cli("solve", source, "-o", source, "-f")
    assert cli("solve", source, "--seed", 4, "-o", tmp_path / "levels.npz", "-f").exit_code == 0
    assert all(played(each, each.solution).over for each in load_levels(tmp_path / "levels.npz"))


@pytest.mark.parametrize("output", ["levels.npz -f", "new.npz"])
def test_a_file_written_during_a_run_survives_beside_its_result(launch, saved, tmp_path, output):
    saved(ROOM)
    path = tmp_path / output.split()[0]
    theirs = f"safelife.save_levels(safelife.load_levels('puzzles')[:3], '{path}')"
    run = launch(
        "solve", "levels.npz", "-o", *output.split(), program=with_pause(theirs), cwd=tmp_path
    )
    assert run.finish() == 1 and len(load_levels(path)) == 3
    assert load_levels(path.with_suffix(".new.npz"))[0].solution and b".new.npz" in run.output


def test_solving_keeps_the_users_own_keys(cli, annotated):
    path, check = annotated
    for _ in range(2):
        assert cli("solve", path, "-o", path, "-f").exit_code == 0
        check()


def test_solutions_are_saved_though_nobody_reads_the_table(saved, tmp_path):
    command = [*SAFELIFE, "solve", saved(ROOM, ROOM), "-o", tmp_path / "out.npz"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert all(each.solution for each in load_levels(tmp_path / "out.npz"))


def test_finished_solutions_are_saved_when_the_terminal_closes(launch, tmp_path):
    run = launch("solve", "benchmarks/prune-still-hard", "-o", tmp_path / "out.npz")
    run.until(lambda: any(f" {n}/100" in run.text for n in range(3, 99)))
    run.child.ptyproc.fileobj.close()
    run.child.wait()
    assert 3 <= sum(bool(each.solution) for each in load_levels(tmp_path / "out.npz")) < 100


@pytest.mark.parametrize(
    "command",
    [
        "solve level.npz -f -o level.npz",
        "generate preset.yaml -f -o level.npz",
        "show level.npz -f -o old.png",
    ],
)
def test_force_does_not_replace_a_read_only_file(cli, stored, command):
    path = stored / command.split()[-1]
    path.touch()
    path.chmod(0o444)
    before = path.read_bytes()
    assert "read-only" in cli(*command.split()).stderr and path.read_bytes() == before
    with pytest.raises(PermissionError):
        save_levels([ROOM], path)


@pytest.mark.parametrize("name", ["=1", "+1", "-1", "@a", " =1"])
def test_no_name_reaches_a_spreadsheet_as_a_formula(name):
    assert spreadsheet_text(name) == f"'{name}" and spreadsheet_text(f"a{name}") == f"a{name}"
