from random import Random

import pytest
from flint import nmod_mat

from census.algebra.quadrics import random_matrix, solution_rows, span_of_zeros, stacked
from census.kernels.field import PRIME
from census.work_limit import WorkLimit

SIZE = 6
PAIRS = [(i, j) for i in range(SIZE) for j in range(SIZE)]


def quadrics_through(points, count, rng):
    through = solution_rows(nmod_mat([[x[i] * x[j] for i, j in PAIRS] for x in points.tolist()], PRIME))
    rows = (random_matrix(count, through.nrows(), PRIME, rng) * through).tolist()
    return [(form := nmod_mat(SIZE, SIZE, row, PRIME)) + form.transpose() for row in rows]


@pytest.mark.parametrize(("count", "degree"), [(19, 2), (10, 3), (7, 4), (6, None)])
def test_the_span_of_two_planted_zeros_is_found_at_a_sufficient_degree(count, degree):
    rng, limit = Random(count), WorkLimit(10**7)
    points = random_matrix(2, SIZE, PRIME, rng)
    quadrics = quadrics_through(points, count, rng)
    span = span_of_zeros(quadrics, degree, rng, limit)
    assert span.rank() == stacked([span, points], SIZE, PRIME).rank() == 2
    assert degree == 2 or span_of_zeros(quadrics, 2, rng, limit) is None


def test_too_few_quadrics_confine_nothing():
    rng = Random(0)
    quadrics = quadrics_through(random_matrix(1, SIZE, PRIME, rng), 5, rng)
    assert all(span_of_zeros(quadrics, degree, rng, WorkLimit(10**7)) is None for degree in (2, 3, 4, None))
