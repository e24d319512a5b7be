"""Failures as HTTP statuses and messages."""

from census.errors import InputError, LimitReached
from census.web.pool import Overloaded

_LONGEST_MESSAGE = 1100


class Absent(InputError):
    """The address is well formed, but names nothing."""


def status_of(error: Exception) -> int:
    statuses = (Absent, 404), (InputError, 400), (LimitReached, 422), (Overloaded, 503)
    return next((status for kind, status in statuses if isinstance(error, kind)), 500)


def message_of(error: Exception) -> str:
    if isinstance(error, LimitReached):
        return f"{error}; the `census` command can be given longer than this server allows"
    message = str(error)  # DuckDB quotes a faulty token whole
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:_LONGEST_MESSAGE]}..."
