"""Reduce the fibre over one covariance matrix modulo a prime, as far as linear algebra goes.

Column v of I − Λ lies in an affine space, which starts with a direction for each parent of v. The fibre equations
(Drton's survey, Lemma 8.1) say that two columns without a bidirected edge are orthogonal under Σ. An equation
that involves the directions of one column only is linear, and shrinks that column's space. What remains is a
small bilinear system, with an unknown for each direction left.
"""

from typing import NamedTuple

from census.graph.structure import closure, half_trek_reach, reverse
from census.kernels.bits import members, size
from census.kernels.field import add, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import multiply, null_space


class Fibre(NamedTuple):
    parents: Vector
    siblings: Vector
    covariance: Matrix
    prime: int
    # Each node has a matrix whose first row is a point of the column's space and whose others are its directions.
    spaces: list[Matrix]
    # These are the same rows, multiplied by Σ.
    images: list[Matrix]


@kernel
def make_fibre(
    parents: Vector, siblings: Vector, covariance: Matrix, structure: Matrix, solved: int, prime: int
) -> Fibre:
    """Return the fibre before any equation is used. The nodes `solved` have their columns of `structure`."""
    n = len(parents)
    spaces = [matrix(1 if solved >> node & 1 else 1 + size(parents[node]), n) for node in range(n)]
    stacked = matrix(sum([len(space) for space in spaces]), n)
    row = 0
    for node in range(n):
        space, direction = spaces[node], 1
        for tail in members(parents[node] | 1 << node):
            space[0][tail] = stacked[row][tail] = structure[tail][node]
            if tail != node and len(space) > 1:
                space[direction][tail] = stacked[row + direction][tail] = 1
                direction += 1
        row += len(space)
    stacked = multiply(stacked, covariance, prime)
    images, row = spaces[:0], 0
    for space in spaces:
        images.append(stacked[row : row + len(space)])
        row += len(space)
    return Fibre(parents, siblings, covariance, prime, spaces, images)


@kernel
def dot(left: Vector, right: Vector, support: int, prime: int) -> int:
    total = 0
    for index in members(support):
        total = add(total, mul(left[index], right[index], prime), prime)
    return total


@kernel
def open_nodes(fibre: Fibre) -> int:
    """Return the nodes that still have a direction."""
    nodes = 0
    for node in range(len(fibre.spaces)):
        if len(fibre.spaces[node]) > 1:
            nodes |= 1 << node
    return nodes


@kernel
def _is_linear(fibre: Fibre, node: int, other: int) -> bool:
    """Return whether the equation of the two nodes is free of the directions of `other`."""
    space, image, support = fibre.spaces[node], fibre.images[other], fibre.parents[node] | 1 << node
    for a in range(1, len(image)):
        for b in range(len(space)):
            if dot(image[a], space[b], support, fibre.prime):
                return False
    return True


@kernel
def restrict(fibre: Fibre, node: int, conditions: Matrix, count: int) -> bool:
    """Impose linear conditions, each its values on the directions, then on the point. False if they contradict."""
    directions = len(fibre.spaces[node]) - 1
    solutions, free = null_space(conditions, count, directions + 1, fibre.prime)
    if not free >> directions:
        return False
    kept = size(free)
    if kept > directions:
        return True
    # The point comes last among the conditions' columns, so that it stays free, and first in a space.
    change = matrix(kept, directions + 1)
    for new in range(kept):
        for old in range(directions + 1):
            change[new][old] = solutions[old - 1 if old else directions][new - 1 if new else kept - 1]
    fibre.spaces[node] = multiply(change, fibre.spaces[node], fibre.prime)
    fibre.images[node] = multiply(change, fibre.images[node], fibre.prime)
    return True


@kernel
def propagate(fibre: Fibre) -> bool:
    """Use linear equations until none is left. False if they show that the fibre is empty."""
    n, everything = len(fibre.parents), (1 << len(fibre.parents)) - 1
    descendants = closure(reverse(fibre.parents))
    used = vector(n)
    changed = True
    while changed:
        changed = False
        for node in members(open_nodes(fibre)):
            image, reachable = fibre.images[node], half_trek_reach(fibre.siblings, descendants, node)
            directions, count = len(image) - 1, 0
            others = everything & ~(fibre.siblings[node] | 1 << node | used[node])
            conditions = matrix(size(others), directions + 1)
            for other in members(others):
                # Σ (I − Λ) = H^T is zero where no half-trek leads, whatever the coefficients into `other`.
                unreachable = not reachable >> other & 1
                if unreachable or _is_linear(fibre, node, other):
                    point, support = fibre.spaces[other][0], fibre.parents[other] | 1 << other
                    for a in range(directions + 1):
                        value = image[a][other] if unreachable else dot(image[a], point, support, fibre.prime)
                        conditions[count][a - 1 if a else directions] = value
                    used[node] |= 1 << other
                    count += 1
            if not restrict(fibre, node, conditions, count):
                return False
            changed = changed or len(fibre.spaces[node]) <= directions
    return True
