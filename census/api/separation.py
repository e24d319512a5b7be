"""These functions find treks, separations and mixed components. Each returns its command's JSON."""

from typing import Any

from census.api.arguments import GraphLike, Node, Nodes, model_of, named_graph, node_names
from census.render.data import plain
from census.report import tools


def trek_rule(graph: GraphLike, pair: tuple[Node, Node] | None = None, treks: bool = False) -> dict[str, Any]:
    """Return every observed covariance, or that of a `pair`, in terms of the parameters; with `treks`, list those too.

    >>> census.trek_rule("x -> m -> y", pair=("x", "y"))["covariances"][0]["formula"]
    'l_1_2*l_2_3*w_1_1'
    """
    return plain(tools.trek_rule(model_of(graph), node_names(pair) if pair else None, treks))


def components(graph: GraphLike, expand: bool = False) -> dict[str, Any]:
    """Return the mixed components of a mixed graph; with `expand`, write out Tian's map for the small ones.

    >>> [each["block"] for each in census.components("z -> x -> y, x <-> y")["components"]]
    [['z'], ['x', 'y']]
    """
    return plain(tools.components(named_graph(graph, "`components`"), expand))


def d_separation(graph: GraphLike, first: Nodes, second: Nodes, given: Nodes = ()) -> tools.DSeparation:
    """Return whether `given` d-separates `first` from `second`, with an open walk and a smallest set that does.

    >>> answer = census.d_separation("x -> m -> y", "x", "y")
    >>> answer["separated"], answer["walk"], answer["smallest_separator"]
    (False, 'x -> m -> y', ['m'])
    """
    return tools.d_separation(model_of(graph), node_names(first), node_names(second), node_names(given))


def trek_separation(graph: GraphLike, rows: Nodes, columns: Nodes) -> tools.TrekSeparation:
    """Return the rank of the covariances between `rows` and `columns`, with the treks and the cut that prove it.

    >>> census.trek_separation("x -> m -> y", ["x", "m"], ["m", "y"])["rank"]
    1
    """
    return tools.trek_separation(model_of(graph), node_names(rows), node_names(columns))
