from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from census.graph.flow import half_trek_system, trek_system
from census.graph.structure import reach, union_over
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME
from census.kernels.linalg import rank
from census.kernels.sampling import model_point
from tests.support import graph, mixed_graphs


def rank_of(entries, rows, columns):
    block = [[entries[i][j] for j in members(columns)] for i in members(rows)]
    return rank(block, rows.bit_count(), columns.bit_count(), PRIME)


def assert_valid(g, system, sources, targets):
    for left, right in system.treks:
        assert sources >> left[0] & 1 and targets >> right[-1] & 1
        assert {*pairwise(left[::-1]), *pairwise(right)} <= set(g.directed)
        assert left[-1] == right[0] or g.siblings[left[-1]] >> right[0] & 1
    for side in 0, 1:
        used = [node for trek in system.treks for node in trek[side]]
        assert len(used) == len(set(used))
    assert system.left_cut.bit_count() + system.right_cut.bit_count() == len(system.treks)


@settings(max_examples=400)
@given(mixed_graphs(max_nodes=10), st.integers(0, 1023), st.integers(0, 1023))
def test_systems_have_the_rank_of_the_submatrix_and_their_cuts_stop_every_trek(g, sources, targets):
    sources, targets = sources % (1 << g.n), targets % (1 << g.n)
    _, half_treks, covariance = model_point(g.parents, g.siblings, 1, PRIME)
    system, halves = trek_system(g, sources, targets), half_trek_system(g, sources, targets)
    assert len(system.treks) == rank_of(covariance, sources, targets)
    assert len(halves.treks) == rank_of(half_treks, sources, targets)
    assert all(len(trek.left) == 1 for trek in halves.treks)
    assert_valid(g, system, sources, targets)
    assert_valid(g, halves, sources, targets)
    left = reach(g.parents, sources & ~system.left_cut, ~system.left_cut)
    right = reach(g.parents, targets & ~system.right_cut, ~system.right_cut)
    assert not (left | union_over(g.siblings, left)) & right


def test_two_instruments_are_cut_off_on_the_right_side_of_the_treatment():
    system = trek_system(graph("1->2, 1->3, 2->3, 3->4, 3<->4"), mask_of([0, 1]), mask_of([2, 3]))
    assert (len(system.treks), system.left_cut, system.right_cut) == (1, 0, 1 << 2)
