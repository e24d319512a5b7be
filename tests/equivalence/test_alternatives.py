from collections import defaultdict
from itertools import combinations, permutations, product

import pytest

from census.equivalence.algebraic import same_ideal
from census.equivalence.alternatives import alternatives, edge_count
from census.formats.read import model_from_text
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.general.verdict import Verdict
from census.report.subject import Subject
from tests.causal.oracle import with_hidden
from tests.report.support import WORKER, looked_up
from tests.support import graph, needs_shared, published, random_graph

WORK = 225_000
MEASURED = "f =~ a1 + a2 + a3\n g =~ b1 + b2 + b3\n h =~ c1 + c2 + c3\n"


def pattern(dag):
    """The skeleton and the unshielded colliders, which settle a DAG's Markov class."""
    skeleton = frozenset(map(frozenset, dag.directed))
    colliders = [(a, b, c) for (a, c), (b, d) in combinations(dag.directed, 2) if c == d and {a, b} not in skeleton]
    return skeleton, frozenset(colliders)


def test_the_dags_are_the_markov_class_whatever_the_limit():
    for dag in (g for seed in range(80) if len((g := random_graph(seed, 7, 0.35, 0, acyclic=True)).directed) <= 8):
        turned = (MixedGraph.from_edges(7, edges) for edges in product(*((e, e[::-1]) for e in dag.directed)))
        expected = {each for each in turned if pattern(each) == pattern(dag) and each.acyclic}
        found = alternatives(with_hidden(dag), 0)
        assert set(found.graphs) == expected and found.dags == len(expected)
        assert found.reversible == [e for e in dag.directed if any(e not in each.directed for each in expected)]


def test_each_graph_found_has_the_same_ideal():
    others = 0
    for g in (random_graph(seed, 7, 0.3 if seed % 2 else 0.2, 0.1, seed % 2) for seed in range(40)):
        graphs = alternatives(with_hidden(g), 25_000).graphs
        assert len(set(graphs)) == len(graphs) and all(same_ideal(g, other) for other in graphs[::3])
        others += len(graphs) - 1
    assert others > 200


def test_a_finished_search_has_all_the_sparsest_graphs_of_the_census(release):
    finished = 0
    for g in (random_graph(seed, 5, 0.3 if seed % 2 else 0.2, 0.1, seed % 2) for seed in range(50)):
        row = Subject(NamedGraph.numbered(g), release, WORKER).class_row("class_properties")
        if (found := alternatives(with_hidden(g), 60_000)).finished:
            assert sum(edge_count(each) == row["fewest_edges"] for each in found.graphs) == row["sparsest_members"]
            finished += 1
    assert finished > 15


@needs_shared
def test_the_acyclic_graphs_found_are_in_the_published_class():
    classes = defaultdict(set)
    for g, row in published("van_ommen_mooij_4_nodes.tsv.gz"):
        classes[row["class"]].add(g)
    for members in list(classes.values())[::8]:
        start = min(members, key=lambda g: (edge_count(g), g.parents, g.siblings))
        assert {each for each in alternatives(with_hidden(start), 25_000).graphs if each.acyclic} <= members


def test_a_cycle_may_run_the_other_way():
    found = alternatives(with_hidden(graph("1->2, 2->3, 3->4, 4->5, 5->6, 6->1, 7->1")), WORK)
    assert graph("2->1, 3->2, 4->3, 5->4, 6->5, 1->6, 7->6") in found.graphs


def named(model, edges):
    return {(model.names[a], model.names[b]) for a, b in edges}


@pytest.mark.parametrize(
    ("structure", "reversible"),
    [
        ("g ~ f\n h ~ g", {("f", "g"), ("g", "h")}),
        ("h ~ f + g\n f ~~ 0*g", set()),
        ("g ~ b*f\n h ~ b*g", set()),
        ("g ~ f\n h ~ 0.5*g", {("f", "g")}),
        ("g ~ f\n h ~ g\n f ~~ 1*f", set()),
    ],
)
def test_a_factor_model_changes_only_where_its_structural_part_is_free(structure, reversible):
    model = model_from_text(MEASURED + structure)
    assert named(model, alternatives(model, WORK).reversible) == reversible


def test_the_equivalents_of_a_factor_model_keep_its_loadings_and_its_degrees_of_freedom():
    model = model_from_text(MEASURED + "g ~ f + x\n h ~ g + f\n a1 ~~ b1")
    graphs, loadings = alternatives(model, WORK).graphs, {cell.nodes for cell in model.cells if cell.loading}
    assert len(graphs) > 2
    for each in graphs[:20]:
        assert loadings <= set(each.directed) and same_ideal(each, model.diagram)
        assert Verdict(with_hidden(each, model.latent)).dimension == Verdict(model).dimension


def test_a_vast_class_is_cut_but_all_its_reversible_arrows_are_named(release):
    chain = MixedGraph.from_edges(100, [(node, node + 1) for node in range(0, 100, 2)])
    record = looked_up(release, NamedGraph.numbered(chain), ["equivalents"], topics=["equivalents"])
    found = record["equivalents"]
    assert (len(found["reversible"]), found["dags"], found["search_finished"]) == (50, None, False)
    assert "2 -> 1 in place of 1 -> 2 *" in record["text"] and "cut at its limit" in record["text"]


def test_only_globally_identifiable_graphs_are_said_to_have_the_same_model(release):
    triangle = NamedGraph.numbered(graph("1->2, 1->3, 2->3", 6))
    found = looked_up(release, triangle, ["equivalents"], thorough=True)["equivalents"]
    proved = {
        frozenset(map(tuple, g["directed"])): same
        for g, same in zip(found["graphs"], found["same_model"], strict=True)
        if not g["bidirected"]
    }
    for a, b, c in permutations("123"):
        assert proved[frozenset([(a, b), (a, c), (b, c)])] and proved[frozenset([(a, b), (b, c), (c, a)])] is None


def test_each_arrow_said_to_be_replaceable_is_so_in_a_graph_that_a_long_search_finds():
    for dag in (random_graph(seed, 6, 0.3, 0, acyclic=True) for seed in range(30)):
        quick, long = alternatives(with_hidden(dag), 0), alternatives(with_hidden(dag), 100_000)
        for a, b in quick.as_covariance if long.finished else ():
            assert any(g.siblings[a] >> b & 1 and {(a, b), (b, a)}.isdisjoint(g.directed) for g in long.graphs)
