"""Formulas as `lookup` prints them, against exact rational points."""

from collections import Counter
from itertools import combinations

import pytest
from flint import fmpq
from hypothesis import given

from census.errors import CensusError
from census.graph.label import decode
from census.graph.mixed import MixedGraph
from census.graph.separation import d_separated
from census.identify.formulas import answers, direct
from census.identify.formulas.expression import ONE, Ratio
from census.identify.formulas.solver import Solver
from census.identify.formulas.targets import Coefficient
from census.kernels.bits import mask_of
from census.store.sample import sample_rows
from tests.identify.formulas.exact import assert_true, by_python, by_sympy, look_up
from tests.support import graph, mixed_graphs, needs_shared, published, random_graph


def edge(record, tail, head):
    return next(e for e in record["parameters"] if e["kind"] == "directed" and e["nodes"] == [str(tail), str(head)])


def assert_complete(census, subject, evaluate=None):
    record = look_up(census, subject)
    assert record["undecided"] == [], subject
    assert all(bool(entry["formula"]) == (entry["degree"] == 1) for entry in record["parameters"])
    assert_true(subject, record, *[evaluate] * bool(evaluate))
    return record


@pytest.mark.parametrize(
    ("edges", "tail", "head", "reason", "instruments", "given", "formula"),
    [
        ("1->2, 2->3, 2<->3", 1, 2, "regression", [], [], "s_1_2/s_1_1"),
        ("1->2, 2->3, 2<->3", 2, 3, "instrument", ["1"], [], "s_1_3/s_1_2"),
        ("1->2, 1->3, 2->3, 1<->3", 2, 3, "back door", [], ["1"], None),
        ("1->2, 2->3, 3->4, 1<->4, 3<->4", 3, 4, "conditional instrument", ["2"], ["1"], None),
        ("1->3, 2->3, 3->4, 4->3, 3<->4", 3, 4, "instrument", None, [], None),
        ("1->3, 1->4, 2->3, 2->4, 3->5, 4->5, 3<->5, 4<->5", 3, 5, "half-trek set", ["1", "2"], [], None),
    ],
)
def test_familiar_reasons(release, edges, tail, head, reason, instruments, given, formula):
    entry = edge(assert_complete(release, graph(edges), by_sympy), tail, head)
    assert (entry["reason"], entry["given"]) == (reason, given)
    assert instruments in (None, entry["instruments"]) and formula in (None, entry["formula"])


def at_identity(record):
    """The coefficients that a regression gives, at Σ = I."""
    n = len(record["graph"]["nodes"])
    values = {f"s_{a + 1}_{b + 1}": fmpq(int(a == b)) for a in range(n) for b in range(a, n)}
    values |= {f"l_{a}_{b}": fmpq(0) for a, b in record["graph"]["directed"]}
    familiar = [entry for entry in record["parameters"] if entry["reason"] in ("regression", "back door")]
    return [by_python(entry["formula"], values) for entry in familiar]


@given(mixed_graphs(min_nodes=3, max_nodes=8, acyclic=True))
def test_regressions_hold_where_the_variables_are_uncorrelated(release, subject):
    assert not any(at_identity(look_up(release, subject)))


def test_a_covariate_is_not_divided_by_its_covariance_with_an_instrument(release):
    record = assert_complete(release, graph("1<->2, 1->3, 2->3, 2->4, 3->4, 3<->4"))
    assert edge(record, 2, 4)["formula"].endswith(")/s_2_2")


def test_reasons_agree_with_a_search_over_all_conditioning_sets(release):
    seen = Counter()
    for subject in (random_graph(seed, 6, 0.45, 0.3, acyclic=True) for seed in range(40)):
        record = look_up(release, subject)
        for x, y in subject.directed:
            cut = MixedGraph.from_edges(6, set(subject.directed) - {(x, y)}, subject.bidirected)
            free = [v for v in range(6) if not subject.descendants[y] >> v & 1]
            works = {
                (z, rest)
                for z in free
                for size in range(5)
                for rest in map(mask_of, combinations(set(free) - {x, z}, size))
                if d_separated(cut, 1 << z, 1 << y, rest) and (z == x or not d_separated(cut, 1 << z, 1 << x, rest))
            }
            entry = edge(record, x + 1, y + 1)
            seen[entry["reason"]] += 1
            assert (entry["reason"] in ("regression", "back door")) == any(z == x for z, _ in works)
            assert (entry["reason"] in (None, "half-trek set", "algebra")) == (not works)
            if entry["reason"] in ("back door", "instrument", "conditional instrument"):
                instrument = int(entry["instruments"][0]) - 1 if entry["instruments"] else x
                assert (instrument, mask_of(int(name) - 1 for name in entry["given"])) in works
    assert min(seen[reason] for reason in ("back door", "instrument", "conditional instrument")) > 2


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ("nodes <= 3", 111),
        ("nodes = 4 AND finite_to_one", 120),
        ("nodes = 4 AND NOT finite_to_one", 150),
        ("nodes = 5 AND NOT finite_to_one AND num_directed + num_bidirected <= 12", 150),
        ("nodes = 5 AND degree = 1 AND htc = 'inconclusive' AND acyclic", 40),
        ("nodes = 5 AND degree = 1 AND htc = 'inconclusive' AND NOT acyclic", 80),
        ("nodes = 5 AND degree > 1 AND acyclic", 30),
    ],
)
def test_stored_graphs_have_true_formulas_and_polynomials(release, where, count):
    rows = sample_rows(release, "graphs", "id", count, where)
    assert len(rows) == count
    for row in rows:
        # Reversed labels make the stored formulas go through a relabelling.
        assert_complete(release, decode(row["id"]).relabel(range(row["nodes"] - 1, -1, -1)))


def test_sympy_evaluates_hard_formulas_by_substitution_alone(release):
    for row in sample_rows(release, "formulas", "id", 4, "formula LIKE 'Lambda%' AND formula NOT LIKE '%Determinant%'"):
        record = assert_complete(release, decode(row["id"]), by_sympy)
        assert not any("Determinant" in entry["formula"] for entry in record["parameters"])


def test_the_graphs_that_need_two_unknowns(release):
    rows = release.select("SELECT id FROM formulas WHERE formula LIKE '%Determinant%'")
    assert 0 < len(rows) < 10
    for row in rows:
        assert_complete(release, decode(row["id"]))


def test_the_table_changes_no_answer(release, monkeypatch):
    graphs = [decode(row["id"]) for row in sample_rows(release, "formulas", "id", 15)]
    stored = [look_up(release, subject) for subject in graphs]
    rows = release.rows
    monkeypatch.setattr(release, "rows", lambda table, key: [] if table == "formulas" else rows(table, key))
    for subject, record in zip(graphs, stored, strict=True):
        assert look_up(release, subject) == record


@pytest.mark.parametrize(
    "edges",
    [
        "1->3, 1->4, 2->4, 3->2, 4->3",
        "1->2, 2->3, 3->1",
        "1->2, 2->3, 3->1, 3->4, 3<->4, 4->5, 4<->5",
        # One coefficient, and one error covariance, that only a ratio of minors reaches.
        "1->5, 2->4, 2->5, 3->1, 3->5, 4->1, 4->2, 4->3, 4->5, 5->2, 5->3, 5->4, 1<->5, 3<->4",
        "1->2, 1->3, 2->1, 2->4, 3->4, 3->5, 4->5, 5->2, 1<->3, 2<->3, 3<->5, 4<->5",
    ],
)
def test_cyclic_examples(release, edges):
    assert_complete(release, graph(edges))


@given(mixed_graphs(min_nodes=6, max_nodes=8, acyclic=True))
def test_live_graphs(release, subject):
    assert_true(subject, look_up(release, subject))


@needs_shared
def test_published_trees(release):
    for subject, row in published("fast_tree_id_8_nodes.tsv")[::30]:
        record = look_up(release, subject)
        assert_true(subject, record)
        for listed in row["edge_solutions"].split():
            ends, values = listed.split(":")
            entry = edge(record, *ends.split("->"))
            assert str(entry["degree"] or "inf") == values
            assert bool(entry["formula"] or entry["polynomial"]) == (values != "inf")


def test_a_dense_model_gets_determinants_that_sympy_evaluates(release):
    subject = MixedGraph.from_edges(8, combinations(range(8), 2))
    record = assert_complete(release, subject, by_sympy)
    assert any("Determinant" in entry["formula"] for entry in record["parameters"])


def test_fifty_nodes(release):
    assert_complete(release, random_graph(1, 50, 0.12, 0.1, acyclic=True))


def test_a_formula_past_the_limit_is_left_out_with_those_that_need_it(release, monkeypatch):
    monkeypatch.setattr(answers, "MAX_CHARACTERS", 80)
    subject = MixedGraph.from_edges(5, combinations(range(5), 2))
    record = look_up(release, subject)
    assert record["undecided"] == ["parameters"]
    assert edge(record, 1, 2)["formula"] and not edge(record, 4, 5)["formula"]
    assert {(entry["degree"], entry["reason"]) for entry in record["parameters"][:10]} == {(1, "regression")}
    assert_true(subject, record)


def test_a_wrong_formula_is_never_printed():
    solver = Solver(graph("1->2"), {Coefficient(0, 1): 1}, range(2))
    with pytest.raises(CensusError, match="fresh point"):
        solver.answers.add_formula(Coefficient(0, 1), Ratio(solver.point.covariance(0, 1), ONE))
    (first, second), solver.point.work.left = solver.point.variables, 100
    with pytest.raises(CensusError, match="fresh point"):
        solver.answers.add_solution(Coefficient(0, 1), [second], [0], second)
    with pytest.raises(CensusError, match="fresh point"):
        solver.answers.add_covariance(Coefficient(0, 1), first, second)


def test_sympy_evaluates_formulas_whose_long_entries_have_names(release, monkeypatch):
    monkeypatch.setattr(direct, "NAMED_LENGTH", 0)
    record = assert_complete(release, MixedGraph.from_edges(6, combinations(range(6), 2)), by_sympy)
    assert any(entry["formula"].startswith("Lambda(") for entry in record["parameters"])
