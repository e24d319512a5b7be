from typing import Annotated

import typer

from census.cli.node_sets import HELP, read_nodes
from census.cli.options import Graph, Json
from census.cli.output import print_answer
from census.formats.read import read_graph
from census.report import tools, tools_text


def command(
    graph: Graph,
    rows: Annotated[str, typer.Argument(help=HELP)],
    columns: Annotated[str, typer.Argument(help=HELP)],
    as_json: Json = False,
) -> None:
    """Give the rank of a submatrix of the covariance matrix, with the treks and the cut that prove it.

    Example: census trek-separation 'u -> x, v -> x, x -> y, x <-> y' u,v x,y
    """
    named = read_graph(graph)
    answer = tools.trek_separation(named, read_nodes(rows, named), read_nodes(columns, named))
    print_answer(answer, as_json, tools_text.trek_separation)
