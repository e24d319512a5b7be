import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from census.constraints.implications import implications, instrument_bounds, local_independences, projection
from census.constraints.minors import minimal_minors, vanishing_minors
from census.constraints.slopes import Probe
from census.constraints.tally import Tally
from census.equivalence import contrast
from census.formats.read import model_from_text
from census.graph.flow import trek_system
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.graph.separation import d_separated, minimal_separator
from census.identify.degree import dimension
from census.identify.general.verdict import Verdict
from census.kernels.bits import mask_of, members, size
from census.model.modular import generic_covariance
from tests.causal.oracle import block, random_model, random_moments, subsets, with_hidden
from tests.support import graph, mixed_graphs, random_graph


def freedom_tested(g, submatrices):
    tally = Tally(g)
    for rows, columns in submatrices:
        tally.add(rows, columns)
    return tally.count


def vanishing(g):
    return set(vanishing_minors(generic_covariance(g), (1 << g.n) - 1))


@settings(max_examples=150)
@given(mixed_graphs(max_nodes=10) | mixed_graphs(max_nodes=10, acyclic=True))
def test_local_independences_hold_and_cover_every_separable_pair(g):
    statements, count = local_independences(g)
    assert all(d_separated(g, 1 << node, others, given) for node, others, given in statements)
    pairs = list(combinations(range(g.n), 2))
    separable = [(a, b) for a, b in pairs if minimal_separator(g, 1 << a, 1 << b) is not None]
    covered = {frozenset((node, b)) for node, others, _ in statements for b in range(g.n) if others >> b & 1}
    assert count == len(separable) and covered == set(map(frozenset, separable))


@given(mixed_graphs(max_nodes=6, acyclic=True))
def test_without_cycles_independences_test_one_degree_of_freedom_a_pair(g):
    probe = Probe(g, pair_count(g.n + 1) - dimension(g))
    assert probe.rank(probe.minor_slopes([m for m in vanishing(g) if m.independence])) == local_independences(g)[1]


@given(mixed_graphs(max_nodes=10, acyclic=True) | mixed_graphs(max_nodes=8))
def test_instrument_bounds_are_rank_deficiencies(g):
    for rows, columns, rank, *_ in instrument_bounds(g):
        assert len(trek_system(g, rows, columns).treks) == rank < min(rows.bit_count(), columns.bit_count())


@given(mixed_graphs(max_nodes=6))
def test_null_vectors_count_the_same_degrees_of_freedom_as_slopes(g):
    probe, minors = Probe(g, pair_count(g.n + 1) - dimension(g)), list(vanishing(g))
    assert freedom_tested(g, minors) == probe.rank(probe.minor_slopes(minors))
    if g.acyclic:
        statements, pairs = local_independences(g)
        assert freedom_tested(g, [(given | 1 << node, given | others) for node, others, given in statements]) == pairs


def test_two_instruments_give_a_bound():
    assert list(instrument_bounds(graph("1->2, 1->3, 2->3, 3->4, 3<->4"))) == [(0b0011, 0b1100, 1, 0, 0b0100)]


def test_a_dag_on_500_nodes_has_its_missing_edges_for_separable_pairs():
    g = random_graph(1, 500, 0.01, 0, acyclic=True)
    statements, count = local_independences(g)
    assert count == pair_count(500) - len(g.directed)
    assert all(given == g.parents[node] for node, _, given in statements)


@settings(max_examples=150)
@given(mixed_graphs(3, 6) | mixed_graphs(3, 6, acyclic=True), st.randoms(use_true_random=False))
def test_the_methods_for_large_graphs_agree_with_comparing_all_minors(g, rng):
    directed = [edge if rng.random() < 0.8 else edge[::-1] for edge in g.directed]
    other = MixedGraph.from_edges(g.n, directed, [edge for edge in g.bidirected if rng.random() < 0.9])
    own = vanishing(g) - vanishing(other)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contrast, "_SMALL", 0)
        independence, minor = contrast.own_independence(g, other), contrast.own_minor(g, other)
    assert independence in ({found for found in own if found.independence} or {None})
    assert minor in (own or {None})


def factor_model(factors, each, structure=None, cross_loadings=(), covariances=()):
    """The factors are correlated unless `structure` has the paths among them."""
    p = factors * each
    directed = [(p + node // each, node) for node in range(p)] + [(p + factor, node) for factor, node in cross_loadings]
    directed += [(p + a, p + b) for a, b in structure or ()]
    bidirected = [*covariances, *(combinations(range(p, p + factors), 2) if structure is None else ())]
    return with_hidden(MixedGraph.from_edges(p + factors, directed, bidirected), range(p, p + factors))


def latent_models():
    for seed in range(40):
        rng = random.Random(seed)
        factors, each = rng.choice([(1, 5), (2, 3), (3, 2)])
        structure = rng.choice([None, [pair for pair in combinations(range(factors), 2) if rng.random() < 0.6]])
        crossing = [(rng.randrange(factors), rng.randrange(factors * each))] * (seed % 2)
        yield factor_model(factors, each, structure, crossing, [rng.sample(range(factors * each), 2)] * (seed % 3))
        yield random_model(seed, 7, seed % 2, hidden=3)


def test_the_list_is_true_has_no_spare_entry_and_tests_all_that_minors_do():
    for model in latent_models():
        found, g, sigma = implications(model, thorough=True), model.diagram, random_moments(model).covariance
        bounds = [each.bound for each in found.independences] + found.bounds
        for rows, columns, rank, *_ in bounds:
            assert not (rows | columns) & mask_of(model.latent)
            assert block(sigma, [*members(rows)], [*members(columns)]).rank() == rank < min(size(rows), size(columns))
        counts = [freedom_tested(g, [bound[:2] for bound in bounds[:end]]) for end in range(len(bounds) + 1)]
        assert counts == sorted(set(counts))
        probe = Probe(g, pair_count(g.n + 1) - dimension(g))
        minors = minimal_minors(vanishing_minors(probe.point, mask_of(model.observed)))
        assert found.tested == counts[-1] == probe.rank(probe.minor_slopes(minors)) <= found.freedom


def test_projecting_keeps_the_d_separations():
    for model in (random_model(seed, 7, seed % 2, hidden=3) for seed in range(100)):
        first, second, *rest = nodes = model.observed
        projected = projection(model.diagram, mask_of(nodes))
        for chosen in subsets(rest):
            separated = d_separated(model.diagram, 1 << first, 1 << second, mask_of(chosen))
            assert separated == d_separated(projected, 1, 2, mask_of(map(nodes.index, chosen)))


@pytest.mark.parametrize(
    ("model", "entries"),
    [
        (factor_model(1, 10), 8),
        (factor_model(3, 3, [(0, 1), (1, 2)]), 7),
        (factor_model(20, 5), 80),
        (factor_model(10, 10, None, [(0, 15), (3, 70)], [(0, 10), (1, 11), (20, 31), (2, 3)]), 90),
    ],
)
def test_a_factor_model_needs_about_one_entry_for_each_indicator(model, entries):
    found = implications(model)
    assert (len(found.bounds), found.tested) == (entries, Verdict(model).degrees_of_freedom)


def test_uncorrelated_factors_give_one_independence():
    assert implications(factor_model(2, 3, [])).independences == [(0b000111, 0b111000, 0)]


def test_fixed_values_add_degrees_of_freedom_that_the_diagram_does_not_test():
    model = factor_model(1, 4)
    cells = [cell._replace(fixed=Fraction(1)) if cell.kind == "directed" else cell for cell in model.cells]
    found = implications(replace(model, cells=tuple(cells)), 5)
    assert (found.freedom, found.tested) == (2, 2)


def test_an_indicator_without_error_can_be_controlled_for_in_place_of_its_factor():
    model = model_from_text("f =~ x\n y + z ~ f\n y ~~ 0*z")
    (found,) = implications(model).independences
    assert [[model.names[node] for node in members(nodes)] for nodes in found] == [["y"], ["z"], ["x"]]
