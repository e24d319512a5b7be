"""Singular and numba may be absent, since `pip install` leaves them out on systems that they have no build for."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from census.errors import CensusError

_MODULES = {"Singular": "passagemath_singular", "numba": "numba"}


class MissingLibrary(CensusError):
    """A computation needs a library that cannot be loaded.

    It is no LimitReached, which a build would store as a fact about a graph. `Budget` turns it into one for reports.
    """


def _reason(library: str) -> str:
    if library == "Singular" and sys.platform == "win32":
        return "has no build for Windows; use WSL"
    if library == "numba" and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        return "has no build for Intel Macs; use Linux"
    return "is not installed or cannot be loaded; install sem-census again, on Linux, WSL or an Apple silicon Mac"


@contextmanager
def importing(library: str, purpose: str = "this") -> Iterator[None]:
    """Turn the failure of a library's imports into a message for users."""
    try:
        yield
    except ImportError as error:
        raise MissingLibrary(f"{purpose} needs {library}, which {_reason(library)}") from error


def require_all(purpose: str) -> None:
    """Raise MissingLibrary unless both are installed. They are not loaded, since Singular would take over Ctrl+C."""
    for library, module in _MODULES.items():
        with importing(library, purpose):
            if not find_spec(module):
                raise ModuleNotFoundError(module)
