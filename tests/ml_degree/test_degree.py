import random
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.likelihood import singular_count
from census.graph.label import decode
from census.kernels.field import SMALL_PRIMES
from census.ml_degree import count
from census.ml_degree.cores import cores
from census.ml_degree.count import count_points
from census.ml_degree.degree import ml_degree, within_reach
from census.ml_degree.monodromy import Station
from census.ml_degree.value import Degree, Method, product
from census.store.queries import saved_query
from tests.support import graph, mixed_graphs

needs_singular = pytest.mark.skipif(not shutil.which("Singular"), reason="Singular is not installed")

DIRECTED_FOUR_CYCLE = graph("1->2, 2->3, 3->4, 4->1")
TWO_INSTRUMENTS = graph("1->2, 1->3, 2->3, 3->4, 3<->4")
BIDIRECTED_FIVE_CYCLE = graph("1<->2, 2<->3, 3<->4, 4<->5, 1<->5")


@pytest.mark.parametrize(
    ("edges", "degree"),
    [
        ("1->2, 1->3, 2->4, 3->4", 1),
        ("1->2, 2->3, 2<->3", 1),
        ("1->2, 4->3, 2<->3", 5),
        ("1->2, 1->3, 2->3, 3->4, 2<->4", 5),
        ("1<->2, 2<->3, 3<->4, 1<->4", 17),
        ("1->2, 4->3, 2<->3, 3->5, 6->7, 5<->7", 25),
    ],
)
def test_known_degrees(edges, degree):
    assert ml_degree(graph(edges), 100).exact == degree


@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_a_directed_cycle_has_the_degree_of_the_undirected_one(n):
    """Its concentration matrices are dense among those of the undirected cycle."""
    cycle = graph(", ".join(f"{v}->{v % n + 1}" for v in range(1, n + 1)))
    assert ml_degree(cycle, 100).exact == (n - 3) * 2 ** (n - 2) + 1


@needs_singular
def test_the_directed_four_cycle_has_critical_parameters_that_are_not_critical_in_the_model():
    assert singular_count(DIRECTED_FOUR_CYCLE, 100) == 2 * 5
    assert singular_count(DIRECTED_FOUR_CYCLE, 100, regular=False) == 2 * 9


def test_two_instruments_have_a_critical_point_for_each_canonical_correlation():
    """The model is a regression of nodes 3, 4 on nodes 1, 2 of rank one, which keeps one canonical pair."""
    from census.ml_degree.critical import critical_points

    sample = np.cov(np.random.default_rng(0).normal(size=(4, 9)))
    product_of_regressions = np.linalg.solve(sample[:2, :2], sample[:2, 2:]) @ np.linalg.solve(
        sample[2:, 2:], sample[2:, :2]
    )
    squared_correlations = np.linalg.eigvals(product_of_regressions).real
    expected = np.linalg.det(sample[:2, :2]) * np.linalg.det(sample[2:, 2:]) * (1 - squared_correlations)
    found = critical_points(TWO_INSTRUMENTS, sample)
    assert (found.ml_degree, found.complete) == (2, True)
    assert np.allclose(np.sort_complex(np.linalg.det(found.covariances)), np.sort(expected))


@needs_singular
@pytest.mark.parametrize(
    ("nodes", "largest", "limit", "prime"), [(4, 14, 19, SMALL_PRIMES[0]), (5, 5, 8, SMALL_PRIMES[1])]
)
def test_groebner_bases_agree_with_the_release(release, nodes, largest, limit, prime):
    rows = release.select(
        f"""SELECT id, degree, ml_degree FROM likelihood JOIN graphs ON id = likelihood.class_id
        WHERE nodes = {nodes} AND finite_to_one AND dimension <= 11 AND ml_degree BETWEEN 2 AND {largest}
        ORDER BY hash(id) LIMIT {limit}"""
    )
    assert len(rows) == limit
    for row in rows:
        assert singular_count(decode(row["id"]), 100, prime) == row["degree"] * row["ml_degree"]


def test_members_of_a_class_give_one_value(release):
    """The members are drawn from all, so most are cyclic and many are not identifiable."""
    rows = release.select(
        """SELECT arg_min(id, hash(id)) AS id, ml_degree FROM graphs JOIN likelihood USING (class_id)
        WHERE nodes = 4 GROUP BY class_id, ml_degree"""
    )
    assert len(rows) == 46
    assert [ml_degree(decode(row["id"]), 100).exact for row in rows] == [row["ml_degree"] for row in rows]


@settings(max_examples=20)
@given(mixed_graphs(3, 4), st.integers(0, 1000))
def test_neither_labels_nor_seeds_matter(mixed, seed):
    relabelled = mixed.relabel(random.Random(seed).sample(range(mixed.n), mixed.n))
    found = product(count_points(core, 100, seed).degree for core in cores(relabelled))
    assert found.exact == ml_degree(mixed, 100).exact is not None


def test_a_search_that_gives_up_reports_a_bound():
    degree = ml_degree(BIDIRECTED_FIVE_CYCLE, 50)
    assert degree.exact is None
    assert 50 < degree.at_least <= ml_degree(BIDIRECTED_FIVE_CYCLE, 200).exact == 133


def test_a_point_that_is_never_found_leaves_a_lower_bound(monkeypatch):
    def explore_and_lose_one(search, patience, explore=count._Monodromy.explore):
        explore(search, patience)
        search.station = Station(search.station.sample, search.station.points[:16], search.station.keys[:16])

    monkeypatch.setattr(count._Monodromy, "explore", explore_and_lose_one)
    (core,) = cores(graph("1<->2, 2<->3, 3<->4, 1<->4"))
    assert count_points(core, 100, 0).degree == Degree(16, Method.LOWER_BOUND)


def test_a_bound_that_is_too_high_is_not_taken_for_the_degree():
    """For the first graph one relation comes many rounds after the others. The second is of the same class."""
    common = "1->2, 1->3, 2->4, 3->4, 4->2, 1<->3, 1<->4, 2<->3"
    assert [ml_degree(graph(f"{common}, {edge}"), 100).exact for edge in ("5->1", "1<->5")] == [64, 64]


def test_large_components_are_settled_or_refused_without_a_search():
    outcomes = [f"{a}<->{b}" for a in range(1, 9) for b in range(1, a)]
    regression = graph(", ".join(outcomes + [f"{x}->{y}" for x in range(9, 15) for y in range(1, 9)]))
    chain = graph(", ".join(f"{v}<->{v + 1}" for v in range(1, 30)))
    assert ml_degree(regression, 100) == Degree(1, Method.REGRESSION)
    assert not within_reach(chain)
    assert ml_degree(chain, 100) == Degree(1, Method.LOWER_BOUND)


def test_the_queries(release):
    coverage = release.select(saved_query("ml_degree_coverage").sql)
    exact = [row for row in coverage if row["method"] not in ("not computed", Method.LOWER_BOUND)]
    assert sum(row["classes"] for row in exact if row["nodes"] == 4) == 46
    assert sum(row["classes"] for row in exact if row["nodes"] == 5 and row["has_acyclic"]) == 1652
    ones = release.select(saved_query("ml_degree_one").sql)
    assert [row["classes_of_degree_one"] for row in ones[:4]] == [1, 2, 5, 20]
