from itertools import combinations

import sympy
from hypothesis import given

from census.algebra.polynomial import covariance_pairs, minor
from census.constraints.catalogue import catalogue, own_chains
from census.constraints.minors import Minor, minimal_minors, solved_in_turn, vanishing_minors
from census.constraints.slopes import Probe
from census.graph.flow import trek_system
from census.graph.label import pair_count
from census.identify.degree import dimension
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME
from census.kernels.linalg import rank
from census.model.modular import generic_covariance
from tests.support import graph, mixed_graphs


def vanishing(g):
    return vanishing_minors(generic_covariance(g), (1 << g.n) - 1)


def catalogue_of(g):
    return catalogue(g, pair_count(g.n + 1) - dimension(g), own_chains(g))


def minor_of(rows, columns):
    return Minor.of(mask_of(int(node) - 1 for node in rows), mask_of(int(node) - 1 for node in columns))


@given(mixed_graphs(max_nodes=6))
def test_the_minors_that_vanish_at_a_point_are_the_trek_separated_ones(g):
    subsets = [[mask_of(nodes) for nodes in combinations(range(g.n), order)] for order in range(1, g.n)]
    pairs = [Minor.of(*pair) for level in subsets for pair in combinations(level, 2)]
    assert sorted(vanishing(g)) == sorted(pair for pair in pairs if len(trek_system(g, *pair).treks) < pair.order)


def test_example_9_1_has_two_independences_that_can_be_solved_in_turn():
    found = vanishing(graph("1->2, 1->3, 2->4, 3->4"))
    assert [minor.independence for minor in found] == [(1, 2, 0b0001), (0, 3, 0b0110)]
    assert solved_in_turn(found, 4) == 2


def test_example_11_1_has_one_tetrad_and_no_independence():
    found = catalogue_of(graph("1->2, 1->3, 2->3, 3->4, 3<->4"))
    assert [entry.minor for entry in found.minors] == [minor_of("12", "34")]
    assert found.ranks == (0, 1, 1)


def test_the_directed_four_cycle_cannot_be_solved_in_turn():
    assert solved_in_turn(vanishing(graph("1->2, 2->3, 3->4, 4->1")), 4) == 0


def test_a_chain_needs_only_its_smallest_independences():
    found = catalogue_of(graph("1->2, 2->3, 3->4"))
    needed = {entry.minor for entry in found.minors if entry.needed}
    assert needed == {minor_of("12", "32"), minor_of("12", "42"), minor_of("13", "43"), minor_of("23", "43")}


@given(mixed_graphs(max_nodes=4))
def test_minimal_minors_generate_the_others(g):
    def expanded(found):
        return sympy.sympify(str(minor(g.n, *(list(members(side)) for side in found))))

    if found := vanishing(g):
        variables = sympy.symbols([f"s_{a + 1}_{b + 1}" for a, b in covariance_pairs(g.n)])
        basis = sympy.groebner(list(map(expanded, minimal_minors(found))), *variables, order="grevlex")
        assert all(basis.contains(expanded(each)) for each in found)


@given(mixed_graphs())
def test_slopes_have_the_rank_of_the_symbolic_gradients(g):
    probe, found = Probe(g, pair_count(g.n + 1) - dimension(g)), vanishing(g)
    point = [probe.point[a][b] for a, b in covariance_pairs(g.n)]
    polynomials = [minor(g.n, *(list(members(side)) for side in each)) for each in found]
    gradients = [[int(f.derivative(i)(*point)) % PRIME for i in range(len(point))] for f in polynomials]
    assert probe.rank(probe.minor_slopes(found)) == rank(gradients, len(gradients), len(point), PRIME)
