from fractions import Fraction

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from census.algebra.polynomial import evaluate, to_text
from census.constraints.catalogue import catalogue, own_chains
from census.constraints.members import chain_fingerprints
from census.constraints.minors import Minor
from census.constraints.verma import chain_to, verma_polynomial
from census.graph.decompose import mixed_components, restrict_to_heads
from census.graph.flow import trek_system
from census.graph.label import encode, pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import dimension
from census.identify.tian import component_covariance, tian_step
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.model.rational import RationalPoint, covariance_at, random_point
from tests.support import graph, mixed_graphs, random_graph

VERMA = "1->2, 1->3, 2->3, 3->4, 2<->4"
TWO_ROUNDS = "1->2, 2->3, 3->4, 4->5, 1<->3, 1<->4, 1<->5, 3<->5"


def found_in(g):
    return catalogue(g, pair_count(g.n + 1) - dimension(g), own_chains(g))


def test_example_12_1_is_a_zero_covariance_in_a_mixed_component():
    found = found_in(graph(VERMA))
    ((constraint, _, needed),) = found.verma
    assert (found.minors, found.ranks, needed) == ([], (0, 0, 1), True)
    assert [step.block for step in constraint.chain.steps] == [0b1010]
    assert constraint.component_minor.independence == (0, 3, 0b0100)
    # The residual of 4 on 3, with 3's coefficient taken from the regression on 1, 2 and 3, is uncorrelated with 1.
    sigma = sympy.Matrix(4, 4, lambda a, b: sympy.Symbol(f"s_{min(a, b) + 1}_{max(a, b) + 1}"))
    by_regression = sigma[0, 3] * sigma[:3, :3].det() - sigma[0, 2] * sigma.extract([0, 1, 2], [0, 1, 3]).det()
    assert sympy.cancel(by_regression / sympy.sympify(to_text(verma_polynomial(constraint, 4)))) in (1, -1)


def test_example_12_2_needs_an_ancestral_subgraph_first():
    found = found_in(graph(VERMA + ", 1<->5, 3<->5, 4<->5"))
    chains = [entry.constraint.chain for entry in found.verma if entry.needed]
    assert [(chain.ancestral, chain.steps[0].block) for chain in chains] == [((0b01111,), 0b01010)]


@settings(max_examples=60)
@given(mixed_graphs(min_nodes=4, max_nodes=5) | mixed_graphs(min_nodes=5, max_nodes=5, acyclic=True))
@example(graph(TWO_ROUNDS))
def test_each_constraint_is_a_trek_separation_in_its_component_and_vanishes_on_the_model(g):
    for constraint, _, _ in found_in(g).verma:
        block, minor = constraint.chain.steps[-1].block, constraint.component_minor
        component = MixedGraph(*(tuple(restrict_to_heads(masks, block)) for masks in (g.parents, g.siblings)))
        component = MixedGraph(component.parents, tuple(mask & block for mask in component.siblings))
        assert len(trek_system(component, *minor).treks) < minor.order
        polynomial = verma_polynomial(constraint, g.n)
        assert polynomial != 0 and evaluate(polynomial, generic_covariance(g), PRIME) == 0


def test_a_chain_may_take_two_rounds():
    (constraint,) = (
        entry.constraint for entry in found_in(graph(TWO_ROUNDS)).verma if len(entry.constraint.chain.steps) > 1
    )
    assert constraint.chain.ancestral == (0b11111, 0b11110)
    assert [step.block for step in constraint.chain.steps] == [0b11101, 0b10100]
    assert constraint.component_minor.independence == (1, 4, 0b01000)


@given(mixed_graphs(max_nodes=6), st.integers(0, 99))
def test_tians_map_gives_each_component_the_covariance_of_its_own_parameters(g, seed):
    point = random_point(g, seed, 9)
    sigma = covariance_at(g.n, point).tolist()
    for block, nodes, _ in mixed_components(g):
        place = {node: i for i, node in enumerate(nodes)}
        own = [{(place[a], place[b]): value for (a, b), value in part.items() if block >> b & 1} for part in point]
        own[1] |= {(i, i): Fraction(1) for node, i in place.items() if not block >> node & 1}
        mapped = component_covariance(sigma, tian_step(g, block, (1 << g.n) - 1))
        assert mapped == covariance_at(len(nodes), RationalPoint(*own)).tolist()


def test_fingerprints_are_equal_only_for_equal_steps():
    graphs = [random_graph(seed, 5, 0.5, 0.3, acyclic=seed % 3) for seed in range(400)]
    steps_of = {}
    for g, row in zip(graphs, chain_fingerprints(5, list(map(encode, graphs))), strict=True):
        for target in range(1, 32):
            chain = chain_to(g, target)
            assert steps_of.setdefault(row[target], chain and chain.steps) == (chain and chain.steps)
    assert steps_of[0] is None and len(steps_of) > 50


@pytest.mark.parametrize("images", [(4, 3, 2, 1, 0), (2, 0, 4, 1, 3)])
def test_relabelling_relabels_the_needed_constraints(images):
    def needed(g):
        found = found_in(g)
        return {entry.constraint.component_minor for entry in found.verma if entry.needed}, found.ranks

    minors, ranks = needed(graph(TWO_ROUNDS))
    assert minors and needed(graph(TWO_ROUNDS).relabel(images)) == ({Minor.relabel(m, images) for m in minors}, ranks)
