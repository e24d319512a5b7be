"""Prove that a graph has parameters for every positive definite matrix, by writing them down.

Choose the errors one after another, each a combination of its node and that node's parents, and uncorrelated with the
earlier ones that it must be uncorrelated with. Where that leaves a choice, the free coefficients are unknowns. This
gives parameters wherever the errors are independent and each involves its own node. Those conditions are polynomials in
the unknowns. If the coefficients of each generate a product of principal minors of Σ, then at no Σ does one vanish for
all values of the unknowns.
"""

from collections import defaultdict
from itertools import permutations
from math import prod
from typing import Any

from flint import fmpz_mpoly_vec

from census.algebra.polynomial import (
    Polynomial,
    covariance_matrix,
    covariance_pairs,
    covariance_ring,
    determinant,
    principal_minors,
)
from census.graph.mixed import MixedGraph
from census.kernels.bits import members

LARGEST_SOLVED = 3


def _never_vanishes(condition: Polynomial, n: int) -> bool:
    covariances = len(covariance_pairs(n))
    coefficients: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for powers, value in condition.terms():
        coefficients[powers[covariances:]][powers[:covariances]] = value
    ring = covariance_ring(n)
    basis = fmpz_mpoly_vec(list(map(ring.from_dict, coefficients.values())), ring).buchberger_naive()
    minors: Any = prod(principal_minors(n))
    return bool(coefficients) and not (minors * minors).reduction_primitive_part(basis)


def _solves_in_order(graph: MixedGraph, order: tuple[int, ...]) -> bool:
    n, names = graph.n, tuple(f"t{index}" for index in range(len(graph.directed) * graph.n * 2))
    sigma, ring = covariance_matrix(n, names), covariance_ring(n, names)
    unknowns, zero = iter(ring.gens()[len(covariance_pairs(n)) :]), ring.constant(0)
    errors: dict[int, dict[int, Any]] = {}
    for node in order:
        family = list(members(graph.parents[node] | 1 << node))
        earlier = [errors[other] for other in errors if not graph.siblings[node] >> other & 1]
        if len(earlier) >= len(family):
            return False
        rows = [[sum((sigma[a][b] * weight for b, weight in error.items()), zero) for a in family] for error in earlier]
        rows += [[next(unknowns) for _ in family] for _ in family[len(rows) + 1 :]]
        # The signed minors are orthogonal to every row.
        minors = (determinant([row[:place] + row[place + 1 :] for row in rows]) for place in range(len(family)))
        errors[node] = {
            a: zero + each * (-1) ** place for place, (a, each) in enumerate(zip(family, minors, strict=True))
        }
    independence = determinant([[errors[node].get(a, zero) for a in range(n)] for node in range(n)])
    return all(_never_vanishes(each, n) for each in (*(errors[node][node] for node in order), independence))


def has_explicit_solution(graph: MixedGraph) -> bool:
    return any(_solves_in_order(graph, order) for order in permutations(range(graph.n)))
