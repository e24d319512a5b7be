import networkx as nx
from hypothesis import given

from census.graph.walks import back_door_graph, causal_nodes, outward
from census.kernels.bits import mask_of, members
from tests.support import mixed_graphs


def digraph(g, edges):
    result = nx.empty_graph(g.n, nx.DiGraph)
    result.add_edges_from(edges)
    return result


@given(mixed_graphs(min_nodes=3, max_nodes=7))
def test_causal_nodes_lie_between_the_causes_and_the_outcome_once_the_causes_are_set(g):
    causes, outcome = {0, 1}, 2
    intervened = digraph(g, [(tail, head) for tail, head in g.directed if head not in causes])
    affected = set().union(*(nx.descendants(intervened, cause) for cause in causes))
    between = affected & {outcome, *nx.ancestors(intervened, outcome)}
    assert causal_nodes(g, mask_of(causes), 1 << outcome) == mask_of(between)
    cut = back_door_graph(g, mask_of(causes), mask_of(between))
    assert not any(nx.has_path(digraph(g, cut.directed), cause, outcome) for cause in causes)
    assert all(tail in causes and head in between for tail, head in set(g.directed) - set(cut.directed))


@given(mixed_graphs(max_nodes=7))
def test_outward_yields_the_layers_of_a_breadth_first_search(g):
    layers = nx.bfs_layers(digraph(g, g.directed + g.bidirected).to_undirected(), 0)
    assert [list(members(layer)) for layer in outward(g, 1)] == list(map(sorted, layers))[1:]
