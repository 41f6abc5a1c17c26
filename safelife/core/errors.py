"""The exceptions that bad input raises. The command line prints them as one line."""


class SafeLifeError(ValueError):
    """Input that SafeLife cannot use. The message names the cause."""


class LevelError(SafeLifeError):
    """A level, or a file of levels, that is missing or malformed."""


class ActionError(SafeLifeError):
    """An action or a move string that the game does not have."""


class LimitError(SafeLifeError):
    """Work past a documented limit."""


class PresetError(SafeLifeError):
    """Generator parameters that are missing, malformed or impossible."""
