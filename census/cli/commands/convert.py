import sys
from typing import Annotated

import typer

from census.cli.options import Graph
from census.formats import read, write


def command(
    graph: Graph,
    to: Annotated[
        str,
        typer.Option(
            metavar="FORMAT", help=f"One of {', '.join(write.FORMATS)}.", autocompletion=lambda: write.FORMATS
        ),
    ],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="FORMAT", help=f"One of {', '.join(read.FORMATS)}; by default it is detected."),
    ] = None,
) -> None:
    """Write a graph for another tool, or draw it.

    Example: census convert 'z -> x -> y, x <-> y' --to lavaan
    """
    named = read.read_graph(graph, source)
    for note in named.notes:
        print(note, file=sys.stderr)
    print(write.write_text(named, to), end="")
