from math import factorial

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from census.errors import InputError
from census.formats.edges import edge_text, read_edges
from census.graph.canonical import bit_images, canonical, graph_of_id
from census.graph.counting import graphs_by_edges, labelled_graphs
from census.graph.enumeration import list_digraphs
from census.graph.label import decode, encode
from census.graph.mixed import MixedGraph, NamedGraph
from census.graph.symmetry import automorphism_count
from census.store.sample import sample_rows
from tests import support
from tests.support import graph, mixed_graphs


def matcher(first, second):
    def as_networkx(g):
        result = nx.MultiDiGraph()
        result.add_nodes_from(range(g.n))
        result.add_edges_from((a, b, "directed", {}) for a, b in g.directed)
        result.add_edges_from((*pair, "bidirected", {}) for a, b in g.bidirected for pair in [(a, b), (b, a)])
        return result

    return nx.isomorphism.MultiDiGraphMatcher(
        as_networkx(first), as_networkx(second), edge_match=lambda a, b: a.keys() == b.keys()
    )


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ("1", 1),
        ("1->2", 0b1_10_0),
        ("1->2, 2->3, 2<->3", 0b1_100100_001),
        ("1->2, 2->3, 3->1", 0b1_100110_000),
        ("6->5, 1<->2, 3, 4", 0b1_100000000000000000000000000000_000000000100000),
    ],
)
def test_ids_never_change(edges, expected):
    assert canonical(graph(edges)).id == expected


@given(mixed_graphs(max_nodes=6), st.randoms(use_true_random=False))
def test_an_id_ignores_labels_and_decodes_to_the_graph(g, rng):
    found = canonical(g)
    assert decode(encode(g)) == g
    assert canonical(g.relabel(rng.sample(range(g.n), g.n))).id == found.id
    assert graph_of_id(found.id) == g.relabel(found.images)
    assert found.automorphisms == automorphism_count(g) == len(list(matcher(g, g).isomorphisms_iter()))


def test_ids_on_three_nodes_are_the_isomorphism_classes(release):
    by_id = {}
    for g in support.labelled_graphs(3):
        assert matcher(g, by_id.setdefault(canonical(g).id, g)).is_isomorphic()
    assert len(by_id) == sum(graphs_by_edges(3))
    assert sorted(by_id) == [row["id"] for row in release.select("SELECT id FROM graphs WHERE nodes = 3 ORDER BY id")]


@pytest.mark.parametrize("number", [0, 2, 7, 10, 16, 2**46, -1])
def test_other_numbers_are_not_ids(number):
    with pytest.raises(InputError, match="not a census id"):
        graph_of_id(number)


def test_the_edges_column_is_the_graph_of_the_id(release):
    rows = sample_rows(release, "graphs", "id", 60) + release.select("FROM graphs WHERE nodes <= 3")
    for row in rows:
        assert row["edges"] == edge_text(NamedGraph.numbered(decode(row["id"])))
        assert read_edges(row["edges"]).graph == decode(row["id"])


def test_counts_without_enumeration_are_the_published_ones():
    assert [sum(graphs_by_edges(n)) for n in range(1, 7)] == [1, 6, 104, 11_592, 9_044_224, 48_959_232_896]
    assert sum(graphs_by_edges(6)[:16]) == 65_008_441 + 811_689_860
    assert labelled_graphs(4, True, 18) == 34_752
    assert labelled_graphs(5, False, 30) == 2**30


@pytest.mark.parametrize(("acyclic", "expected"), [(False, [1, 3, 16, 218]), (True, [1, 2, 6, 31])])
def test_digraphs(acyclic, expected):
    assert [len(list_digraphs(n, bit_images(n), acyclic, 99)[0]) for n in range(1, 5)] == expected


def test_automorphisms_of_larger_graphs():
    assert automorphism_count(MixedGraph.from_edges(40)) == factorial(40)
    assert automorphism_count(MixedGraph.from_edges(10, [], nx.petersen_graph().edges)) == 120
    assert automorphism_count(MixedGraph.from_edges(30, [(v, (v + 1) % 30) for v in range(30)])) == 30
    # Colour refinement alone cannot tell a hexagon from two triangles.
    rings = nx.disjoint_union_all([nx.cycle_graph(6), nx.cycle_graph(3), nx.cycle_graph(3)])
    assert automorphism_count(MixedGraph.from_edges(12, [], rings.edges)) == 12 * 72
