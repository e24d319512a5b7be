"""Runs a stage as a command: `python -m census.stages.NAME`, with the arguments of its `run`."""

import faulthandler
import sys
from collections.abc import Callable

import typer

from census.errors import CensusError


def main(run: Callable[..., None]) -> None:
    """A failure leaves its cause in the job's log."""
    faulthandler.enable()
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(run)
    try:
        app()
    except MemoryError:
        sys.exit("The job ran out of memory.")
    except (CensusError, OSError) as error:
        sys.exit(f"The job failed: {error}")
