"""Say why a graph is not globally identifiable: a directed cycle, or the subgraph of Theorem 7.3."""

from typing import Literal, NotRequired, TypedDict

from census.criteria.global_id import obstruction
from census.graph.mixed import NamedGraph
from census.graph.walks import shortest_cycle
from census.kernels.bits import members


class Obstruction(TypedDict):
    kind: Literal["cycle", "subgraph"]
    nodes: list[str]
    sink: NotRequired[str]


def named_obstruction(named: NamedGraph) -> Obstruction | None:
    """Return the obstruction in the graph's own names, or None if it is globally identifiable."""
    graph, names = named.graph, named.names
    if not graph.acyclic:
        start = next(node for node in range(graph.n) if graph.parents[node] & graph.descendants[node])
        return {"kind": "cycle", "nodes": [names[node] for node in shortest_cycle(graph, start, graph.parents[start])]}
    if nodes := obstruction(graph.parents, graph.siblings):
        sink = next(node for node in members(nodes) if not graph.children[node] & nodes)
        return {"kind": "subgraph", "nodes": [names[node] for node in members(nodes)], "sink": names[sink]}
    return None
