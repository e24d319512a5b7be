"""Write a model's equations with Σ and Λ both symbolic (Drton's survey, Lemma 8.1)."""

from itertools import combinations

from flint import fmpz_mpoly_ctx

from census.algebra.polynomial import (
    Polynomial,
    coefficient_name,
    covariance_matrix,
    covariance_ring,
    determinant,
    to_text,
)
from census.graph.mixed import Edge, MixedGraph
from census.kernels.bits import members


def coefficient_names(graph: MixedGraph) -> tuple[str, ...]:
    return tuple(coefficient_name(*edge) for edge in graph.directed)


def model_ring(graph: MixedGraph) -> fmpz_mpoly_ctx:
    """Return the polynomials in the covariances, followed by the coefficients of `graph.directed`."""
    return covariance_ring(graph.n, coefficient_names(graph))


def symbolic_structure(graph: MixedGraph) -> list[list[Polynomial]]:
    """Return I − Λ."""
    ring, nodes = model_ring(graph), range(graph.n)
    coefficients = dict(zip(graph.directed, ring.gens()[ring.nvars() - len(graph.directed) :], strict=True))
    return [[ring.constant(int(a == b)) - coefficients.get((a, b), 0) for b in nodes] for a in nodes]


def structure_determinant(graph: MixedGraph) -> Polynomial:
    """Return det(I − Λ), which is 1 without a cycle."""
    return determinant(symbolic_structure(graph))


def fibre_equations(graph: MixedGraph) -> dict[Edge, Polynomial]:
    """Return the entry [a, b] of (I − Λ)^T Σ (I − Λ) for each pair a < b without a bidirected edge."""
    sigma, structure = covariance_matrix(graph.n, coefficient_names(graph)), symbolic_structure(graph)
    families = [list(members(graph.parents[node] | 1 << node)) for node in range(graph.n)]
    zero = model_ring(graph).constant(0)
    return {
        (a, b): sum((structure[i][a] * sigma[i][j] * structure[j][b] for i in families[a] for j in families[b]), zero)
        for a, b in combinations(range(graph.n), 2)
        if not graph.siblings[a] >> b & 1
    }


def elimination_text(graph: MixedGraph) -> str:
    """Return the vanishing ideal as a saturation followed by an elimination, neither of them carried out."""
    equations = ", ".join(map(to_text, fibre_equations(graph).values()))
    saturation = f"saturate(ideal({equations}), {to_text(structure_determinant(graph))})"
    return f"eliminate({', '.join([saturation, *coefficient_names(graph)])})"
