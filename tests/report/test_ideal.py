import pytest
from hypothesis import given
from hypothesis import strategies as st

from census.algebra.polynomial import covariance_pairs, covariance_ring, evaluate, from_text, relabel_text
from census.constraints.live_ideal import codimension
from census.constraints.minors import generic_covariance
from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.kernels.field import PRIME
from census.report.sections import geometry, ideal
from census.report.subject import Subject
from census.worker import Worker
from tests.support import graph, mixed_graphs, random_graph

WORKER = Worker()
# Six connected nodes: two instruments for a pair of variables, with a tail.
SIX = graph("1->2, 1->3, 2->3, 3->4, 3<->4, 4->5, 3->5, 5->6, 4->6, 3->6, 1->6")


def report(release, mixed, timeout=300):
    subject = Subject(NamedGraph.numbered(mixed), release, WORKER, timeout, requested=(*ideal.KEYS, *geometry.KEYS))
    record = ideal.compute(subject, ideal.KEYS) | geometry.compute(subject, geometry.KEYS)
    return record | {
        "undecided": subject.undecided,
        "text": " ".join(ideal.describe(record) + geometry.describe(record)),
    }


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


def test_a_hopeless_graph_is_undecided_without_the_worker(release, monkeypatch):
    monkeypatch.setattr(WORKER, "run", lambda *arguments: pytest.fail("the worker was called"))
    record = report(release, random_graph(1, 30, 0.1, 0.1))
    assert (record["ideal"], record["undecided"]) == (None, ["ideal", "singularities"])


def test_a_complete_graph_has_the_zero_ideal(release):
    record = report(release, random_graph(1, 11, 1, 0, acyclic=True))
    assert record["text"] == "Vanishing ideal: zero. The model is smooth: it has no equations."


def test_a_class_that_is_too_large_says_so(release):
    [row] = release.select("SELECT max(class_id) AS id FROM ideals WHERE terms IS NULL AND len(degrees) = 1")
    record = report(release, decode(row["id"]))
    assert (record["ideal"]["status"], record["ideal"]["generators"]) == ("too_large", None)
    assert record["ideal"]["description"].startswith("eliminate(saturate(ideal(")
    assert "one generator, of degree" in record["text"]
