"""Runs a stage as a command: `python -m census.stages.NAME`, with the arguments of its `run`."""

from collections.abc import Callable

import typer


def main(run: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(run)
    app()
