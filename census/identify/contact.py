"""Draw linear equations for the coefficients from the tangent space of the model, which all solutions share.

A generic Σ is a smooth point of the model, so a normal vector there is orthogonal to the derivatives at every point of
its fibre. Write the vector as a matrix M that acts on changes of Σ^-1 = (I − Λ) Ω^-1 (I − Λ)ᵀ. For a node v without
bidirected edges, orthogonality says that M (I − Λ) is zero in column v at the parents of v. That is linear in the
coefficients, and decides large feedback systems whose Gröbner bases are out of reach.
"""

from census.identify.fibre import Fibre, dot, open_nodes, propagate, restrict
from census.identify.jacobian import random_relation
from census.kernels.bits import members, size
from census.kernels.jit import Matrix, matrix
from census.kernels.linalg import multiply, transpose


def use_tangent_space(fibre: Fibre, structure: Matrix, seed: int) -> None:
    """Shrink the fibre through the point whose I − Λ is `structure`. Some node must have no bidirected edge."""
    half_treks = multiply(transpose(structure), fibre.covariance, fibre.prime)
    relation = random_relation(fibre.parents, fibre.siblings, half_treks, seed, fibre.prime)[0]
    normal = multiply(transpose(half_treks), multiply(relation, half_treks, fibre.prime), fibre.prime)
    for node in members(open_nodes(fibre)):
        if not fibre.siblings[node]:
            space, support = fibre.spaces[node], fibre.parents[node] | 1 << node
            conditions, count = matrix(size(support), len(space)), 0
            for tail in members(fibre.parents[node]):
                for row in range(len(space)):
                    value = dot(normal[tail], space[row], support, fibre.prime)
                    conditions[count][row - 1 if row else len(space) - 1] = value
                count += 1
            restrict(fibre, node, conditions, count)
    propagate(fibre)
