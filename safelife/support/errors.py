"""The exceptions that bad input raises. The command line prints them as one line."""

from safelife.support.text import printable


class SafeLifeError(ValueError):
    """Input that SafeLife cannot use. The message names the cause."""


class LevelError(SafeLifeError):
    """A level, or a file of levels, that is missing or malformed."""


class MissingLevels(LevelError):
    """Nothing has that name."""


class ActionError(SafeLifeError):
    """An action or a move string that the game does not have."""


class LimitError(SafeLifeError):
    """Work past a documented limit."""


class PresetError(SafeLifeError):
    """Generator parameters that are missing, malformed or impossible."""


class MissingExtra(SafeLifeError, ImportError):
    """An optional library is not installed. The message says how to install it."""


class RelaxedPattern(UserWarning):
    """A pattern could not be made as its parameters asked."""


# What is told to the user in a line, as it is no bug: bad input, or a machine short of something.
FAULTS = (SafeLifeError, OSError, MemoryError)


def describe_error(error: BaseException) -> str:
    """One safe line, without Python's error numbers."""
    if isinstance(error, MemoryError):
        return "there is not enough memory for this"
    if isinstance(error, OSError) and error.strerror:
        return printable(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        )
    return printable(str(error))
