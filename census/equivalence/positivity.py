"""Prove that a discriminant is nowhere negative on a model, although it is no square there.

The eigenvalues of a symmetric matrix are real, so such discriminants occur, as in canonical correlations. The proof
writes the discriminant in the model's parameters, and completes one square after another.
"""

from contextlib import suppress
from itertools import combinations, permutations

from flint import fmpz_mpoly_ctx

from census.algebra.formula import Tree
from census.algebra.polynomial import Polynomial, determinant
from census.equivalence.inequality import limited_product, multiplied_out, quadratic_parts
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.kernels.bits import mask_of, members
from census.kernels.jit import Matrix


def _discriminant(a: Polynomial, b: Polynomial, c: Polynomial) -> Polynomial:
    return limited_product(b, b) - 4 * limited_product(a, c)


def _irreducible_sign(factor: Polynomial) -> int:
    if all(value > 0 and not any(power % 2 for power in powers) for powers, value in factor.terms()):
        return 1
    names = [name for name, degree in zip(factor.context().names(), factor.degrees(), strict=True) if degree == 2]
    for parts in sorted((quadratic_parts(factor, name) for name in names), key=lambda parts: len(parts[1]))[:2]:
        with suppress(LimitReached):
            if constant_sign(_discriminant(*parts)) < 0 and (sign := constant_sign(parts[0])):
                return sign
    return 0


def constant_sign(polynomial: Polynomial) -> int:
    """Return 1 if a polynomial is proved to be nowhere negative, −1 if nowhere positive, and else 0."""
    constant, factors = polynomial.factor()
    sign = (constant > 0) - (constant < 0)
    for factor, power in factors:
        sign = sign and sign * (_irreducible_sign(factor) if power % 2 else 1)
    return sign


def _polynomial_covariance(graph: MixedGraph) -> Matrix:
    """Return Σ, up to the scales of the variables, as polynomials in parameters that may take any real values.

    Ω is LLᵀ for a unit triangular L, which has Ω's zeros if the later siblings of each node are siblings of each other.
    Σ is built here from the cofactors of I − Λ, as polynomials have no inverse.
    """

    def keeps_zeros(order: tuple[int, ...]) -> bool:
        later = (graph.siblings[node] & mask_of(order[place:]) for place, node in enumerate(order))
        return all(graph.siblings[a] >> b & 1 for nodes in later for a, b in combinations(members(nodes), 2))

    if (order := next(filter(keeps_zeros, permutations(range(graph.n))), None)) is None:
        raise LimitReached("the bidirected edges have a cycle without a chord")
    nodes, edges = range(graph.n), len(graph.directed) + len(graph.bidirected)
    ring = fmpz_mpoly_ctx.get((*(f"t{index}" for index in range(edges)), "x"), "lex")
    structure, root = ([[ring.constant(a == b) for b in nodes] for a in nodes] for _ in range(2))
    parameters = iter(ring.gens())
    for tail, head in graph.directed:
        structure[tail][head] = next(parameters)
    for first, second in (sorted(edge, key=order.index) for edge in graph.bidirected):
        root[first][second] = next(parameters)
    # By Cramer's rule, this is how much of each independent source is in each variable.
    loadings = [[determinant([*structure[:v], source, *structure[v + 1 :]]) for source in root] for v in nodes]
    return [[sum(map(Polynomial.__mul__, a, b), ring.constant(0)) for b in loadings] for a in loadings]


def has_real_roots(equation: Tree, graph: MixedGraph) -> bool:
    """Say whether a quadratic equation in x is proved to have real roots on almost all of a graph's model."""
    with suppress(LimitReached):
        return constant_sign(_discriminant(*multiplied_out(equation, _polynomial_covariance(graph)))) > 0
    return False
