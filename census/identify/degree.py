"""Compute the dimension and the degree of identifiability of one graph, of any size."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from census.criteria.halftrek import half_trek_solved
from census.errors import LimitReached
from census.graph.label import LARGEST_WITH_ID, pair_count
from census.graph.mixed import MixedGraph
from census.identify.generic import OnDemand, point_of
from census.identify.loops import count_on_loops
from census.identify.peeling import fibre_dimension
from census.identify.solutions import DEGREE, DIMENSION, INFINITE, UNDECIDED, Counts, Task, count_once, count_solutions
from census.kernels.field import PRIME, SECOND_PRIME, SMALL_PRIMES

# The primes and the limit on terms handled. The interpreter has under a second, and Singular all the caller's time.
EFFORTS = (((PRIME, SECOND_PRIME), 400_000), (SMALL_PRIMES[:2], 1 << 62))


@dataclass(frozen=True)
class Identification:
    dimension: int
    finite_to_one: bool
    # None exactly when the graph is not finite-to-one.
    degree: int | None


@lru_cache(maxsize=64)
def half_trek_unsolved(graph: MixedGraph) -> int:
    """Return the nodes whose incoming edges the half-trek criterion does not identify."""
    half_treks = OnDemand(lambda row: point_of(graph).half_treks[row])
    return (1 << graph.n) - 1 & ~half_trek_solved(graph.parents, graph.siblings, graph.descendants, half_treks, PRIME)


def _on_long_loops(graph: MixedGraph) -> Counts | None:
    """A loop's determinant has a term for each subset of its nodes, so a long one is beyond a Gröbner basis."""
    unsolved = half_trek_unsolved(graph)
    return count_on_loops(graph, unsolved) if unsolved.bit_count() > LARGEST_WITH_ID else None


@lru_cache(maxsize=16)
def count(graph: MixedGraph, goal: int, thorough: bool = False) -> Counts:
    """Count the solutions within a small limit on work or, if `thorough`, by Singular without a limit."""
    if counts := _on_long_loops(graph):
        return counts
    primes, work = EFFORTS[thorough]
    task = Task(goal, 0, primes[0], work)
    return count_solutions(graph.parents, graph.siblings, half_trek_unsolved(graph), task, primes[1])


def parameter_count(graph: MixedGraph) -> int:
    return graph.n + len(graph.directed) + len(graph.bidirected)


@lru_cache(maxsize=16)
def dimension(graph: MixedGraph) -> int:
    """Return the dimension of the model, which needs no Gröbner basis."""
    if _on_long_loops(graph):
        return parameter_count(graph)
    with suppress(LimitReached):
        return parameter_count(graph) - fibre_dimension(graph, half_trek_unsolved(graph))
    # Slower, but it first uses all linear equations, and takes one mixed component at a time.
    if (counted := count(graph, DIMENSION).fibre_dimension) == UNDECIDED:
        raise LimitReached("too many coefficients stay coupled for the Jacobian to be written out")
    return parameter_count(graph) - counted


def is_finite_to_one(graph: MixedGraph) -> bool:
    """Return whether fibres are finite. Counting equations can say no where the dimension raises LimitReached."""
    parameters = parameter_count(graph)
    try:
        return parameters <= pair_count(graph.n + 1) and dimension(graph) == parameters
    except LimitReached:
        if count(graph, DIMENSION).degree == INFINITE:
            return False
        raise


def identification(graph: MixedGraph, quick: bool = False) -> Identification:
    """Return the dimension and degree. If that needs Singular, it may take any time; `quick` raises LimitReached."""
    if (model_dimension := dimension(graph)) < parameter_count(graph):
        return Identification(model_dimension, False, None)
    for thorough in (False,) if quick else (False, True):
        if (degree := count(graph, DEGREE, thorough).degree) not in (UNDECIDED, INFINITE):
            return Identification(model_dimension, True, degree)
    raise LimitReached("the fibre equations are too large")


def has_degree_one(graph: MixedGraph) -> bool:
    """Return whether the degree is 1, or raise LimitReached if that is not quick. One point is enough for a no."""
    if counts := _on_long_loops(graph):
        return counts.degree == 1
    (prime, _), work = EFFORTS[False]
    first = count_once(graph.parents, graph.siblings, half_trek_unsolved(graph), Task(DEGREE, 0, prime, work))
    if first.degree == UNDECIDED:
        raise LimitReached("the fibre equations are too large")
    return first.degree == 1 and (not first.used_basis or identification(graph, quick=True).degree == 1)


def injective_over_reals(degree: int | None) -> bool | None:
    """Return what the degree implies. Solutions that are not real pair up, so an even degree has two real ones."""
    if degree is None or degree % 2 == 0:
        return False
    return True if degree == 1 else None


def codimension(graph: MixedGraph) -> int:
    return pair_count(graph.n + 1) - dimension(graph)
