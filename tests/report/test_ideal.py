import pytest
from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

from census.algebra.formula import Formula
from census.algebra.polynomial import covariance_pairs, covariance_ring, evaluate, from_text, normalised, relabel_text
from census.constraints.computed_ideal import plans_within_reach, quick_generators
from census.constraints.formula_checks import cut_out
from census.equivalence.algebraic import same_ideal
from census.graph.label import decode
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.degree import codimension
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.render.data import plain
from census.report.sections import geometry
from census.report.sections.ideal import connected_parts, lean_equivalents
from tests.report.support import WORKER, looked_up
from tests.support import graph, mixed_graphs, random_graph

KEYS = ("ideal", "singularities")
# Six connected nodes: two instruments for a pair of variables, with a tail.
SIX = graph("1->2, 1->3, 2->3, 3->4, 3<->4, 4->5, 3->5, 5->6, 4->6, 3->6, 1->6")


def report(release, mixed, timeout=300):
    return looked_up(release, NamedGraph.numbered(mixed), KEYS, timeout, thorough=True, topics=KEYS)


def assert_fits(record, mixed):
    generators = [from_text(text, covariance_ring(mixed.n)) for text in record["ideal"]["generators"]]
    assert len(generators) >= codimension(mixed)
    assert not any(evaluate(generator, generic_covariance(mixed), PRIME) for generator in generators)
    if witness := record["singularities"] and record["singularities"]["witness"]:
        assert not any(g(*(witness[a][b] for a, b in covariance_pairs(mixed.n))) for g in generators)


@given(mixed_graphs(acyclic=True))
def test_stored_answers_are_in_the_users_labels(release, mixed):
    assert_fits(report(release, mixed, timeout=0), mixed)


@given(st.permutations(range(5)))
def test_a_witness_other_than_the_identity_is_relabelled(release, images):
    [row] = release.select("SELECT max(class_id) AS id FROM singularities WHERE reason = 'search'")
    mixed = decode(row["id"]).relabel(images)
    record = report(release, mixed, timeout=0)
    assert_fits(record, mixed)
    assert "singular at Σ = [[" in record["text"]


def test_parts_that_the_census_holds_need_no_worker(release):
    mixed = graph("1->2, 1->3, 2->3, 3->4, 2<->4, 5->6, 6->7, 9")
    record = report(release, mixed, timeout=0)
    assert_fits(record, mixed)
    assert "29 minimal generators (27 of degree 1, 1 of degree 2, 1 of degree 4)" in record["text"]


def test_six_nodes_are_computed_whatever_their_order(release):
    images = [3, 0, 5, 1, 4, 2]
    record, other = report(release, SIX), report(release, SIX.relabel(images))
    assert_fits(record, SIX)
    assert [relabel_text(text, images) for text in record["ideal"]["generators"]] == other["ideal"]["generators"]
    assert record["singularities"]["status"] == other["singularities"]["status"] == "singular"


def test_an_equivalent_graph_stands_in_for_one_whose_equations_leave_an_unknown():
    mixed = decode(66041565769864)
    equivalent = lean_equivalents(mixed)
    assert [plans_within_reach(graphs)[0].unknowns for graphs in ([mixed], equivalent)] == [1, 0]
    assert all(same_ideal(mixed, other) for other in equivalent)


def test_a_hopeless_graph_is_undecided_without_the_worker(release, monkeypatch):
    monkeypatch.setattr(WORKER, "run", lambda *arguments: pytest.fail("the worker was called"))
    record = report(release, random_graph(1, 30, 0.1, 0.1))
    assert (record["ideal"], record["undecided"]) == (None, ["ideal", "singularities"])


def test_a_complete_graph_has_the_zero_ideal(release):
    record = report(release, random_graph(1, 11, 1, 0, acyclic=True))
    assert record["text"].startswith("Vanishing ideal: zero.") and "is smooth: it has no equations." in record["text"]


def test_a_class_that_is_too_large_says_so(release):
    [row] = release.select("SELECT max(class_id) AS id FROM ideals WHERE terms IS NULL AND len(degrees) = 1")
    record = report(release, decode(row["id"]))
    assert (record["ideal"]["status"], record["ideal"]["generators"]) == ("too_large", None)
    assert record["ideal"]["description"].startswith("eliminate(saturate(ideal(")
    assert "one generator, of degree" in record["text"]
    mixed = decode(row["id"]).relabel([3, 0, 4, 1, 2])
    assert cut_out(list(map(Formula.stored, report(release, mixed)["ideal"]["equations"])), mixed, 1)


INSTRUMENTS = "1->2, 1->3, 2->3, 3->4, 3<->4"


def unrequested(release, mixed):
    """What a full report says, with no time for the worker."""
    return looked_up(release, NamedGraph.numbered(mixed), ["singularities"], 0)["singularities"]


def beside(first, second):
    shifted = ([(a + first.n, b + first.n) for a, b in edges] for edges in (second.directed, second.bidirected))
    edges = ([*ours, *theirs] for ours, theirs in zip((first.directed, first.bidirected), shifted, strict=True))
    return MixedGraph.from_edges(first.n + second.n, *edges)


@pytest.mark.parametrize(
    "text",
    [
        "1->2, 1<->2, 3->4, 3<->4, 5->6",
        "1->2, 1<->2, 1->3, 2->3, 3->4, 4->5, 5->6, 4<->6",
        "1->2, 2->3, 3->1, 4->5, 5->6",
        "1->2, 2->3, 2<->3, 3->4, 4->5, 5->6",
    ],
)
def test_a_full_report_decides_what_is_plainly_smooth(release, text):
    found = unrequested(release, graph(text))
    assert (found["status"], found["reason"]) == ("smooth", "globally_identifiable")


def test_parts_may_be_smooth_on_different_grounds(release):
    [row] = release.select("SELECT min(class_id) AS id FROM singularities WHERE reason = 'concentration_zeros'")
    part = decode(row["id"])
    assert unrequested(release, beside(part, part))["reason"] == "concentration_zeros"
    assert "each of its connected parts" in report(release, beside(part, graph("1->2, 3<->2")), timeout=0)["text"]


@pytest.mark.parametrize("other", ["1->2, 2->3", "1->2, 2->3, 2<->3", INSTRUMENTS])
def test_a_singular_part_gives_the_tangent_cone_of_the_whole_ideal(release, other):
    mixed = beside(graph(INSTRUMENTS), graph(other))
    mixed = mixed.relabel([*range(1, mixed.n, 2), *range(0, mixed.n, 2)])
    found, generators = unrequested(release, mixed), report(release, mixed, timeout=0)["ideal"]["generators"]
    whole = plain(WORKER.run(300, geometry._solve, mixed, list(map(Formula.stored, generators))))
    cones = [
        sorted(str(normalised(from_text(text, covariance_ring(mixed.n)))) for text in each.pop("tangent_cone"))
        for each in (found, whole)
    ]
    assert found == whole and found["reason"] == "identity" and cones[0] == cones[1]


def test_the_witness_of_a_part_is_a_singular_point_of_the_whole(release):
    [row] = release.select("SELECT min(class_id) AS id FROM singularities WHERE reason = 'search'")
    mixed = beside(graph("1->2, 2->3"), decode(row["id"]))
    record = report(release, mixed, timeout=0)
    assert_fits(record, mixed)
    point = [record["singularities"]["witness"][a][b] for a, b in covariance_pairs(mixed.n)]
    generators = [from_text(text, covariance_ring(mixed.n)) for text in record["ideal"]["generators"]]
    assert fmpz_mat([[g.derivative(i)(*point) for i in range(len(point))] for g in generators]).rank() < codimension(
        mixed
    )


def test_only_a_singular_part_outweighs_one_that_is_beyond_reach(release):
    hopeless = random_graph(1, 30, 0.1, 0.1)
    assert unrequested(release, beside(hopeless, graph("1->2"))) is None
    found = unrequested(release, beside(hopeless, graph(INSTRUMENTS)))
    assert (found["status"], found["tangent_cone"]) == ("singular", None)


def test_trees_and_small_hypersurfaces_need_no_worker(release, monkeypatch):
    monkeypatch.setattr(WORKER, "run", lambda *arguments: pytest.fail("the worker was called"))
    nearly_complete = MixedGraph.from_edges(6, [(a, b) for b in range(6) for a in range(b) if (a, b) != (0, 4)])
    for mixed in graph("1->2, 2->3, 3->4, 4->5, 5->6, 7->4, 4->8, 8->9"), nearly_complete:
        assert_fits(looked_up(release, NamedGraph.numbered(mixed), KEYS), mixed)


def test_a_trees_generators_have_the_degrees_of_the_stored_ones(release):
    for row in release.select(
        "SELECT id, class_id FROM graphs WHERE nodes = 5 AND num_directed = 4 AND num_bidirected = 0"
    ):
        if len(connected_parts(mixed := decode(row["id"]))) == 1:
            assert [degree for _, degree, _ in quick_generators(mixed)] == release.row("ideals", row["class_id"])[
                "degrees"
            ]
