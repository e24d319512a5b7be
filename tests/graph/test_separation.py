from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from census.graph.separation import d_separated, minimal_separator
from census.kernels.bits import members
from census.kernels.field import PRIME
from census.kernels.linalg import determinant
from census.kernels.sampling import model_point
from tests.support import graph, mixed_graphs


def subsets(mask):
    return [subset for subset in range(mask + 1) if not subset & ~mask]


@settings(max_examples=100)
@given(mixed_graphs(max_nodes=6))
def test_d_separation_is_the_vanishing_of_an_almost_principal_minor(g):
    covariance = model_point(g.parents, g.siblings, 2, PRIME)[2]
    for a, b in combinations(range(g.n), 2):
        for given_set in subsets((1 << g.n) - 1 - (1 << a) - (1 << b)):
            rest = list(members(given_set))
            block = [[covariance[i][j] for j in [b, *rest]] for i in [a, *rest]]
            assert d_separated(g, 1 << a, 1 << b, given_set) == (determinant(block, len(block), PRIME) == 0)


@settings(max_examples=100)
@given(mixed_graphs(max_nodes=7), st.integers(0, 127))
def test_a_minimal_separator_is_found_whenever_a_separator_exists(g, forbidden):
    for a, b in combinations(range(g.n), 2):
        allowed = (1 << g.n) - 1 & ~(forbidden & forbidden >> 1 | 1 << a | 1 << b)
        separators = [s for s in subsets(allowed) if d_separated(g, 1 << a, 1 << b, s)]
        found = minimal_separator(g, 1 << a, 1 << b, allowed)
        assert (found is None) == (not separators)
        assert found is None or [s for s in separators if not s & ~found] == [found]


def test_conditioning_on_a_descendant_of_a_collider_connects():
    g = graph("1->3, 2->3, 3->4")
    assert d_separated(g, 0b0001, 0b0010, 0)
    assert not d_separated(g, 0b0001, 0b0010, 0b1000)
