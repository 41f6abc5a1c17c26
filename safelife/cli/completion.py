"""Tab completion of the names that are not files."""

import glob
from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _among(names: Callable[[], Iterable[str]]) -> Completer:
    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
        found = [name for name in names() if name.startswith(typed)]
        if not found:
            return [CompletionItem(typed, type="file")]
        # A shell that is asked for files drops the other answers, so they are listed here.
        paths = glob.glob(glob.escape(typed) + "*")  # noqa: PTH207
        return [CompletionItem(name) for name in sorted({*found, *paths})]

    return complete


def _presets() -> list[str]:
    from safelife.files.built_in import ROOM_NAMES, built_in_presets

    return [*built_in_presets(), *ROOM_NAMES]


def _levels() -> list[str]:
    from safelife.files.built_in import built_in_names

    suites = [name for name in built_in_names() if "/" not in name or name.startswith("benchmarks")]
    return [*suites, *_presets(), "daily"]


def _tasks() -> Iterable[str]:
    from safelife.rl.training.tasks import TASKS

    return TASKS


def _agents() -> Iterable[str]:
    from safelife.rl.evaluation.agents import NAMED_AGENTS, TRAINED_AGENTS

    return [*NAMED_AGENTS, *TRAINED_AGENTS]


levels, presets, agents = _among(_levels), _among(_presets), _among(_agents)
tasks = _among(_tasks)
