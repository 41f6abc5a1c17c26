"""Every example in the manual and in `--help` is run, on fewer levels and steps."""

import re
import shlex
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest

import safelife
from safelife.cli import main
from safelife.files.progress import Progress
from safelife.files.recordings import read_recording

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```", re.M | re.S)
# These are run by `.ci/run`, take many minutes, or belong to another program.
NOT_RUN = ("bin/test", ".venv/bin/python benchmarks/", "tensorboard ", "dask ")
NEEDS = dict.fromkeys(("safelife train", "safelife sweep", "import torch", "trained/"), "torch")
NEEDS |= {"import evaluate, train": "torch", "stable_baselines3": "stable_baselines3"}


@pytest.fixture
def run(stored, cli, launch, monkeypatch):
    """Short suites stand in the working folder, where they hide the built-in ones."""
    (stored / "benchmarks").mkdir()
    for name in ("navigation", "prune-still"):
        levels = safelife.load_levels(f"benchmarks/{name}")[:7]
        safelife.save_levels(levels, f"benchmarks/{name}.npz")
    for name in ("suite.npz", "old.npz", "new.safelife"):
        safelife.save_levels(levels, name)
    Progress().keep_recording(read_recording(stored / "recording.json"))
    monkeypatch.syspath_prepend(stored)

    def command(line):
        line = re.sub(r"-n \d+", "-n 2", line)
        if re.match("safelife (train|sweep)", line):
            # The cluster has a test of its own.
            line = re.sub(r"--(steps|seeds|scheduler) \S+|#.*", "", line)
            line += " --steps 320 --set environments=8" + " --seeds 1" * ("sweep" in line)
        line = line if "-n 2" in line else line.replace("--report", "--report -n 2")
        program, *words = shlex.split(line, comments=True)
        assert program in ("safelife", "bin/safelife"), line
        result = cli(*words)
        if "needs a terminal" in result.stderr:
            assert launch(*words).see("help").press("q").finish() == 0, line
        else:
            assert result.exit_code == 0 and (result.output or words[0] == "diff"), (
                f"{line}\n{result.output}"
            )

    return command


def skip_without_extras(text):
    for sign, library in NEEDS.items():
        if sign in text and not find_spec(library):
            pytest.skip(f"this example needs {library}")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda page: page.name
)
@pytest.mark.slow
def test_the_manuals_examples(run, page):
    blocks = [(kind, textwrap.dedent(text)) for kind, text in BLOCK.findall(page.read_text())]
    # Those that may be skipped come last, so that the rest are still tried.
    for kind, text in sorted(blocks, key=lambda block: any(sign in block[1] for sign in NEEDS)):
        skip_without_extras(text)
        if kind == "sh":
            for line in text.splitlines():
                line.startswith(NOT_RUN) or run(line)
        elif kind == "safelife":
            Path(name := text.split()[1]).write_text(text)
            run(f"safelife show {name}")
        elif kind == "yaml":
            Path("example.yaml").write_text(text)
            run("safelife show example.yaml")
        elif named := re.match(r"# (\w+\.py)\n", text):
            Path(named[1]).write_text(text)
        else:
            exec(re.sub(r"(learn\(|steps=)[\d_]+", r"\g<1>1", text), {})


@pytest.mark.parametrize("name", ["", *main.commands])
@pytest.mark.slow
def test_each_help_has_an_example_that_works(run, cli, name):
    examples = re.findall(r"^ +(safelife .*)", cli(*name.split(), "--help").output, re.M)
    assert examples and all(example.startswith(f"safelife {name}") for example in examples)
    for example in examples:
        skip_without_extras(example)
        run(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.is_file(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()


def test_the_manual_lists_every_training_setting():
    pytest.importorskip("torch")
    from safelife.rl.training.config import ALGORITHMS
    from safelife.rl.training.run import with_defaults

    table = (ROOT / "docs/training.md").read_text().partition("## Settings")[2]
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| (`.*?) \|", table, re.M)))
    real = {name for each in ALGORITHMS for name in with_defaults({"task": "", "algorithm": each})}
    assert set(listed) == real - {"task", "algorithm", "recipe", "seed"}


def test_a_ratio_stands_only_beside_something_that_the_original_does():
    rows = re.findall(r"^\| (.*?) \|.*\d× \|$", (ROOT / "docs/performance.md").read_text(), re.M)
    assert rows and not [
        row for row in rows if re.search("Solve|studio|editor|Launch, to [at]", row)
    ]


def test_the_readmes_claims_lead_to_their_exceptions():
    for sentence in re.split(r"(?<=\.)\s", PAGES[0].read_text()):
        assert not re.search("bit for bit|[Aa]s in the paper", sentence) or "](docs/" in sentence


def test_no_row_of_the_scaling_tables_times_one_level_as_a_whole_suite():
    rows = re.findall(r"command\((.*suites=.*)\)", (ROOT / "benchmarks/scaling.py").read_text())
    assert rows and not [row for row in rows if "--level 1 " in row]
