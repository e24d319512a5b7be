"""Decide whether two labelled graphs have the same vanishing ideal, which is called algebraic equivalence.

The ideals are prime, so they are equal exactly when the dimensions agree and the fibre equations of one graph
have a solution at a generic covariance matrix of the other.
"""

from census.errors import LimitReached
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import EFFORTS, dimension
from census.identify.fibre import make_fibre, propagate
from census.identify.residual import residual_basis
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.linalg import identity_matrix
from census.kernels.sampling import mix, model_point

NO, YES, UNDECIDED = 0, 1, -1


@kernel
def solvable(parents: Vector, siblings: Vector, covariance: Matrix, prime: int, work_limit: int) -> int:
    """Say whether a graph has parameters for a covariance matrix, over the algebraic closure of the prime field."""
    fibre = make_fibre(parents, siblings, covariance, identity_matrix(len(parents)), 0, prime)
    if not propagate(fibre):
        return NO
    _, basis, finished = residual_basis(fibre, work_limit)
    if not finished:
        return UNDECIDED
    return NO if len(basis) and basis[0][0][0] == 0 else YES


@kernel
def reaches(
    parents: Vector,
    siblings: Vector,
    other_parents: Vector,
    other_siblings: Vector,
    seed: int,
    primes: Vector,
    work_limit: int,
) -> int:
    """Say whether a graph has complex parameters for a generic covariance matrix of the other, by two primes."""
    for attempt in range(8):
        answers = [
            solvable(
                parents,
                siblings,
                model_point(other_parents, other_siblings, mix(seed, 2 * attempt + k), primes[k])[2],
                primes[k],
                work_limit,
            )
            for k in range(2)
        ]
        if answers[0] == answers[1]:
            return answers[0]
    raise ArithmeticError("independent points keep disagreeing on whether a fibre is empty")


def has_parameters(graph: MixedGraph, other: MixedGraph, quick: bool = False) -> bool:
    """Call `reaches` on two graphs. A yes shows that `other` satisfies the graph's ideal; a no shows nothing.

    Raise LimitReached if `quick` and the answer needs Singular; otherwise that can take any time.
    """
    for primes, work in EFFORTS[: 1 if quick else 2]:
        answer = reaches(graph.parents, graph.siblings, other.parents, other.siblings, 0, primes, work)
        if answer != UNDECIDED:
            return answer == YES
    raise LimitReached("the fibre equations are too large")


def same_ideal(first: MixedGraph, second: MixedGraph, quick: bool = False) -> bool:
    """Say whether the vanishing ideals are equal. `quick` is as for `has_parameters`."""
    model_dimension = dimension(first)
    if model_dimension != dimension(second):
        return False
    if first == second or model_dimension == pair_count(first.n + 1):
        return True
    smaller, larger = sorted((first, second), key=lambda graph: len(graph.directed))
    return has_parameters(smaller, larger, quick)
