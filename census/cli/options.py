"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

_GRAPH_HELP = "Edge text, a census id, a file, or - for standard input."

Graph = Annotated[str, typer.Argument(metavar="GRAPH", help=_GRAPH_HELP)]
OptionalGraph = Annotated[str | None, typer.Argument(metavar="[GRAPH]", help=_GRAPH_HELP)]
Data = Annotated[
    Path | None,
    typer.Option("--data", envvar="CENSUS_DATA", help="A census that `census build` made; by default, the release."),
]
Decimal = Annotated[str | None, typer.Option(help="The decimal mark, . or , where the file leaves it in doubt.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Timeout = Annotated[float, typer.Option(min=0, help="Seconds allowed for costly computations on one graph.")]
