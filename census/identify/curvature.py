"""Draw linear equations for the coefficients from the curvature of the model, which all solutions share.

Take any solution over a generic Σ, and let q be row v of its (I − Λ)^-1. Changing an edge k -> v moves Σ in the
direction q Σ[k] + its transpose. These directions are tangent to the model, and the model's second fundamental form
takes known values on them. Neither the tangent space nor that form depends on the solution. So q meets a linear
equation for each parent of v and a quadric for each pair of parents, which is far more equations than unknowns, even
if the model has a single constraint. One such row gives linear equations for the others, and the rows give Λ.

A subspace that is made from Σ alone, without regard to the point that Σ came from, is the same for all solutions.
If it holds a row or column of that generic point, it therefore holds that of every solution.

Vectors are written in the basis in which the point's own rows and columns are the unit vectors, and Σ is Ω.
"""

from contextlib import suppress
from itertools import product
from random import Random
from typing import NamedTuple

from flint import nmod_mat

from census.algebra.pivots import reduced_form, rows_of
from census.algebra.quadrics import random_matrix, solution_rows, span_of_zeros, stacked
from census.errors import LimitReached
from census.identify.fibre import Fibre, open_nodes, propagate, restrict
from census.identify.jacobian import (
    count_edges,
    count_equations,
    edge_jacobian,
)
from census.kernels.bits import members
from census.kernels.jit import Matrix
from census.work_limit import WorkLimit

# More work than this is not repaid, since a Gröbner basis may still succeed.
MOST_WORK = 20_000_000
# The quadrics of this many normal vectors are used.
CURVED_NORMALS = 2
# Each node's quadrics are solved in these degrees, and then in any degree.
QUADRIC_DEGREES = (2, 3, 4, None)


class _RowDirections(NamedTuple):
    """`rows` are candidates q for a node. The other matrices have a row for each parent k and then each q."""

    tails: list[int]
    # These are the columns of Σ at those parents.
    columns: nmod_mat
    rows: nmod_mat
    # These changes of the point's own coefficients move Σ in the same direction.
    changes: nmod_mat
    # Each normal vector has covectors, whose products with changes make up the second fundamental form.
    slopes: list[nmod_mat]


class _Curvature:
    """This holds the normal vectors and second fundamental form of a model where I − Λ is `structure`."""

    def __init__(self, fibre: Fibre, structure: Matrix, rng: Random, limit: WorkLimit) -> None:
        n, prime, everything = len(structure), fibre.prime, (1 << len(structure)) - 1
        self.fibre, self.n, self.prime, self.limit = fibre, n, prime, limit
        limit.spend(3 * count_equations(fibre.siblings, everything) * (count_edges(fibre.parents) + n))
        self.paths = nmod_mat(structure, prime).inv()
        self.half_treks = nmod_mat(structure, prime).transpose() * nmod_mat(fibre.covariance, prime)
        pairs = [(a, b) for a in range(n) for b in members(everything & ~fibre.siblings[a] & -(2 << a))]
        tails, heads, _, jacobian = edge_jacobian(fibre.parents, fibre.siblings, rows_of(self.half_treks))
        # An invertible block of the Jacobian turns a tangent vector into changes of the coefficients.
        rows, _ = reduced_form(nmod_mat(jacobian, prime).transpose())
        if len(rows) in (0, len(pairs)):
            raise LimitReached("the model is flat")
        columns, _ = reduced_form(nmod_mat([jacobian[row] for row in rows], prime))
        whole = nmod_mat([[row[column] for column in columns] for row in jacobian], prime)
        self.inverse = nmod_mat([[jacobian[row][column] for row in rows] for column in columns], prime).inv()
        self.pairs, self.edges = [pairs[row] for row in rows], [(tails[c], heads[c]) for c in columns]
        # A normal vector is a linear relation among the Jacobian's rows, written as a symmetric matrix.
        weights = random_matrix(min(n, len(pairs) - len(rows)), len(pairs), prime, rng)
        excess = weights * whole * self.inverse.transpose()
        self.normals = [nmod_mat(n, n, prime) for _ in range(weights.nrows())]
        for index, normal in enumerate(self.normals):
            for place, row in enumerate(rows):
                weights[index, row] -= excess[index, place]
            for row, (a, b) in enumerate(pairs):
                normal[a, b] = normal[b, a] = weights[index, row]
        sigma = fibre.covariance
        self.hessians = [
            nmod_mat([[normal[v, w] * sigma[j][k] for j, v in self.edges] for k, w in self.edges], prime)
            for normal in self.normals[:CURVED_NORMALS]
        ]

    def _parent_columns(self, node: int) -> nmod_mat:
        tails = members(self.fibre.parents[node])
        return nmod_mat([[self.half_treks[y, tail] for y in range(self.n)] for tail in tails], self.prime)

    def tangent_rows(self, node: int) -> nmod_mat:
        """Return a basis of the rows that make the directions of all the node's parents tangent."""
        columns = self._parent_columns(node)
        return solution_rows(stacked((columns * normal for normal in self.normals), self.n, self.prime))

    def moves(self, node: int, rows: nmod_mat) -> _RowDirections:
        """Describe the directions in which Σ moves, if the node's row of the inverse is one of `rows`."""
        columns, prime = self._parent_columns(node), self.prime
        self.limit.spend(columns.nrows() * rows.nrows() * len(self.edges))

        def directions(left: nmod_mat, right: nmod_mat, places: list[tuple[int, int]]) -> nmod_mat:
            firsts, seconds = (list(zip(rows_of(m * left), rows_of(m * right), strict=True)) for m in (columns, rows))
            entries = [(h[a] * r[b] + q[a] * g[b]) % prime for h, g in firsts for q, r in seconds for a, b in places]
            return nmod_mat(len(firsts) * len(seconds), len(places), entries, prime)

        changes = directions(self.paths**0, self.paths**0, self.pairs) * self.inverse
        slopes = [
            directions(self.paths, normal, self.edges) - changes * hessian * ((prime + 1) // 2)
            for normal, hessian in zip(self.normals, self.hessians, strict=False)
        ]
        return _RowDirections(list(members(self.fibre.parents[node])), columns, rows, changes, slopes)

    def forms(self, first: _RowDirections, second: _RowDirections) -> list[nmod_mat]:
        """Return bilinear forms that vanish on the two nodes' rows in every solution, one for each pair of parents.

        Each is what the second derivative of Σ along two edges lacks of the second fundamental form.
        """
        height, width, result = first.rows.nrows(), second.rows.nrows(), []
        self.limit.spend(first.changes.nrows() * second.changes.nrows() * len(self.hessians))
        first_paths, second_paths = rows_of(first.rows * self.paths), rows_of(second.rows * self.paths)
        for normal, first_slopes, second_slopes in zip(self.normals, first.slopes, second.slopes, strict=False):
            curved = rows_of(first_slopes * second.changes.transpose() + first.changes * second_slopes.transpose())
            both = rows_of(first.rows * normal * second.rows.transpose())
            down = rows_of(first.rows * normal * second.columns.transpose())
            across = rows_of(first.columns * normal * second.rows.transpose())
            for (a, k), (b, m) in product(enumerate(first.tails), enumerate(second.tails)):
                entries = [
                    self.fibre.covariance[k][m] * both[i][j]
                    + first_paths[i][m] * across[a][j]
                    + second_paths[j][k] * down[i][b]
                    - curved[a * height + i][b * width + j]
                    for i in range(height)
                    for j in range(width)
                ]
                if first is not second or a <= b:
                    result.append(nmod_mat(height, width, entries, self.prime))
        return result

    def quadrics(self, moves: _RowDirections) -> list[nmod_mat]:
        """Return the quadrics for one node's row. Those of the normal vectors come from changing its variance."""
        variances = [moves.rows * normal * moves.rows.transpose() for normal in self.normals]
        return [form + form.transpose() for form in self.forms(moves, moves)] + variances


def _is_zero_at(rows: nmod_mat, node: int) -> bool:
    """Return whether all the rows vanish on the unit vector of a node."""
    return not any(rows[i, node] for i in range(rows.nrows()))


class _SpanNarrowing:
    """This narrows the spans that hold each node's row of the inverse, and with them the fibre."""

    def __init__(self, geometry: _Curvature, rng: Random) -> None:
        self.geometry, self.fibre, self.rng = geometry, geometry.fibre, rng
        self.spans = {node: geometry.tangent_rows(node) for node in range(geometry.n) if self.fibre.parents[node]}
        self._moves: dict[int, _RowDirections] = {}

    def moves(self, node: int) -> _RowDirections:
        if node not in self._moves or self._moves[node].rows is not self.spans[node]:
            self._moves[node] = self.geometry.moves(node, self.spans[node])
        return self._moves[node]

    def narrow_fibre(self) -> None:
        """Use that each row of the inverse is orthogonal to all the other columns of I − Λ."""
        for node in members(open_nodes(self.fibre)):
            known = [span for span in self.spans.values() if _is_zero_at(span, node)]
            space = self.fibre.spaces[node]
            columns = self.geometry.paths * nmod_mat([*space[1:], space[0]], self.fibre.prime).transpose()
            conditions = rows_of(stacked(known, self.geometry.n, self.fibre.prime) * columns)
            restrict(self.fibre, node, conditions, len(conditions))
        propagate(self.fibre)

    def narrow_others(self, node: int) -> None:
        """Impose on each other row the bilinear equations that hold for all of this node's span."""
        for other, span in self.spans.items():
            if other != node and span.nrows() > 1:
                forms = self.geometry.forms(self.moves(node), self.moves(other))
                # The point's own row lies in the span, and these are its coordinates there.
                own = solution_rows(_without_column(span, other).transpose()).transpose()
                valid = [form for form in forms if not any((form * own).entries())]
                kept = solution_rows(stacked(valid, span.nrows(), self.fibre.prime))
                if kept.nrows() < span.nrows():
                    self.spans[other] = kept * span

    def run(self) -> None:
        """Try the nodes with the most equations for their unknowns first, and all of them before a higher degree."""
        self.narrow_fibre()
        for degree in QUADRIC_DEGREES:
            tried = 0
            while open_nodes(self.fibre) and (left := [node for node in self.spans if not tried >> node & 1]):
                node = min(left, key=lambda v: self.spans[v].nrows() - self.fibre.parents[v].bit_count())
                tried |= 1 << node
                if self.narrow_span(node, degree):
                    self.narrow_others(node)
                    self.narrow_fibre()

    def narrow_span(self, node: int, degree: int | None) -> bool:
        """Solve the node's own quadrics as far as a degree allows. Return whether its span may narrow the others."""
        before = self.spans[node]
        while self.spans[node].nrows() > 1:
            kept = span_of_zeros(self.geometry.quadrics(self.moves(node)), degree, self.rng, self.geometry.limit)
            if kept is None:
                break
            self.spans[node] = kept * self.spans[node]
        return self.spans[node] is not before or (degree == 2 and before.nrows() <= 2)


def _without_column(rows: nmod_mat, column: int) -> nmod_mat:
    return nmod_mat([row[:column] + row[column + 1 :] for row in rows.tolist()], rows.modulus())


def use_curvature(fibre: Fibre, structure: Matrix, seed: int, work_limit: int) -> bool:
    """Shrink the fibre through the generic point whose I − Λ is `structure`. Return whether anything was tried."""
    rng, geometry = Random(seed), None
    with suppress(LimitReached):
        geometry = _Curvature(fibre, structure, rng, WorkLimit(min(work_limit, MOST_WORK)))
        _SpanNarrowing(geometry, rng).run()
    return geometry is not None
