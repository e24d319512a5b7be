import networkx as nx
from hypothesis import given

from census.graph.decompose import mixed_components
from census.kernels.bits import members
from tests.identify.by_definition import digraph
from tests.support import mixed_graphs


@given(mixed_graphs(max_nodes=9))
def test_components_are_those_of_definition_6_1_and_share_the_edges_out(g):
    joined = nx.Graph(g.bidirected)
    for cycle in nx.strongly_connected_components(digraph(g)):
        nx.add_path(joined, cycle)
    components = list(mixed_components(g))
    assert {frozenset(members(c.block)) for c in components} == set(map(frozenset, nx.connected_components(joined)))
    for kind in ("directed", "bidirected"):
        edges = [(c.nodes[a], c.nodes[b]) for c in components for a, b in getattr(c.graph, kind)]
        assert tuple(sorted(edges)) == getattr(g, kind)
    assert g.acyclic == nx.is_directed_acyclic_graph(digraph(g))


@given(mixed_graphs(max_nodes=12))
def test_ancestors_and_descendants_are_those_of_networkx(g):
    for ours, theirs in (g.ancestors, nx.ancestors), (g.descendants, nx.descendants):
        assert [set(members(nodes)) for nodes in ours] == [{node} | theirs(digraph(g), node) for node in range(g.n)]
