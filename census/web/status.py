"""Turn failures into HTTP statuses and messages."""

import sys
from pathlib import Path

from census.errors import InputError, LimitReached
from census.report.failure import failure_text
from census.resources import PACKAGE
from census.web.pool import Overloaded


class Absent(InputError):
    """The address is well formed, but names nothing."""


def status_of(error: Exception) -> int:
    statuses = (Absent, 404), (InputError, 400), (LimitReached, 422), (Overloaded, 503)
    return next((status for kind, status in statuses if isinstance(error, kind)), 500)


def message_of(error: Exception, directory: Path) -> str:
    """Return what a visitor is told, without the server's paths. The census is in `directory`."""
    if isinstance(error, LimitReached):
        return f"{error}, and this server allows no more"
    message = failure_text(error)
    for folder in directory, PACKAGE.parent, sys.prefix:
        message = message.replace(str(folder), "…")
    return message
