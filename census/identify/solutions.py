"""Count the points of a generic fibre, and the values that each parameter takes on it.

The count is made at a random point, for one mixed component at a time (Drton's survey, Corollary 6.1).
An infinite fibre is cut down to finitely many points by fixing the coefficients that are free on it, which
leaves the number of values of each finitely determined parameter as it is.
"""

from typing import NamedTuple

from census.algebra.buchberger import count_values, staircase
from census.algebra.monomials import degree, largest_degree
from census.criteria.halftrek import half_trek_solved
from census.graph.decompose import blocks, component_masks
from census.graph.label import pair_count
from census.graph.structure import closure, reverse
from census.identify.contact import use_tangent_space
from census.identify.curvature import use_curvature
from census.identify.fibre import Fibre, make_fibre, open_nodes, propagate, restrict
from census.identify.jacobian import count_edges, count_equations, error_gradient, fill_jacobian
from census.identify.residual import coefficient_polynomial, error_polynomial, first_unknowns, residual_basis
from census.kernels.bits import lowest, members, size
from census.kernels.jit import Matrix, Vector, compiled_as, kernel, matrix, vector
from census.kernels.linalg import multiply, null_space
from census.kernels.sampling import mix, model_point

# These stand for a number of values where it is not a positive integer.
INFINITE, UNDECIDED = 0, -1
# A goal says what to count: just the fibre's dimension, its points, or the values of each parameter too.
DIMENSION, DEGREE, PARAMETERS = range(3)
# A larger Jacobian would pass the limit on memory.
MAX_JACOBIAN_ENTRIES = 40_000_000
# With no more unknowns than this, a Gröbner basis is quick without the equations of the model's geometry.
FEW_UNKNOWNS = 10


class Task(NamedTuple):
    goal: int
    seed: int
    prime: int
    work_limit: int


class Counts(NamedTuple):
    """A generic fibre has this dimension and these numbers of points and of values of Λ[i, j] and Ω[i, j] on it."""

    fibre_dimension: int
    degree: int
    coefficients: Matrix
    errors: Matrix
    used_basis: bool


@kernel
def _slopes(fibre: Fibre, structure: Matrix, unknowns: int) -> tuple[Vector, Matrix]:
    heads, images, column = vector(unknowns), matrix(unknowns, len(structure)), 0
    for node in members(open_nodes(fibre)):
        for row in range(1, len(fibre.images[node])):
            heads[column] = node
            images[column] = fibre.images[node][row]
            column += 1
    return heads, multiply(images, structure, fibre.prime)


@kernel
def _parameters_of(fibre: Fibre) -> Matrix:
    """Return the parameters that involve an open node, as rows: the node, the other end, and 1 for an entry of Ω."""
    nodes, count = open_nodes(fibre), 0
    for node in members(nodes):
        count += size(fibre.parents[node]) + size(fibre.siblings[node] & ~(nodes & (1 << node) - 1)) + 1
    parameters, row = matrix(count, 3), 0
    for node in members(nodes):
        for kind in range(2):
            ends = (fibre.siblings[node] | 1 << node) & ~(nodes & (1 << node) - 1) if kind else fibre.parents[node]
            for other in members(ends):
                parameters[row][0], parameters[row][1], parameters[row][2] = node, other, kind
                row += 1
    return parameters


@kernel
def _movements(fibre: Fibre, parameters: Matrix, heads: Vector, slopes: Matrix, tangents: Matrix) -> Matrix:
    """Return the derivatives of each parameter along the fibre."""
    gradients, first = matrix(len(parameters), len(heads)), first_unknowns(fibre)
    for row in range(len(parameters)):
        node, other = parameters[row][0], parameters[row][1]
        if parameters[row][2]:
            error_gradient(heads, slopes, node, other, gradients, row)
        else:
            for direction in range(1, len(fibre.spaces[node])):
                gradients[row][first[node] + direction - 1] = fibre.spaces[node][direction][other]
    return multiply(gradients, tangents, fibre.prime)


@kernel
def _is_constant(fibre: Fibre, node: int, other: int, is_error: int) -> bool:
    """Return whether the linear equations alone have fixed a parameter."""
    if is_error:
        return len(fibre.spaces[node]) == 1 and len(fibre.spaces[other]) == 1
    for direction in range(1, len(fibre.spaces[node])):
        if fibre.spaces[node][direction][other]:
            return False
    return True


@kernel
def _fix(fibre: Fibre, unknowns: int) -> None:
    """Keep a set of unknowns at zero, which is their value at the point that the fibre came from."""
    first = first_unknowns(fibre)
    for node in members(open_nodes(fibre)):
        directions = first[node + 1] - first[node]
        conditions, count = matrix(directions, directions + 1), 0
        for direction in members(unknowns >> first[node] & (1 << directions) - 1):
            conditions[count][direction] = 1
            count += 1
        restrict(fibre, node, conditions, count)
    propagate(fibre)


@kernel
def _settle(fibre: Fibre, parameters: Matrix, values: Vector) -> bool:
    """Give one value to each undecided parameter that is constant. Whether any is left."""
    left = False
    for row in range(len(values)):
        if values[row] == UNDECIDED:
            if _is_constant(fibre, parameters[row][0], parameters[row][1], parameters[row][2]):
                values[row] = 1
            else:
                left = True
    return left


@kernel
def _solve(fibre: Fibre, parameters: Matrix, values: Vector, work_limit: int) -> int:
    """Return the number of points of a finite fibre, and fill in the undecided `values`."""
    ring, basis, finished = residual_basis(fibre, work_limit)
    if not finished:
        return UNDECIDED
    monomials, first = staircase(ring, basis), first_unknowns(fibre)
    if not len(monomials):
        return UNDECIDED
    for row in range(len(values)):
        if values[row] == UNDECIDED and 2 * degree(ring, monomials[-1]) <= largest_degree(ring):
            node, other = parameters[row][0], parameters[row][1]
            if parameters[row][2]:
                parameter = error_polynomial(fibre, ring, first, node, other)
            else:
                parameter = coefficient_polynomial(fibre, ring, first, other, node)
            values[row] = count_values(ring, parameter, basis, monomials)
    return len(monomials)


@compiled_as(lambda fibre, structure, task: False)
def _use_shared_geometry(fibre: Fibre, structure: Matrix, task: Task) -> bool:
    """Shrink a large fibre by the tangent space and the curvature. Return whether that needs a second point.

    Compiled code skips this, since it pays only on graphs larger than the census holds.
    """
    has_plain_node = any(not fibre.siblings[node] for node in members(open_nodes(fibre)))
    entries = pair_count(len(structure)) * count_edges(fibre.parents)
    if first_unknowns(fibre)[-1] > FEW_UNKNOWNS and has_plain_node and entries <= MAX_JACOBIAN_ENTRIES:
        use_tangent_space(fibre, structure, task.seed)
    return first_unknowns(fibre)[-1] > FEW_UNKNOWNS and use_curvature(fibre, structure, task.seed, task.work_limit)


@kernel
def _count_component(parents: Vector, siblings: Vector, task: Task) -> tuple[int, int, Matrix, Vector, bool]:
    """Return the fibre's dimension and points, the open parameters, their counts, and whether a basis was used."""
    structure, half_treks, covariance = model_point(parents, siblings, task.seed, task.prime)
    solved = half_trek_solved(parents, siblings, closure(reverse(parents)), half_treks, task.prime)
    fibre = make_fibre(parents, siblings, covariance, structure, solved, task.prime)
    propagate(fibre)
    used_basis = task.goal != DIMENSION and _use_shared_geometry(fibre, structure, task)
    nodes = open_nodes(fibre)
    parameters = _parameters_of(fibre) if task.goal == PARAMETERS else matrix(0, 3)
    values = vector(len(parameters))
    if not nodes:
        return 0, 1, parameters, values, used_basis
    for row in range(len(values)):
        values[row] = UNDECIDED
    unknowns, equations = first_unknowns(fibre)[len(parents)], count_equations(siblings, nodes)
    if max(equations, len(parameters)) * unknowns > MAX_JACOBIAN_ENTRIES:
        _settle(fibre, parameters, values)
        return UNDECIDED, INFINITE if unknowns > equations else UNDECIDED, parameters, values, False
    heads, slopes = _slopes(fibre, structure, unknowns)
    jacobian = matrix(equations, unknowns)
    tangents, free = null_space(jacobian, fill_jacobian(siblings, nodes, heads, slopes, jacobian), unknowns, task.prime)
    if not free:
        _settle(fibre, parameters, values)
        points = UNDECIDED if task.goal == DIMENSION else _solve(fibre, parameters, values, task.work_limit)
        return 0, points, parameters, values, True
    if task.goal == PARAMETERS:
        movements = _movements(fibre, parameters, heads, slopes, tangents)
        for row in range(len(values)):
            for column in range(size(free)):
                if movements[row][column]:
                    values[row] = INFINITE
        if _settle(fibre, parameters, values):
            _fix(fibre, free)
            if _settle(fibre, parameters, values):
                _solve(fibre, parameters, values, task.work_limit)
                used_basis = True
    return size(free), INFINITE, parameters, values, used_basis


@kernel
def count_once(parents: Vector, siblings: Vector, unsolved: int, task: Task) -> Counts:
    """Count as `count_solutions` does, but only at the point of `task`."""
    n = len(parents) if task.goal == PARAMETERS else 0
    coefficients, errors = matrix(n, n), matrix(n, n)
    for node in range(n):
        for other in members(parents[node]):
            coefficients[other][node] = 1
        for other in members(siblings[node] | 1 << node):
            errors[other][node] = 1
    block_of = blocks(parents, siblings) if unsolved else vector(0)
    dimension, points, used_basis = 0, 1, False
    while unsolved:
        block = block_of[lowest(unsolved)]
        unsolved &= ~block
        if size(block) == 1:
            continue
        nodes, block_parents, block_siblings = component_masks(parents, siblings, block)
        block_dimension, block_points, parameters, values, used = _count_component(block_parents, block_siblings, task)
        used_basis = used_basis or used
        dimension = UNDECIDED if min(dimension, block_dimension) < 0 else dimension + block_dimension
        points = UNDECIDED if points * block_points and min(points, block_points) < 0 else points * block_points
        for row in range(len(values)):
            node, other = nodes[parameters[row][0]], nodes[parameters[row][1]]
            if parameters[row][2]:
                errors[other][node] = errors[node][other] = values[row]
            else:
                coefficients[other][node] = values[row]
    return Counts(dimension, points, coefficients, errors, used_basis)


@kernel
def _agree(first: Counts, second: Counts) -> bool:
    same = first.fibre_dimension == second.fibre_dimension and first.degree == second.degree
    for i in range(len(first.errors)):
        for j in range(len(first.errors)):
            same = same and first.coefficients[i][j] == second.coefficients[i][j]
            same = same and first.errors[i][j] == second.errors[i][j]
    return same


@kernel
def count_solutions(parents: Vector, siblings: Vector, unsolved: int, task: Task, second_prime: int) -> Counts:
    """Count, given that the edges into all nodes but `unsolved` are identified.

    A count that needed a Gröbner basis or the curvature is accepted once points over two primes agree on it.
    """
    for attempt in range(8):
        first = count_once(
            parents, siblings, unsolved, Task(task.goal, mix(task.seed, 2 * attempt), task.prime, task.work_limit)
        )
        if not first.used_basis or task.goal == DIMENSION or (task.goal == DEGREE and first.degree == UNDECIDED):
            return first
        second = Task(task.goal, mix(task.seed, 2 * attempt + 1), second_prime, task.work_limit)
        if _agree(first, count_once(parents, siblings, unsolved, second)):
            return first
    raise ArithmeticError("independent points keep disagreeing on a number of solutions")
