"""Faults that a user can mend. Each message is one line: the place, what happened, what to do."""


class ChemextractError(Exception):
    """Shown by the commands as one line, without a traceback."""


class UsageError(ChemextractError):
    """A wrong flag, config, model or missing extra: nothing can be done. Exit status 2."""


class InputError(ChemextractError):
    """One file or record is at fault: the rest can still be done. Exit status 1."""
