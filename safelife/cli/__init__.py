"""The `safelife` command. Commands import what they need when run, so that help is instant."""

import io
import os
import sys
from collections import Counter
from typing import Any

import click

from safelife import __version__
from safelife.cli.check import check
from safelife.cli.convert import convert
from safelife.cli.diff import diff
from safelife.cli.edit import edit
from safelife.cli.evaluate import evaluate
from safelife.cli.generate import generate
from safelife.cli.play import play
from safelife.cli.playtest import playtest
from safelife.cli.replay import replay
from safelife.cli.score import score
from safelife.cli.show import show
from safelife.cli.solve import solve
from safelife.cli.sweep import sweep
from safelife.cli.train import train
from safelife.support.errors import FAULTS, SafeLifeError, describe_error


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Click would take the last of a repeated option, and drop the others without a word."""
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            inner = click.Context(command, ctx, name, resilient_parsing=True)
            for option, count in Counter(command.make_parser(inner).parse_args(rest[:])[2]).items():
                if (
                    count > 1
                    and isinstance(option, click.Option)
                    and not (option.is_flag or option.multiple)
                ):
                    raise SafeLifeError(f"{option.opts[-1]} is given {count} times; give it once")
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        """Bad input gets one line and no traceback."""
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if isinstance(error, click.BadParameter):
                error.ctx = None  # drops the usage lines, which say nothing about a bad value
            raise
        except BrokenPipeError:
            raise
        except FAULTS as error:
            failure = click.ClickException(describe_error(error))
            # As with `diff` and `grep`, 1 is the answer "problems found", so trouble is 2.
            failure.exit_code = 2 if ctx.invoked_subcommand in ("check", "diff") else 1  # type: ignore[misc]
            raise failure from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="safelife")
def main() -> None:
    """SafeLife: a puzzle world on Conway's Life, for people and for AI-safety research.

    \b
    Examples:
      safelife play
      safelife show puzzles --level 2

    \b
    For Tab completion, add this to ~/.bashrc (or the same with zsh to ~/.zshrc):
      eval "$(_SAFELIFE_COMPLETE=bash_source safelife)"
    """
    # On Windows a pipe has a small code page, in which a star or a level's name may be missing.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # POT would import every array library that it finds, at seconds apiece.
    for backend in ("PYTORCH", "JAX", "CUPY", "TENSORFLOW"):
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")
    # That is for debugging other programs' kernels. Ours cannot run uncompiled.
    os.environ.pop("NUMBA_DISABLE_JIT", None)
    # Nothing here multiplies large matrices, and idle BLAS threads slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


for command in (
    *(play, replay, show, score, edit, check, solve, convert, diff),
    *(generate, playtest, evaluate, train, sweep),
):
    main.add_command(command)
