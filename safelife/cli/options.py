"""Options that mean the same in every command."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from safelife.support.errors import SafeLifeError


class NumberRange(click.FloatRange):
    """Click's own range lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def _all_cores(_: click.Context, __: click.Parameter, workers: int | None) -> int:
    from safelife.support.workers import core_count

    return workers or core_count()


PATH = click.Path(path_type=Path, readable=False)

level = click.option("--level", metavar="NAME|N", help="One level, by name or by number from 1.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Fixes all randomness."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
_ASCII = click.option(
    "--ascii", "ascii_only", is_flag=True, envvar="SAFELIFE_ASCII", help="Draw in plain ASCII."
)
_NO_COLOR = click.option("--no-color", is_flag=True, help="Draw without colour, as NO_COLOR does.")
workers = click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    callback=_all_cores,
    help="The most processes to use; by default, one for each core.",
)
force = click.option("-f", "--force", is_flag=True, help="Replace the output file if it exists.")
effort = click.option(
    "--effort",
    type=NumberRange(0, 1000, min_open=True),
    default=1.0,
    metavar="X",
    help="The planner's budget of work; 1 by default. The same effort gives the same answer.",
)


def display(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --ascii and --no-color, which the command takes as keywords for `Terminal`."""
    return _ASCII(_NO_COLOR(command))


def refuse(reason: str, *names: str) -> None:
    """For options that would have no effect. They are named as the command's parameters are."""
    context = click.get_current_context()
    for parameter in context.command.params:
        typed = context.get_parameter_source(parameter.name or "") == ParameterSource.COMMANDLINE
        if typed and parameter.name in names:
            raise SafeLifeError(f"{parameter.opts[-1]} does not apply {reason}")
