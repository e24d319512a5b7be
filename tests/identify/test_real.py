import random
from fractions import Fraction
from itertools import combinations

import pytest
import sympy
from flint import fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from census.checks.real_solutions import is_witness
from census.errors import InputError
from census.formats.points import point_text, read_point
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify import real
from census.identify.degree import identification
from census.identify.rational import FibreSize
from census.identify.real import fibre_size, fibre_variety, real_coefficients, second_real_solution, survey
from census.model.rational import covariance_at, moments_of, positive_definite, random_point
from tests.support import graph, mixed_graphs

THREE_CYCLE = graph("1->2, 2->3, 3->1")
DEGREE_THREE = graph("1->5, 2->3, 2->4, 2->5, 3->1, 3->2, 1<->3, 1<->4, 3<->4, 3<->5")


def certified(g, witness):
    text = point_text(witness.point, NamedGraph.numbered(g).names)
    return is_witness(g, text, [witness.second[edge] for edge in g.directed])


def textbook_solutions(g, sigma):
    """Lemma 8.1 as it stands, solved by sympy."""
    unknowns, structure = sympy.symbols(f"x:{len(g.directed)}"), sympy.eye(g.n)
    for edge, unknown in zip(g.directed, unknowns, strict=True):
        structure[edge] = -unknown
    errors = structure.T * sympy.Matrix(g.n, g.n, [sympy.Rational(str(e)) for e in sigma.entries()]) * structure
    equations = [errors[pair].expand() for pair in combinations(range(g.n), 2) if pair not in g.bidirected]
    solutions = sympy.solve_poly_system(equations, *unknowns)
    kept = [[complex(v) for v in s] for s in solutions if structure.det().subs(zip(unknowns, s, strict=True)).n() != 0]
    return len(kept), sorted([v.real for v in s] for s in kept if all(abs(v.imag) < 1e-12 for v in s))


@pytest.mark.parametrize(("entries", "count"), [((5, 4, 3), 2), ((-4, -4, -3), 0)])
def test_the_three_cycle_agrees_with_the_textbook(entries, count):
    a, b, c = entries
    sigma = fmpq_mat([[9, a, b], [a, 9, c], [b, c, 9]])
    total, solutions = textbook_solutions(THREE_CYCLE, sigma)
    assert fibre_size(THREE_CYCLE, sigma) == FibreSize(total, len(solutions), True) == (2, count, True)
    assert [list(s.values()) for s in real_coefficients(THREE_CYCLE, sigma)] == list(map(pytest.approx, solutions))


@given(mixed_graphs(max_nodes=4), st.integers(0, 99))
def test_a_generic_fibre_has_the_degree_and_holds_its_point(g, seed):
    point = random_point(g, seed, 10**6)
    assert positive_definite(moments_of(g.n, point).errors)
    sigma, degree = covariance_at(g.n, point), identification(g).degree
    found = fibre_size(g, sigma)
    assert (found and found.complex) == degree
    if degree:
        solutions = real_coefficients(g, sigma)
        assert len(solutions) == found.real
        assert {edge: float(value) for edge, value in point.coefficients.items()} in solutions


@given(mixed_graphs(4, 4), mixed_graphs(4, 4))
def test_components_and_the_whole_graph_agree_on_solvability(g, other):
    sigma = covariance_at(4, random_point(other, 0, 3))
    assert (fibre_size(g, sigma) == (0, 0, True)) == (fibre_variety(g, sigma).dimension < 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_witness_is_found_under_any_labels(seed):
    relabelled = DEGREE_THREE.relabel(random.Random(seed).sample(range(5), 5))
    assert certified(relabelled, second_real_solution(relabelled))


def test_a_witness_is_lifted_from_a_component_of_a_larger_graph():
    directed = [*DEGREE_THREE.directed, (4, 5), (5, 6), (6, 7), (0, 8), (7, 8)]
    larger = MixedGraph.from_edges(9, directed, [*DEGREE_THREE.bidirected, (6, 7)])
    witness = second_real_solution(larger)
    assert certified(larger, witness)
    assert fibre_size(larger, covariance_at(9, witness.point)) == (3, 3, True)


def test_a_long_cycle_has_two_solutions():
    cycle = MixedGraph.from_edges(8, [(node, (node + 1) % 8) for node in range(8)])
    assert fibre_size(cycle, covariance_at(8, random_point(cycle, 0, 9))) == (2, 2, True)


def test_a_crossing_of_an_identifiable_model_is_no_witness():
    g, text = graph("1->2, 1->3, 2->3, 3->4, 4->2"), "1->2 = -1, 1->3 = -1, 2->3 = -1, 3->4 = 1, 4->2 = -2, 1 = 2"
    point = read_point(text, NamedGraph.numbered(g))
    assert identification(g).degree == 1
    assert fibre_size(g, covariance_at(4, point)) == (2, 2, True)
    assert not real._persists(g, point, 2, seed=0)
    assert not any(is_witness(g, text, list(s.values())) for s in real_coefficients(g, covariance_at(4, point)))
    assert second_real_solution(g) is None


def test_real_counts_have_the_parity_of_the_degree():
    assert set(survey(DEGREE_THREE, 3, 6).real_counts) <= {1, 3}
    assert survey(graph("1->2, 2->3, 3->1, 4->5, 5->6, 6->4"), 4, 2) == ((4,), None)


@given(mixed_graphs())
def test_a_point_survives_being_written(g):
    named = NamedGraph(g, ("a, b", "x = 1", "3", "é", "z")[: g.n])
    point = random_point(g, 0, 5)
    assert read_point(point_text(point, named.names), named) == point


def test_a_point_takes_decimals_and_either_direction():
    named = NamedGraph(graph("1->2, 1<->2"), ("x", "y"))
    assert read_point("y <- x = 2.5e-1; y <-> x = -.5", named) == (
        {(0, 1): Fraction(1, 4)},
        {(0, 1): Fraction(-1, 2), (0, 0): 1, (1, 1): 1},
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x -> y = 1, x <-> y = 0", "no value for y -> x"),
        ("x -> y = 1, x -> y = 2", "two values"),
        ("x -> z = 1", "not one edge or node"),
        ("x -> y = 1/0", "not of the form"),
        ("x -> y = 2, y -> x = 1/2, x <-> y = 0", "singular"),
        ("x -> y = 0, y -> x = 0, x <-> y = 1", "not positive definite"),
    ],
)
def test_bad_points_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_point(text, NamedGraph(graph("1->2, 2->1, 1<->2"), ("x", "y")))
