"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Graph = Annotated[str, typer.Argument(metavar="GRAPH", help="Edge text, a census id, a file, or - for standard input.")]
Data = Annotated[
    Path | None,
    typer.Option("--data", envvar="CENSUS_DATA", help="A census that `census build` made; by default, the release."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Timeout = Annotated[float, typer.Option(min=0, help="Seconds allowed for costly computations on one graph.")]
