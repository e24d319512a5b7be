"""The failures that users are told about in one line, without a traceback."""


class CensusError(Exception):
    """The question could not be answered, through no fault of its input."""

    exit_status = 1


class InputError(CensusError, ValueError):
    """The input is wrong, ambiguous or past a stated limit."""

    exit_status = 2


class LimitReached(CensusError):
    """A computation stopped at its limit on work, time or memory; its answer is undecided."""
