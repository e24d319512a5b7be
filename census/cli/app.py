"""The `census` command has a subcommand for each module of `cli.commands`, which defines `command`."""

import gc
import importlib
import pkgutil
import sys
from io import TextIOWrapper
from typing import Annotated, cast

import typer

import census
from census.cli import commands
from census.errors import CensusError
from census.report.failure import failure_text

_LISTED_FIRST = "lookup", "fit", "compare", "convert", "serve"


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sem-census {census.__version__}")
        raise typer.Exit


def _before_command(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A census of linear structural equation models: identifiability, constraints and equivalence."""
    # The imports are done. Scanning their objects for cycles, above all at exit, takes a tenth of a lookup's time.
    gc.freeze()
    gc.set_threshold(50_000)


def build_app(chosen: str | None = None) -> typer.Typer:
    """Return the application. If `chosen` names a command, the others are not imported."""
    app = typer.Typer(
        callback=_before_command, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    modules = {found.name.replace("_", "-"): found.name for found in pkgutil.iter_modules(commands.__path__)}
    for name in [chosen] if chosen in modules else dict.fromkeys([*_LISTED_FIRST, *modules]):
        command = importlib.import_module(f"{commands.__name__}.{modules[name]}").command
        # Without this, the list of commands cuts each summary off at the end of its line.
        app.command(name, short_help=(command.__doc__ or "").partition("\n\n")[0])(command)
    return app


def main() -> None:
    # Reports hold Greek letters and users' names, whatever the locale.
    for stream in sys.stdout, sys.stderr:
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, typer would otherwise replace `$name`, `%name%`, `~` and `*` in a model or a query.
        build_app(next(iter(sys.argv[1:]), None))(prog_name="census", windows_expand_args=False)
    except (CensusError, OSError) as error:
        print(f"census: {failure_text(error)}", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, CensusError) else 1)
