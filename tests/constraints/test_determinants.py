import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from census.algebra.formula import Formula
from census.algebra.polynomial import covariance_ring, determinant, from_text, minor, normalised
from census.constraints.determinants import Determinants, formula
from census.constraints.formula_checks import cut_out
from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.identify.degree import codimension
from census.identify.generic import point_of
from census.kernels.field import PRIME
from tests import singular
from tests.report.support import looked_up
from tests.support import graph, mixed_graphs, random_graph

VERMA = graph("1->2, 1->3, 2->3, 3->4, 2<->4")


def squares(mixed):
    found = Determinants(mixed)
    return [found.square(*pair) for pair in found.pairs()]


def expanded(square, n):
    zero = covariance_ring(n).constant(0)
    return determinant([[minor(n, *entry) if entry else zero for entry in row] for row in square])


def report(release, mixed, thorough=False):
    keys = ["determinants"]
    return looked_up(release, NamedGraph.numbered(mixed), keys, thorough=thorough, topics=keys)


def test_the_verma_constraint_is_a_determinant_of_four_minors(release):
    [square] = squares(VERMA)
    assert [[len(entry.rows) for entry in row] for row in square] in ([[2, 2], [2, 2]], [[1, 1], [3, 3]])
    assert (
        normalised(expanded(square, 4))
        % from_text(
            looked_up(release, NamedGraph.numbered(VERMA), ["ideal"])["ideal"]["generators"][0], covariance_ring(4)
        )
        == 0
    )


def test_they_are_complete_exactly_where_the_half_trek_criterion_holds(release):
    for row in release.select("SELECT id, htc FROM graphs WHERE nodes = 4 AND num_directed + num_bidirected <= 6"):
        assert Determinants(decode(row["id"])).complete == (row["htc"] == "identifiable")


@given(st.integers(0, 10**6), st.integers(6, 11), st.booleans())
def test_on_larger_graphs_they_vanish_and_if_complete_cut_out_the_model(seed, n, acyclic):
    mixed = random_graph(seed, n, 0.3 if acyclic else 0.15, 0.2, acyclic=acyclic)
    found, formulas = Determinants(mixed), list(map(formula, squares(mixed)))
    assert len(formulas) == found.count
    assert cut_out(formulas, mixed, codimension(mixed) if found.complete else 0)
    assert not found.complete or found.count == codimension(mixed)


def test_the_check_refuses_too_few_equations_and_a_false_one():
    chain = graph("1->2, 2->3, 3->4")
    formulas = list(map(formula, squares(chain)))
    assert not cut_out([*formulas[1:], formulas[1]], chain, 3)
    assert not cut_out([*formulas[1:], Formula("s_1_4")], chain, 3)


def test_on_four_nodes_they_saturate_to_the_ideal(release):
    ring = singular.ring(covariance_ring(4).names(), 32003)
    source = "determinants JOIN ideals USING (class_id) JOIN classes USING (class_id)"
    for row in release.select(f"SELECT graph, generators FROM {source} WHERE nodes = 4 AND len(generators) > 0"):
        mixed = decode(row["graph"])
        ours = ring.ideal([singular.from_flint(ring, expanded(square, 4)) for square in squares(mixed)])
        theirs = ring.ideal(
            [singular.from_flint(ring, from_text(text, covariance_ring(4))) for text in row["generators"]]
        )
        # Dividing out the other components leaves the model's.
        assert ours.quotient(ours.quotient(theirs)) == theirs != ours.quotient(theirs) + theirs


@given(mixed_graphs(4, 6))
def test_a_lookup_gives_them_in_the_users_labels(release, mixed):
    found, sigma = report(release, mixed)["determinants"], point_of(mixed).sigma
    values = {f"s_{a + 1}_{b + 1}": sigma[a][b] for a in range(mixed.n) for b in range(mixed.n)}
    for equation in found["equations"][:2]:
        assert sympy.sympify(equation["formula"]).subs(values).doit() % PRIME == 0
    assert not found["complete"] or len(found["equations"]) == codimension(mixed)


def test_a_graph_that_the_criterion_fails_on_gets_those_of_its_class(release):
    record = report(release, graph("1->2, 1->3, 2->3, 3->4, 2<->4, 1<->2"))
    assert record["determinants"]["complete"]
    assert "0 = the determinant of |" in report(release, VERMA)["text"]


@pytest.mark.parametrize("thorough", [False, True])
def test_a_long_list_says_what_it_omits(release, thorough):
    mixed = random_graph(0, 60, 0.05, 0, acyclic=True)
    found = report(release, mixed, thorough)["determinants"]
    assert len(found["equations"]) + found["omitted"] == codimension(mixed)
    assert found["complete"] == thorough == (not found["omitted"])
