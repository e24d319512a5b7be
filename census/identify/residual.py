"""Solve the polynomial system that is left of a fibre once its linear equations are used.

With a directed cycle, the equations also have solutions at which I − Λ is singular. Removing those through the
determinant is costly, as its degree is high. Some equations of low degree that hold wherever I − Λ is invertible
nearly always remove them all, and linear algebra then confirms it.
"""

from census.algebra.bases import groebner_basis
from census.algebra.buchberger import remainder_by, staircase
from census.algebra.macaulay import descending
from census.algebra.monomials import (
    ModularPolynomial,
    ModularRing,
    add_term,
    constant,
    largest_degree,
    make_ring,
    subtract_multiple,
    variable,
)
from census.graph.decompose import strong_components
from census.graph.structure import union_over
from census.identify.fibre import Fibre, dot, open_nodes
from census.kernels.bits import members, size
from census.kernels.field import add, mul, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import identity_matrix, multiply, null_space, rank, row_reduce, transpose

# A term of the minors that lead to a determinant costs as much as handling this many in a Gröbner basis.
DETERMINANT_TERM_WORK = 20
# More terms than this would pass the limit on memory.
MOST_TERMS = 1 << 26
# Rank conditions are sought between these numbers of unknowns and of open nodes, with minors up to this order.
FEWEST_UNKNOWNS, MOST_NODES, LARGEST_MINOR = 7, 10, 3
# I − Λ may act on the solutions by a matrix of up to this order.
MAX_MATRIX_ORDER = 1500


@kernel
def first_unknowns(fibre: Fibre) -> Vector:
    """Number the directions of all nodes in turn. Return where those of each node start, and then their count."""
    first = vector(len(fibre.spaces) + 1)
    for node in range(len(fibre.spaces)):
        first[node + 1] = first[node] + len(fibre.spaces[node]) - 1
    return first


@kernel
def _unknown(ring: ModularRing, first: Vector, node: int, row: int) -> int:
    """Return the monomial that multiplies a row of a node's space."""
    return variable(ring, first[node] + row - 1) if row else 0


@kernel
def coefficient_polynomial(fibre: Fibre, ring: ModularRing, first: Vector, tail: int, head: int) -> ModularPolynomial:
    """Return −Λ[tail, head] as a polynomial in the unknowns."""
    result = constant(0)
    for row in range(len(fibre.spaces[head])):
        add_term(result, _unknown(ring, first, head, row), fibre.spaces[head][row][tail])
    return result


@kernel
def error_polynomial(fibre: Fibre, ring: ModularRing, first: Vector, a: int, b: int) -> ModularPolynomial:
    """Return Ω[a, b] as a polynomial in the unknowns."""
    result, image, space = constant(0), fibre.images[a], fibre.spaces[b]
    for i in range(len(image)):
        for j in range(i if a == b else 0, len(space)):
            value = dot(image[i], space[j], fibre.parents[b] | 1 << b, ring.prime)
            if a == b and i != j:
                value = add(value, value, ring.prime)
            add_term(result, _unknown(ring, first, a, i) + _unknown(ring, first, b, j), value)
    return result


@kernel
def _minors(
    ring: ModularRing, first: Vector, vectors: list[Matrix], nodes: int, covectors: Matrix
) -> list[ModularPolynomial]:
    """Return the maximal minors of the values that the columns of `covectors` take on a vector for each node.

    `vectors` is the fibre's spaces or its images. A minor is linear in each vector, so it is expanded node by node.
    """
    count, prime, monomials, chosen = len(covectors[0]), ring.prime, [0], [0]
    # Row i has the coefficients of the minor on the covectors chosen[i].
    minors, place = matrix(1, 1), vector(1 << count)
    minors[0][0] = 1
    for node in members(nodes):
        entries, smaller, previous = multiply(vectors[node], covectors, prime), minors, chosen
        chosen = [mask for mask in range(1 << count) if size(mask) == size(previous[0]) + 1]
        for i in range(len(chosen)):
            place[chosen[i]] = i
        minors = matrix(len(chosen), len(entries) * len(monomials))
        for i in range(len(previous)):
            for column in members((1 << count) - 1 & ~previous[i]):
                total, factors = minors[place[previous[i] | 1 << column]], smaller[i]
                for row in range(len(entries)):
                    entry, start = entries[row][column], row * len(factors)
                    entry = sub(0, entry, prime) if size(previous[i] >> column) & 1 else entry
                    for term in range(len(factors) if entry else 0):
                        total[start + term] = add(total[start + term], mul(entry, factors[term], prime), prime)
        earlier, monomials = monomials, monomials[:0]
        for row in range(len(entries)):
            unknown = _unknown(ring, first, node, row)
            for monomial in earlier:
                monomials.append(monomial + unknown)
    order, result = descending(monomials, 0), [constant(0)][:0]
    for coefficients in minors:
        result.append([(monomials[term], coefficients[term]) for term in order if coefficients[term]])
    return result


@kernel
def _rank_conditions(fibre: Fibre, ring: ModularRing, first: Vector) -> list[ModularPolynomial]:
    """Return equations that hold wherever the columns of I − Λ are independent.

    The columns of a group of nodes lie in the sum of their spaces. The columns that are orthogonal to them all
    therefore have, on that sum, a rank of at most its dimension less the size of the group.
    """
    n, nodes, equations = len(fibre.parents), open_nodes(fibre), [constant(0)][:0]
    group = nodes
    while group:
        partners = nodes & ~group & ~union_over(fibre.siblings, group)
        if size(group) > 1 and size(partners) > 1:
            span, rows = matrix(first[n] + n, n), 0
            for node in members(group):
                for direction in fibre.spaces[node]:
                    for tail in range(n):
                        span[rows][tail] = direction[tail]
                    rows += 1
            dimension = row_reduce(span, rows, n, ring.prime)
            order, chosen = dimension - size(group) + 1, partners
            while chosen and 0 < order <= min(LARGEST_MINOR, size(partners)):
                if size(chosen) == order:
                    equations += _minors(ring, first, fibre.images, chosen, transpose(span[:dimension]))
                chosen = chosen - 1 & partners
        group = group - 1 & nodes
    return equations


@kernel
def structure_action(
    fibre: Fibre, ring: ModularRing, basis: list[ModularPolynomial], monomials: list[int], nodes: int, heads: int
) -> Matrix:
    """Return the block of I − Λ on `nodes`, with the edges into `heads` alone, as it acts on the staircase `monomials`.

    Each entry becomes a square matrix, whose eigenvalues are the entry's values at the solutions.
    """
    points, first, leads = len(monomials), first_unknowns(fibre), [g[0][0] for g in basis]
    action = identity_matrix(points * size(nodes))
    for head in members(heads):
        space, left = fibre.spaces[head], points * size(nodes & (1 << head) - 1)
        for row in range(len(space)):
            for i in range(points):
                multiple = [(monomials[i] + _unknown(ring, first, head, row), 1)]
                for monomial, value in remainder_by(ring, multiple, basis, leads) if row else multiple:
                    j = left + monomials.index(monomial)
                    for tail in members(fibre.parents[head] & nodes):
                        top = points * size(nodes & (1 << tail) - 1) + i
                        action[top][j] = add(action[top][j], mul(value, space[row][tail], ring.prime), ring.prime)
    return action


@kernel
def _inverse_equation(fibre: Fibre, ring: ModularRing, first: Vector, on_cycles: int) -> ModularPolynomial:
    """Return the equation that makes the ring's last unknown an inverse of det(I − Λ), up to a constant."""
    n, moving = len(fibre.parents), on_cycles & open_nodes(fibre)
    # The determinant is that of the open columns on the cycles, modulo the other columns and the other coordinates.
    others = matrix(n, n)
    for node in members((1 << n) - 1 & ~moving):
        for tail in members(on_cycles if on_cycles >> node & 1 else 1 << node):
            others[node][tail] = fibre.spaces[node][0][tail]
    covectors, free = null_space(others, n, n, ring.prime)
    if size(free) != size(moving):
        return constant(1)
    determinant = _minors(ring, first, fibre.spaces, moving, covectors)[-1]
    return subtract_multiple(constant(1), 0, determinant, variable(ring, first[n]), 1, ring.prime)


@kernel
def residual_basis(fibre: Fibre, work_limit: int) -> tuple[ModularRing, list[ModularPolynomial], bool]:
    """Return a Gröbner basis of the equations that are left, and whether it was finished within the limit.

    Where it is needed, the ring has one more unknown, for the inverse of det(I − Λ).
    """
    n, first, cycles = len(fibre.parents), first_unknowns(fibre), strong_components(fibre.parents)
    on_cycles, terms = 0, 1
    for node in range(n):
        if cycles[node] != 1 << node:
            on_cycles |= 1 << node
            if len(fibre.spaces[node]) > 1:
                terms = min(terms * (len(fibre.spaces[node]) + 1), MOST_TERMS)
    ring, basis = make_ring(first[n], fibre.prime), [constant(0)]
    for with_inverse in range(2):
        ring, equations = make_ring(first[n] + with_inverse, fibre.prime), [constant(0)]
        if largest_degree(ring) <= max(2, with_inverse * size(on_cycles & open_nodes(fibre))):
            break
        for a in range(n):
            for b in members((1 << a) - 1 & ~fibre.siblings[a]):
                equations.append(error_polynomial(fibre, ring, first, a, b))
        if on_cycles and first[n] >= FEWEST_UNKNOWNS and size(open_nodes(fibre)) <= MOST_NODES:
            equations += _rank_conditions(fibre, ring, first)
        if with_inverse:
            if terms >= min(work_limit // DETERMINANT_TERM_WORK, MOST_TERMS):
                break
            equations.append(_inverse_equation(fibre, ring, first, on_cycles))
        basis, finished = groebner_basis(ring, equations, work_limit)
        if with_inverse or not (finished and on_cycles) or (len(basis) and basis[0][0][0] == 0):
            return ring, basis, finished
        monomials = staircase(ring, basis)
        order = len(monomials) * size(on_cycles)
        if 0 < order <= MAX_MATRIX_ORDER and order * order <= work_limit:
            action = structure_action(fibre, ring, basis, monomials, on_cycles, on_cycles)
            if rank(action, order, order, ring.prime) == order:
                return ring, basis, True
    return ring, basis, False
