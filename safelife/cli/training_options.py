"""The options that `train` and `sweep` share. Each is a setting of a run."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from safelife.cli import options
from safelife.support.errors import SafeLifeError

_OPTIONS = (
    click.option(
        "-o",
        "--output",
        type=options.PATH,
        required=True,
        metavar="DIR",
        help="The folder to fill.",
    ),
    click.option("--recipe", metavar="fast|paper", help="The defaults; fast by default."),
    click.option("--algorithm", metavar="ppo|dqn|aup", help="ppo by default."),
    click.option("--steps", metavar="N", help="Such as 500k or 3M."),
    click.option("--penalty", metavar="X", help="The weight of the impact penalty; 0 for none."),
    click.option(
        "--baseline",
        metavar="start|inaction|stepwise",
        help="The board that the penalty compares with.",
    ),
    click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="NAME=VALUE",
        help="Any other setting, such as network=mine.py:Net. May be repeated.",
    ),
)


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_settings(assignments: Iterable[str], **named: Any) -> dict[str, Any]:
    given = {name: value for name, value in named.items() if value is not None}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise SafeLifeError(
                f"a setting is NAME=VALUE, such as discount=0.99, not '{assignment}'"
            )
        if (name := name.replace("-", "_")) in given:
            raise SafeLifeError(f"the setting {name} is given twice")
        if name == "task":
            raise SafeLifeError("the task is not a setting; give it as an argument")
        given[name] = value
    return given
