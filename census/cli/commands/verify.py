from pathlib import Path
from typing import Annotated

import typer

from census.cli.options import Data
from census.errors import CensusError
from census.store.reader import Census

_SHOWN = 20


def command(
    directory: Annotated[Path | None, typer.Argument(help="The census; by default, the release.")] = None,
    data: Data = None,
) -> None:
    """Check a census: checksums, counting identities, theorems that tie columns together, and recomputed samples.

    Example: census verify results
    """
    from census.verify import verify

    census, failures = Census(directory or data), []
    for name, problems in verify(census):
        outcome = "skipped: the census lacks its tables" if problems is None else "FAILED" if problems else "ok"
        print(f"{name:<16}{outcome}", *(f"  {problem}" for problem in (problems or [])[:_SHOWN]), sep="\n", flush=True)
        failures += problems or []
    if failures:
        raise CensusError(
            f"{census.directory} failed verification with {len(failures)} problem(s); first: {failures[0]}"
        )
