from typing import Annotated

import typer

from census.cli.options import Graph, Json
from census.cli.output import print_answer
from census.formats.read import read_graph
from census.report import tools, tools_text


def command(
    graph: Graph,
    expand: Annotated[
        bool,
        typer.Option("--expand", help=f"Write out Tian's map for components of up to {tools.EXPANDED_NODES} nodes."),
    ] = False,
    as_json: Json = False,
) -> None:
    """List the mixed components of a graph, each with Tian's map to its covariance matrix.

    Example: census components 'a -> b -> c -> d, a -> c, b <-> d'
    """
    answer = tools.components(read_graph(graph), expand)
    print_answer(answer, as_json, tools_text.components)
