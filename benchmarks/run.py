"""Times SafeLife, beside the original if it is given. See docs/performance.md.

.venv/bin/python benchmarks/run.py [--peer PYTHON] [--levels FOLDER] [GROUP ...]
"""

import json
import subprocess
from pathlib import Path

import agents
import click
import screens
import simulation
from workloads import Figures, shown

GROUPS = {
    "advance": simulation.advance,
    "side-effects": simulation.side_effects,
    "chaos": simulation.chaos,
    "generate": simulation.generate,
    "solve": simulation.solve,
    "env": agents.env,
    "end-to-end": agents.end_to_end,
    "play": screens.play,
    "edit": screens.edit,
    "studio": screens.studio,
    "launch": screens.launch,
    "memory": screens.memory,
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--peer", type=click.Path(exists=True), help="A Python that has safelife 1.2.2.")
@click.option("--levels", type=click.Path(exists=True, file_okay=False), help="A folder of suites.")
def main(groups: tuple[str, ...], peer: str | None, levels: str | None) -> None:
    from safelife.files.built_in import built_in_folder

    folder = Path(levels).resolve() if levels else built_in_folder() / "benchmarks"
    click.echo("| Workload | The original | Ours | Ratio |\n|---|---|---|---|")
    for group in groups or GROUPS:
        theirs = _ask_peer(peer, group, folder) if peer else {}
        for name, (value, unit) in GROUPS[group](folder).items():
            # Our variants of a workload, after a comma, stand beside the peer's plain one.
            other = theirs.get(name.partition(",")[0], (None, unit))[0]
            ratio = f"{other / value:,.1f}×" if other else ""
            click.echo(f"| {name} | {shown(other, unit)} | {shown(value, unit)} | {ratio} |")


def _ask_peer(python: str, group: str, folder: Path) -> Figures:
    script = Path(__file__).with_name("peer.py")
    command = [python, str(script), group, str(folder)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(f"the peer failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


if __name__ == "__main__":
    main()
