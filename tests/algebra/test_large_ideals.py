"""The routes for ideals that are large, against plain saturation and Singular on some that are not."""

import numpy as np
import pytest
from flint import nmod_mat

from census.algebra.echelon import FLOAT_PRIME, reduced_rows
from census.algebra.formula import Formula
from census.algebra.large_ideals import prime_generators
from census.algebra.multiplicity import Multiplicities
from census.algebra.polynomial import covariance_pairs, covariance_ring, from_text, identity, minor, multidegree
from census.algebra.primality import PrimalityTest
from census.algebra.substitution import System, ordered_plans
from census.algebra.unexpanded import Unexpanded
from census.constraints.formula_checks import cut_out
from census.graph.label import decode
from census.store.sample import sample_rows
from census.work_limit import WorkLimit
from tests.algebra.test_ideals import in_singular, stored_generators
from tests.support import graph

NO_DETERMINANTS = "class_id NOT IN (SELECT class_id FROM determinants) AND method = 'saturated'"


def is_prime(generators, codimension):
    return PrimalityTest(codimension, WorkLimit(1e9)).passes(generators)


def test_row_reduction_agrees_with_flint():
    random = np.random.default_rng(0)
    rows = random.integers(-700, 700, (130, 70)) @ random.integers(-700, 700, (70, 110)) % FLOAT_PRIME
    rows[:, 3] = 0
    pivots, ours = reduced_rows(rows.astype(float))
    theirs, rank = nmod_mat(rows.tolist(), FLOAT_PRIME).rref()
    assert (ours[np.argsort(pivots)] % FLOAT_PRIME).tolist() == [list(map(int, row)) for row in theirs.tolist()[:rank]]


def test_an_ideal_is_prime_only_with_all_of_its_generators(release):
    where = "method = 'saturated' AND dimension IN (12, 13) AND len(terms) BETWEEN 5 AND 8 AND list_max(degrees) < 8"
    for row in sample_rows(release, "ideals", "class_id", 4, f"class_id > 1 << 19 AND {where}"):
        generators, codimension = stored_generators(row), 15 - row["dimension"]
        assert is_prime(generators, codimension)
        for left_out in generators:
            assert not is_prime([each for each in generators if each != left_out], codimension)


@pytest.mark.parametrize("variables", [2, 3, 4, 5])
def test_an_embedded_component_of_any_codimension_is_noticed(variables):
    first, second = minor(4, [0, 1], [2, 3]), minor(4, [0, 1], [0, 1])
    assert is_prime([first, second], 2)
    assert not is_prime([first, *(second * each for each in covariance_ring(4).gens()[-variables:])], 2)


def test_the_directed_five_cycle_has_the_ideal_of_its_zero_partial_correlations(release):
    """The inverse of Σ vanishes at the five pairs without an edge, and the model is a component of that locus."""
    cycle = graph("1->2, 2->3, 3->4, 4->5, 5->1")
    generators = prime_generators(System(ordered_plans([cycle])[0]), WorkLimit(1e8))
    assert [int(generator.total_degree()) for generator in generators] == [3] * 15
    pairs = [(node, (node + 2) % 5) for node in range(5)]
    cofactors = in_singular([minor(5, *([v for v in range(5) if v != end] for end in pair)) for pair in pairs], 5)
    ours, determinant = in_singular(generators, 5), minor(5, range(5), range(5))
    assert cofactors <= ours
    assert in_singular([determinant * generator for generator in generators], 5) <= cofactors


def test_both_routes_give_one_ideal(release):
    [row] = sample_rows(
        release, "ideals", "class_id", 1, "method = 'saturated' AND list_max(degrees) = 10 AND dimension = 13"
    )
    found = prime_generators(System(ordered_plans([decode(row["class_id"])])[0]), WorkLimit(1e8))
    assert sorted(list(multidegree(generator, 5)) for generator in found) == sorted(row["multidegrees"])


def with_an_unknown(release, count, where):
    rows = sample_rows(release, "ideals", "class_id", 10 * count, f"class_id > 1 << 19 AND {where}")
    planned = ((row, ordered_plans([decode(row["class_id"])])) for row in rows)
    found = [(row, plans) for row, plans in planned if plans[0].unknowns][:count]
    assert len(found) == count
    return found


def test_a_hypersurfaces_degree_and_multiplicity_are_those_of_its_equation(release):
    for row, plans in with_an_unknown(release, 5, "dimension = 14 AND terms[1] BETWEEN 300 AND 3000"):
        equation, found = from_text(row["generators"][0], covariance_ring(5)), Multiplicities(System(plans[0]))
        off_diagonal = [a != b for a, b in covariance_pairs(5)]
        assert found.degree == equation.total_degree()
        assert found.at(identity(5)) == min(np.dot(powers, off_diagonal) for powers in equation.monoms())


def test_unexpanded_equations_cut_out_the_model_and_find_its_singular_identity(release):
    for row, plans in with_an_unknown(release, 6, f"dimension = 13 AND terms[1] > 0 AND {NO_DETERMINANTS}"):
        unexpanded = Unexpanded(plans)
        assert cut_out(list(map(Formula.stored, unexpanded.equations())), decode(row["class_id"]), 2)
        reason = release.row("singularities", row["class_id"])["reason"]
        assert (unexpanded.multiplicity(identity(5)) > 1) == (reason == "identity")
