"""Compute the dimension of a graph with latent factors, and the number of values of its effects, as kernels.

The errors have the covariance matrix Ω = D + ΓᵀΓ, with a diagonal D and a row of loadings in Γ for each factor. So the
model lies in that of the mixed graph which joins the children of each factor by bidirected edges, and all linear steps
for that graph hold. The equations that are left ask for Ω to have that form.
"""

from census.algebra.bases import groebner_basis
from census.algebra.buchberger import count_values, staircase
from census.algebra.monomials import add_term, constant, degree, largest_degree, make_ring, subtract_multiple, variable
from census.criteria.latent_halftrek import latent_half_trek_steps
from census.graph.label import pair_count
from census.graph.latent import decode_latent
from census.identify.fibre import Fibre, make_fibre, open_nodes, propagate
from census.identify.jacobian import count_edges, edge_columns, fill_edge_slopes, fill_jacobian
from census.identify.residual import error_polynomial, first_unknowns
from census.identify.solutions import DEGREE, INFINITE, UNDECIDED, Task
from census.kernels.bits import members, size
from census.kernels.field import add, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import inverse, multiply, null_space, rank, transpose
from census.kernels.sampling import draw, mix, structure_matrix

COLUMNS = ("dimension", "effects_degree", "lf_htc")
# A factor with fewer children can give their errors any covariances, as bidirected edges do.
_FEWEST_RESTRICTED = 4


@kernel
def shared_factors(n: int, factors: Vector, below: int) -> Vector:
    """Return for each node the others with which it shares a factor that has fewer children than `below`."""
    siblings = vector(n)
    for children in factors:
        for node in members(children if size(children) < below else 0):
            siblings[node] |= children ^ 1 << node
    return siblings


@kernel
def _loadings_and_errors(n: int, factors: Vector, seed: int, prime: int) -> tuple[Matrix, Matrix]:
    loadings, errors = matrix(len(factors), n), matrix(n, n)
    for node in range(n):
        errors[node][node] = draw(seed, -1 - node, prime)
    for factor in range(len(factors)):
        for a in members(factors[factor]):
            loadings[factor][a] = draw(seed, -1 - n * (factor + 1) - a, prime)
            for b in members(factors[factor] & (2 << a) - 1):
                product = mul(loadings[factor][a], loadings[factor][b], prime)
                errors[a][b] = errors[b][a] = add(errors[a][b], product, prime)
    return loadings, errors


@kernel
def _fill_loading_slopes(factors: Vector, loadings: Matrix, heads: Vector, slopes: Matrix, column: int) -> None:
    """Write columns of the Jacobian for the loadings. That of a factor on v moves Ω[v, y] by the loading on y."""
    for factor in range(len(factors)):
        for head in members(factors[factor]):
            heads[column] = head
            for y in range(len(loadings[factor])):
                slopes[column][y] = loadings[factor][y]
            column += 1


@kernel
def _ranks(parents: Vector, factors: Vector, seed: int, prime: int) -> tuple[int, bool]:
    """Return the model's dimension, and whether its effects take finitely many values."""
    n, edges, count = len(parents), count_edges(parents), count_edges(factors)
    loadings, errors = _loadings_and_errors(n, factors, seed, prime)
    heads, slopes = vector(count + edges), matrix(count + edges, n)
    tails, edge_heads = edge_columns(parents)
    heads[:edges] = edge_heads
    paths = inverse(structure_matrix(parents, seed, prime), prime)
    fill_edge_slopes(multiply(errors, paths, prime), tails, slopes)
    _fill_loading_slopes(factors, loadings, heads, slopes, edges)
    jacobian, everything, nobody = matrix(pair_count(n), count + edges), (1 << n) - 1, vector(n)
    whole = rank(jacobian, fill_jacobian(nobody, everything, heads, slopes, jacobian), count + edges, prime)
    if whole < edges:
        return n + whole, False
    rows = fill_jacobian(nobody, everything, heads[edges:], slopes[edges:], jacobian)
    return n + whole, whole == edges + rank(jacobian, rows, count, prime)


@kernel
def _count_effects(fibre: Fibre, factors: Vector, loadings: Matrix, work_limit: int) -> int:
    """Return the number of values of the effects, by a Gröbner basis.

    Each factor gets a variance as one more unknown. Loadings that Ω leaves free are fixed at their values, which also
    takes away the changes of sign.
    """
    n, prime, first = len(fibre.parents), fibre.prime, first_unknowns(fibre)
    unrestricted, large = shared_factors(n, factors, _FEWEST_RESTRICTED), factors.copy()
    for factor in range(len(large)):
        large[factor] *= size(large[factor]) >= _FEWEST_RESTRICTED
    # The columns are the variances, and then a loading for each factor and node.
    k = len(large)
    jacobian, row = matrix(pair_count(n), k + k * n), 0
    for a in range(n):
        for b in members((1 << a) - 1 & ~unrestricted[a]):
            for factor in range(k):
                if large[factor] >> a & large[factor] >> b & 1:
                    jacobian[row][factor] = mul(loadings[factor][a], loadings[factor][b], prime)
                    jacobian[row][k + factor * n + a] = loadings[factor][b]
                    jacobian[row][k + factor * n + b] = loadings[factor][a]
            row += 1
    unknown = (1 << k + k * n) - 1 & ~null_space(jacobian, row, k + k * n, prime)[1]
    ring = make_ring(size(unknown) + first[n], prime)
    if largest_degree(ring) < 4:
        return UNDECIDED
    shifted = vector(n + 1)
    for node in range(n + 1):
        shifted[node] = first[node] + size(unknown)
    equations = [constant(0)]
    for a in range(n):
        for b in members((1 << a) - 1 & ~unrestricted[a]):
            equation = error_polynomial(fibre, ring, shifted, a, b)
            for factor in range(k):
                if large[factor] >> a & large[factor] >> b & 1:
                    monomial, coefficient = 0, prime - 1
                    for node, column in ((-1, factor), (a, k + factor * n + a), (b, k + factor * n + b)):
                        if unknown >> column & 1:
                            monomial += variable(ring, size(unknown & (1 << column) - 1))
                        elif node >= 0:
                            coefficient = mul(coefficient, loadings[factor][node], prime)
                    equation = subtract_multiple(equation, 0, constant(1), monomial, prime - coefficient, prime)
            equations.append(equation)
    basis, finished = groebner_basis(ring, equations, work_limit)
    monomials = staircase(ring, basis) if finished else [0][:0]
    if not len(monomials) or 2 * degree(ring, monomials[-1]) > largest_degree(ring):
        return UNDECIDED
    combination = constant(0)
    for index in range(first[n]):
        add_term(combination, variable(ring, size(unknown) + index), draw(0, index, prime))
    return count_values(ring, combination, basis, monomials)


@kernel
def _effects_degree(parents: Vector, factors: Vector, solved: int, seed: int, prime: int, work_limit: int) -> int:
    """Return the number of values of effects that have finitely many, given that those into `solved` have one."""
    n, structure = len(parents), structure_matrix(parents, seed, prime)
    paths = inverse(structure, prime)
    loadings, errors = _loadings_and_errors(n, factors, seed, prime)
    covariance = multiply(transpose(paths), multiply(errors, paths, prime), prime)
    fibre = make_fibre(parents, shared_factors(n, factors, n + 1), covariance, structure, solved, prime)
    propagate(fibre)
    return _count_effects(fibre, factors, loadings, work_limit) if open_nodes(fibre) else 1


@kernel
def _confirmed_degree(parents: Vector, factors: Vector, solved: int, task: Task, second_prime: int) -> int:
    """Return the number of values of the effects once independent points over two primes agree on it."""
    for attempt in range(8):
        first = _effects_degree(parents, factors, solved, mix(task.seed, 2 * attempt), task.prime, task.work_limit)
        seed = mix(task.seed, 2 * attempt + 1)
        if first == UNDECIDED or first == _effects_degree(
            parents, factors, solved, seed, second_prime, task.work_limit
        ):
            return first
    return UNDECIDED


@kernel
def describe_each(ids: Vector, prime: int, second_prime: int, work_limit: int, columns: Matrix) -> None:
    """Write the `COLUMNS` of each graph. A degree may be `INFINITE`, or `UNDECIDED` if it passed the limit."""
    for index in range(len(ids)):
        parents, factors = decode_latent(ids[index])
        n, task = len(parents), Task(DEGREE, ids[index], prime, work_limit)
        dimension, is_finite = _ranks(parents, factors, task.seed, prime)
        solved, effects = 0, INFINITE
        # The criterion is asked of every graph, so that `verify` can hold it against the ranks.
        for node in range(n):
            solved |= (parents[node] == 0) << node
        for step in latent_half_trek_steps(parents, factors, 1 << 60)[0]:
            solved |= 1 << step[0]
        unsolved = (1 << n) - 1 & ~solved
        if is_finite:
            effects = _confirmed_degree(parents, factors, solved, task, second_prime) if unsolved else 1
        columns[0][index], columns[1][index], columns[2][index] = dimension, effects, unsolved == 0
