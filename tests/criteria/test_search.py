import random

import numpy as np
import pytest
from flint import nmod_mat
from hypothesis import given
from hypothesis import strategies as st

from census.criteria import derived, minors
from census.criteria.batch import edge_mask, missed_edges
from census.criteria.definitions import CRITERIA, EXTENDS
from census.criteria.instruments import find_instrument
from census.criteria.obstruction import named_obstruction
from census.criteria.prove import derived_graph, prove
from census.criteria.search import CriteriaSearch
from census.graph.label import encode
from census.graph.mixed import NamedGraph
from census.identify.degree import dimension, parameter_count
from census.identify.parameters import parameter_degrees
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME
from census.kernels.sampling import model_point
from tests.criteria import textbook
from tests.criteria.examples import SEPARATING
from tests.support import graph, labelled_graphs, mixed_graphs, needs_shared, published, random_graph

EXAMPLES = [graph(edges) for edges in SEPARATING.values()]


def solved(search, criterion):
    unknown = search.progress(criterion).unknown
    return {(tail, head) for tail, head in search.graph.directed if not unknown[head] >> tail & 1}


def all_solved(model):
    search = CriteriaSearch(model)
    return {criterion: solved(search, criterion) for criterion in CRITERIA}


@pytest.mark.parametrize(("stronger", "weaker"), SEPARATING)
def test_each_criterion_solves_edges_that_a_weaker_one_misses(stronger, weaker):
    search = CriteriaSearch(graph(SEPARATING[stronger, weaker]))
    assert solved(search, stronger) > solved(search, weaker)


def test_the_search_solves_what_the_papers_definitions_do():
    sample = [random_graph(seed, 4 + seed % 3, 0.3, 0.3, acyclic=seed % 2) for seed in range(30)]
    for model in labelled_graphs(3)[::3] + EXAMPLES + sample:
        assert all_solved(model) == textbook.solved_edges(model), model


def test_the_nearest_separator_finds_every_instrument():
    for seed in range(400):
        model = random_graph(seed, 6, 0.35 if seed % 2 else 0.18, 0.22, acyclic=seed % 2)
        for head in range(model.n):
            masks = model.parents, model.children, model.siblings
            found = [tail for tail in members(model.parents[head]) if find_instrument(*masks, tail, head)[0]]
            assert found == list(textbook.instrument_rule(model, set(), head)), model


def test_compiled_and_interpreted_searches_agree():
    models = [model for model in EXAMPLES if model.n == 5] + [random_graph(seed, 5) for seed in range(60)]
    missed = missed_edges(5, np.array([encode(model) for model in models]))
    for i, search in enumerate(map(CriteriaSearch, models)):
        assert {name: missed[name][i] for name in CRITERIA} == {
            name: edge_mask(search.progress(name).unknown) for name in CRITERIA
        }


def numbers(names):
    return [int(name) - 1 for name in names]


def coefficients_by(step, model, structure):
    """The values that a step's equations give at the point of seed 1, which the search has not seen."""
    for reduction in step.derivation:
        model = derived_graph(model, mask_of(numbers(reduction.nodes)))
    sigma = model_point(model.parents, model.siblings, 1, PRIME)[2]
    head, known, starts = int(step.head) - 1, numbers(step.known), [trek.left[0] for trek in step.treks]

    def residual(x, node, parents):
        return sigma[x][node] + sum(structure[parent][node] * sigma[x][parent] for parent in parents)

    if step.rule == "half_trek":
        rows = [[residual(x, int(y) - 1, numbers(step.subtracted.get(y, ()))) for x in range(model.n)] for y in starts]
        right = [[row[head] + sum(structure[k][head] * row[k] for k in known)] for row in rows]
        left = [[row[tail] for tail in numbers(step.tails)] for row in rows]
        return nmod_mat(left, PRIME).solve(nmod_mat(right, PRIME)).entries()
    rows = [(row, [sigma[row][column] for column in numbers(step.columns)]) for row in numbers(starts)]
    above = [[*common, residual(row, head, known)] for row, common in rows]
    below = [[*common, sigma[row][int(step.tail) - 1]] for row, common in rows]
    return [nmod_mat(above, PRIME).det() / nmod_mat(below, PRIME).det()]


def test_certificates_recover_the_coefficients():
    for model in EXAMPLES + [random_graph(seed, 5 + seed % 3, 0.25, 0.3, seed % 2) for seed in range(80)]:
        structure = model_point(model.parents, model.siblings, 1, PRIME)[0]
        for criterion in ("instrumental_variables", "recursive", "combined"):
            for step in prove(NamedGraph.numbered(model), criterion).steps:
                tails = numbers(step.tails if step.rule == "half_trek" else [step.tail])
                expected = [-structure[tail][int(step.head) - 1] % PRIME for tail in tails]
                assert list(map(int, coefficients_by(step, model, structure))) == expected, (model, step)


@given(mixed_graphs(max_nodes=6))
def test_solved_edges_have_degree_one_and_stronger_criteria_solve_more(model):
    edges, degrees = all_solved(model), parameter_degrees(model).coefficients
    assert all(degrees[edge] == 1 for edge in edges["combined"])
    assert all(edges[weaker] <= edges[name] for name in EXTENDS for weaker in EXTENDS[name])


def assert_relabelling_changes_nothing(model, seed):
    images = random.Random(seed).sample(range(model.n), model.n)
    search, relabelled = CriteriaSearch(model), CriteriaSearch(model.relabel(images))
    for name in CRITERIA:
        assert {(images[a], images[b]) for a, b in solved(search, name)} == solved(relabelled, name)
        assert search.verdict(name) is relabelled.verdict(name)


@given(mixed_graphs(max_nodes=7), st.integers(0, 1000))
def test_relabelling_changes_nothing(model, seed):
    assert_relabelling_changes_nothing(model, seed)


def test_a_limit_gives_no_verdict_and_still_ignores_labels(monkeypatch):
    monkeypatch.setattr(minors, "WORK_LIMIT", 0)
    monkeypatch.setattr(derived, "FAMILY_LIMIT", 1)
    search = CriteriaSearch(graph(SEPARATING["edgewise_trek_separation", "edgewise"]))
    assert (search.verdict("edgewise"), search.verdict("edgewise_trek_separation")) == (False, None)
    assert CriteriaSearch(graph(SEPARATING["ancestral", "htc_decomposed"])).verdict("ancestral") is True
    for seed, model in enumerate(EXAMPLES + [random_graph(seed, 7, 0.3, 0.3, True) for seed in range(20)]):
        assert_relabelling_changes_nothing(model, seed)


def test_no_limit_binds_on_eight_nodes():
    assert minors.affordable_depth(8, 7) == 6
    assert derived.FAMILY_LIMIT >= 2**8 - 1


@needs_shared
def test_verdicts_against_semid():
    for model, row in published("semid_verdicts.tsv"):
        search = CriteriaSearch(model)
        assert (named_obstruction(NamedGraph.numbered(model)) is None) == (row["global"] == "1"), row
        for ours, theirs in ("htc", "htc"), ("htc_decomposed", "htc_tian"), ("edgewise", "edgewise"):
            assert search.verdict(ours) == (row[theirs] == "1"), row
        for name in "ancestral", "edgewise_trek_separation":
            assert row[name] != "1" or search.verdict(name), row
        if row["htc_infinite"] == "1":
            assert dimension(model) < parameter_count(model) and not search.verdict("combined"), row
