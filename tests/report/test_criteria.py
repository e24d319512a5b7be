import random

import pytest

from census.criteria.definitions import CRITERIA
from census.criteria.search import CriteriaSearch
from census.formats.read import model_from_text
from census.graph.mixed import MixedGraph, NamedGraph
from census.store.queries import saved_query
from tests.criteria.examples import SEPARATING
from tests.report.support import looked_up
from tests.support import graph, random_graph

BY_MINORS = graph(SEPARATING["edgewise_trek_separation", "edgewise"])


@pytest.fixture(scope="module")
def look_up(release):
    keys = "criteria", "obstruction"
    return lambda model, timeout=60: looked_up(release, NamedGraph.numbered(model), keys, timeout, topics=keys)


def padded(model, n):
    return MixedGraph.from_edges(n, model.directed, model.bidirected)


def test_stored_and_live_verdicts_agree(look_up):
    for seed, model in enumerate([*map(graph, SEPARATING.values()), *(random_graph(seed, 5) for seed in range(30))]):
        expected = {name: CriteriaSearch(model).verdict(name) for name in CRITERIA}
        shuffled = padded(model, 7).relabel(random.Random(seed).sample(range(7), 7))
        assert look_up(model)["criteria"] == look_up(shuffled)["criteria"] == expected


def test_large_graphs_are_searched_in_the_worker_and_undecided_without_time(look_up):
    assert look_up(padded(BY_MINORS, 70))["criteria"] == look_up(BY_MINORS)["criteria"]
    record = look_up(padded(BY_MINORS, 70), timeout=0)
    assert record["undecided"] == ["criteria"]
    assert (record["criteria"]["edgewise"], record["criteria"]["edgewise_trek_separation"]) == (False, None)
    assert "stopped at a limit" in record["text"]


@pytest.mark.parametrize(
    ("edges", "obstruction", "text"),
    [
        ("1<->2, 2<->3", None, "every edge: no bows or cycles"),
        ("1->2, 2->3, 2<->3", {"kind": "subgraph", "nodes": ["2", "3"], "sink": "3"}, "all lead to 3"),
        ("1->2, 2->4, 4->3, 3->2", {"kind": "cycle", "nodes": ["2", "4", "3"]}, "2 -> 4 -> 3 -> 2"),
    ],
)
def test_the_obstruction(look_up, edges, obstruction, text):
    record = look_up(graph(edges))
    assert record["obstruction"] == obstruction
    assert text in record["text"]


def saved(release, name):
    return release.select(saved_query(name).sql)


def test_coverage_matches_the_published_counts(release):
    rows = {(row["nodes"], row["acyclic"], row["criterion"]): row for row in saved(release, "criteria_coverage")}
    assert len(rows) == 3 * 2 * len(CRITERIA)
    assert (rows[4, True, "htc"]["identified"], rows[4, True, "htc"]["percent"]) == (343, 100)
    assert (rows[5, False, "htc"]["degree_one"], rows[5, False, "htc"]["identified"]) == (78586 + 12454, 78586)


def test_edge_coverage_matches_a_direct_search(release):
    rows = {(row["nodes"], row["acyclic"], row["criterion"]): row for row in saved(release, "criteria_edge_coverage")}
    sparse = release.select("SELECT edges FROM graphs SEMI JOIN criteria USING (id) WHERE nodes = 4 AND acyclic")
    findings = (each for row in sparse for each in CriteriaSearch(graph(row["edges"])).progress("edgewise").findings)
    solved = sum(tails.bit_count() for _, _, _, tails, *_ in findings)
    assert rows[4, True, "edgewise"]["identified"] == solved <= rows[4, True, "edgewise"]["degree_one"]


def test_the_smallest_missed_graphs_are_missed(release):
    rows = saved(release, "criteria_missed")
    assert {row["acyclic"] for row in rows} == {True, False}
    assert all(CriteriaSearch(graph(row["edges"])).verdict("combined") is False for row in rows)


def test_the_edges_of_the_view_are_those_of_parameters(release):
    rows = [
        f"SELECT id, tail, head, degree FROM {view} WHERE id < 1 << 19 AND id IN (SELECT id FROM criteria) ORDER BY ALL"
        for view in ("criteria_edges", "parameters")
    ]
    assert release.select(rows[0]) == release.select(rows[1]) != []


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("(h) -> a, (h) -> b, (h) -> c, (h) -> d, a -> b", True),
        ("(h) -> a, (h) -> b, (h) -> c, a -> b", False),
        ("(h) -> a, (h) -> b, z -> a -> b", True),
        ("f =~ a + b + c + d\n b ~ a", True),
        ("f =~ a + b + c + d\n b ~ a\n f ~ x", None),
        ("z -> a -> b, a <-> b", None),
    ],
)
def test_the_latent_factor_criterion_answers_for_independent_factors(release, text, verdict):
    record = looked_up(release, model_from_text(text), ["lf_htc"])
    assert (record["lf_htc"], record["undecided"]) == (verdict, [])


@pytest.mark.parametrize(("edges", "verdict"), [("a -> b", True), ("a -> b, a -> c, b -> c, c -> d", False)])
def test_a_long_latent_factor_search_is_spared_or_left_to_the_worker(release, monkeypatch, edges, verdict):
    monkeypatch.setattr("census.report.sections.criteria._QUICK_BRANCHES", 0)
    model = model_from_text(f"(h) -> a, (h) -> b, (h) -> c, (h) -> d, {edges}")
    assert looked_up(release, model, ["lf_htc"])["lf_htc"] is verdict
    assert looked_up(release, model, ["lf_htc"], timeout=0)["undecided"] == ["lf_htc"] * verdict
