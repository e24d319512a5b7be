"""Failures as HTTP statuses and messages."""

from census.errors import InputError, LimitReached
from census.report.failure import failure_text
from census.web.pool import Overloaded


class Absent(InputError):
    """The address is well formed, but names nothing."""


def status_of(error: Exception) -> int:
    statuses = (Absent, 404), (InputError, 400), (LimitReached, 422), (Overloaded, 503)
    return next((status for kind, status in statuses if isinstance(error, kind)), 500)


def message_of(error: Exception) -> str:
    if isinstance(error, LimitReached):
        return f"{error}; the `census` command can be given longer than this server allows"
    return failure_text(error)
