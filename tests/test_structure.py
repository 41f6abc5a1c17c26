"""The shape of the package: what may import what."""

import ast
import configparser
import graphlib
from collections import Counter
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from safelife.rl.training.config import ALGORITHMS

ROOT = Path(__file__).resolve().parents[1]
# A package imports only from itself and from the rows before its own.
LAYERS = (
    {"support", "kinds"},
    {"core"},
    {"measure"},
    {"game"},
    {"files", "plan"},
    {"presets"},
    {"generate", "rooms"},
    {"sources"},
    {"playtest", "render"},
    {"edit", "play", "studio", "rl"},
    {"ui"},
    {"cli"},
)
# Each heavy or optional library, and the only places that may import it.
HOMES = {
    "numba": ("core.jit",),
    "ot": ("measure.transport",),
    "scipy": ("measure.transport", "playtest.report", "rl.evaluation.summaries"),
    "matplotlib": ("rl",),
    "PIL": ("render.image",),
    "blessed": ("ui.terminal", "ui.dialogs"),
    "click": ("cli",),
    "distributed": ("rl.sweeps.runners",),
    "yaml": ("presets",),
    "ruamel": ("presets.writer",),
    **dict.fromkeys(("gymnasium", "pettingzoo", "torch", "safetensors"), ("rl",)),
}
UNIX_ONLY = {
    "curses",
    "fcntl",
    "grp",
    "posix",
    "pty",
    "pwd",
    "readline",
    "resource",
    "termios",
    "tty",
}

TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in (ROOT / "safelife").rglob("*.py")
    if path.parent.name != "safelife" or not path.name.startswith("__")
}


def imports(node, skip):
    """The names imported anywhere below, but not under an `if` whose test mentions `skip`."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        inner = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in TREES else node.module for name in inner)
    elif not (skip and isinstance(node, ast.If) and skip in ast.unparse(node.test)):
        for child in ast.iter_child_nodes(node):
            yield from imports(child, skip)


def pairs(skip=""):
    return {(module, name) for module, tree in TREES.items() for name in imports(tree, skip)}


def test_imports_run_one_way():
    rank = {package: row for row, packages in enumerate(LAYERS) for package in packages}
    crossing = {
        (module, name, module.split(".")[1], name.split(".")[1])
        for module, name in pairs()
        if name in TREES
    }
    assert len(crossing) > 500
    assert not [
        (m, n) for m, n, own, other in crossing if own != other and rank[other] >= rank[own]
    ]
    # The top-level names reach up to the planner, so only the command line may use them, and the
    # two classes that a notebook asks for their pictures.
    users = {module for module, name in pairs() if name == "safelife"}
    assert users == {
        "safelife.cli",
        "safelife.cli.generate",
        "safelife.core.level",
        "safelife.game.game",
        # For the version alone:
        "safelife.rl.evaluation.benchmark",
        "safelife.rl.sweeps.jobs",
    }


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set() for module in TREES}
    # Not even for their types, but that a screen knows the loop that runs it.
    for module, name in pairs() - {("safelife.ui.screen", "safelife.ui.app")}:
        graph[module] |= {name} & TREES.keys()
    assert set(graphlib.TopologicalSorter(graph).static_order()) == TREES.keys()


def test_each_heavy_library_has_its_home():
    for library, homes in HOMES.items():
        users = {
            m.removeprefix("safelife.") for m, name in pairs() if name.split(".")[0] == library
        }
        assert users and all(user.startswith(homes) for user in users), (library, users)


def test_nothing_for_unix_alone_is_imported_unguarded():
    assert not [(m, name) for m, name in pairs(skip="sys.platform") if name in UNIX_ONLY]
    assert any(name in UNIX_ONLY for _, name in pairs())


def test_every_module_is_used_and_every_package_is_shipped():
    packages = {
        ".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("safelife/**/__init__.py")
    }
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    assert set(setup["options"]["packages"].split()) == packages | {"safelife.levels"}
    public = ast.parse((ROOT / "safelife/__init__.py").read_bytes())
    scripts = {module for module, tree in TREES.items() if "__main__" in ast.unparse(tree)}
    used = {name for _, name in pairs()} | set(imports(public, ""))
    used |= {f"safelife.rl.training.{name}" for name in ALGORITHMS}
    assert TREES.keys() - packages - scripts - used == set()


def test_no_class_or_type_has_two_meanings():
    def is_type(name):
        return name[0].isupper() and not name.isupper()

    names = Counter(
        node.name if isinstance(node, ast.ClassDef) else ast.unparse(node.targets[0])
        for tree in TREES.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef | ast.Assign)
    )
    names["Settings"] -= len(ALGORITHMS) - 1  # each has its own, with one meaning
    assert [name for name, count in names.items() if count > 1 and is_type(name)] == []


def test_the_test_folders_mirror_the_source():
    def folders(top):
        return {path.parent.relative_to(ROOT / top) for path in (ROOT / top).rglob("*.py")}

    assert folders("tests") ^ folders("safelife") == {Path("original")}


def requirements():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    lines = setup["options"]["install_requires"].split()
    return {found.name: found.specifier for found in map(Requirement, lines)}


def test_libraries_that_we_use_beyond_their_promises_are_held_to_the_tested_versions():
    for name in ("numba", "blessed"):
        major, minor, *_ = Version(metadata.version(name)).release
        assert metadata.version(name) in requirements()[name]
        assert f"{major}.{minor + 20}" not in requirements()[name]


def test_no_floor_is_below_what_another_library_needs():
    ours = requirements()
    for needed in (Requirement(line) for name in ours for line in metadata.requires(name) or ()):
        if needed.name in ours and not needed.marker:
            (floor,) = (each.version for each in ours[needed.name] if each.operator == ">=")
            assert floor in needed.specifier, needed


def test_no_private_name_of_blessed_is_used():
    names = [name for _, name in pairs() if name.startswith("blessed")]
    assert names and not any("._" in name for name in names)
