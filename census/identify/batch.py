"""Run `count_solutions` on many graphs of one size, compiled."""

import numpy as np

from census.errors import CensusError
from census.graph.label import decode_parents, decode_siblings, pair_count
from census.identify.solutions import DEGREE, PARAMETERS, UNDECIDED, Task, count_solutions
from census.kernels.bits import members
from census.kernels.field import PRIME, SECOND_PRIME, SMALL_PRIMES
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.native import compiled

WORK_LIMIT = 20_000_000


@kernel
def _count_each(n: int, ids: Vector, goal: int, prime: int, second_prime: int, results: Matrix) -> None:
    """Write for each graph its degree; then, for `PARAMETERS`, the numbers of values of Λ and of Ω, row by row."""
    parents, siblings = vector(n), vector(n)
    for index in range(len(ids)):
        decode_parents(ids[index], parents)
        decode_siblings(ids[index], siblings)
        task = Task(goal, ids[index], prime, WORK_LIMIT)
        counts = count_solutions(parents, siblings, (1 << n) - 1, task, second_prime)
        results[index][0] = counts.degree
        column = 1
        for tail in range(len(counts.coefficients)):
            for head in range(n):
                if parents[head] >> tail & 1:
                    results[index][column] = counts.coefficients[tail][head]
                    column += 1
        for a in range(len(counts.errors)):
            for b in members((siblings[a] | 1 << a) & -(1 << a)):
                results[index][column] = counts.errors[a][b]
                column += 1


def _count(n: int, ids: np.ndarray, goal: int, width: int) -> np.ndarray:
    results = np.zeros((len(ids), width), np.int16)
    # Without a graph to count, a job need not wait for the compiler.
    if len(ids):
        compiled(_count_each)(n, np.array(ids, np.int64), goal, PRIME, SECOND_PRIME, results)
    # The few systems whose monomials outgrow a machine word, or that pass the limit, go to Singular.
    for index in np.flatnonzero((results == UNDECIDED).any(axis=1)):
        _count_each(n, [int(ids[index])], goal, SMALL_PRIMES[0], SMALL_PRIMES[1], results[index : index + 1])
        if UNDECIDED in results[index]:
            raise CensusError(f"the fibre of graph {ids[index]} could not be counted")
    return results


def degrees(n: int, ids: np.ndarray) -> np.ndarray:
    """Return the degree of identifiability of each graph, or 0 where it is infinite."""
    return _count(n, ids, DEGREE, 1)[:, 0]


def parameter_values(n: int, ids: np.ndarray) -> np.ndarray:
    """Return how many values the coefficients of each graph take, and then its entries of Ω. Infinite is 0."""
    return _count(n, ids, PARAMETERS, 1 + n + 3 * pair_count(n))[:, 1:]
