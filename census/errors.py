"""Users are told of these failures in one line, without a traceback."""

import re

CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class CensusError(Exception):
    """The question could not be answered, through no fault of its input."""

    exit_status = 1


class InputError(CensusError, ValueError):
    """The input is wrong, ambiguous or past a stated limit."""

    exit_status = 2


class LimitReached(CensusError):
    """A computation stopped at its limit on work, time or memory; its answer is undecided."""


def excerpt(text: str, length: int = 80) -> str:
    """Quote input for a message: on one line, short, and unable to steer a terminal."""
    shown = CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], " ".join(text[: 4 * length].split()))
    if not shown:
        return "(blank)"
    return f"`{shown}`" if len(shown) <= length else f"`{shown[:length]}...`"
