"""Count the values of all parameters in many graphs. Most counts are read off a subgraph.

Let a graph keep its dimension when it loses an edge. Over a generic Σ, the subgraph's fibre is then the part of the
graph's fibre where that edge is 0. So the edge takes infinitely many values, as does whatever did so in the subgraph.
A parameter with finitely many values has the roots of an irreducible polynomial over the model's function field.
Those in the subgraph are some of these roots and closed under conjugation, so they are all of them.
Only the Jacobian is left to say which parameters stay finite.

Rows of values are laid out as in `batch.parameter_values`.
"""

import numpy as np

from census.graph.label import bidirected_bit, decode_parents, decode_siblings, pair_count
from census.identify.batch import parameter_values
from census.identify.jacobian import edge_jacobian, error_gradient
from census.identify.solutions import INFINITE
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import multiply, null_space
from census.kernels.native import compiled
from census.kernels.sampling import mix, model_point


@kernel
def _mark_moving(parents: Vector, siblings: Vector, seed: int, values: Vector) -> None:
    """Write `INFINITE` for each parameter that changes along the fibre."""
    tails, heads, slopes, jacobian = edge_jacobian(parents, siblings, model_point(parents, siblings, seed, PRIME)[1])
    n, equations = len(parents), len(jacobian)
    tangents, free = null_space(jacobian, equations, len(heads), PRIME)
    gradients, row = matrix(len(heads) + pair_count(n + 1) - equations, len(heads)), 0
    for tail in range(n):
        for column in range(len(heads)):
            if tails[column] == tail:
                gradients[row][column] = 1
                row += 1
    for a in range(n):
        for b in members((siblings[a] | 1 << a) & -(1 << a)):
            error_gradient(heads, slopes, a, b, gradients, row)
            row += 1
    rates = multiply(gradients, tangents, PRIME)
    for row in range(len(rates)):
        for direction in range(size(free)):
            if rates[row][direction]:
                values[row] = INFINITE


@kernel
def _inherit(n: int, ids: Vector, heirs: Vector, subgraphs: Matrix, values: Matrix) -> None:
    """Fill in the rows of the `heirs`. A subgraph has a smaller id, so its row is ready."""
    parents, siblings = vector(n), vector(n)
    for graph in heirs:
        decode_parents(ids[graph], parents)
        decode_siblings(ids[graph], siblings)
        count, column = n + size(ids[graph]) - 1, size(ids[graph] >> pair_count(n)) - 1
        first, entries_of_sigma = True, 0
        for a in range(n):
            for b in members((siblings[a] | 1 << a) & -(1 << a)):
                entries_of_sigma += not parents[a] | parents[b]
                smaller = -1 if a == b else subgraphs[bidirected_bit(n, a, b)][graph]
                if smaller >= 0:
                    for place in range(count):
                        value = INFINITE if place == column else values[smaller][place - (place > column)]
                        if first or value == INFINITE:
                            values[graph][place] = value
                    first = False
                column += 1
        # Between nodes without parents Ω equals Σ. Mostly nothing else is left that could be finite.
        finite = 0
        for place in range(count):
            finite += values[graph][place] != INFINITE
        if finite > entries_of_sigma:
            _mark_moving(parents, siblings, mix(ids[graph], 0), values[graph])


def _subgraphs(n: int, ids: np.ndarray, dimensions: np.ndarray) -> np.ndarray:
    """Return for each bidirected edge and graph the position of the subgraph of equal dimension without it, or -1."""
    subgraphs = np.full((pair_count(n), len(ids)), -1, np.int32)
    for bit, row in enumerate(subgraphs):
        larger = np.flatnonzero(ids >> bit & 1)
        smaller = np.searchsorted(ids, codes := ids[larger] ^ 1 << bit)
        found = (ids[smaller] == codes) & (dimensions[smaller] == dimensions[larger])
        row[larger[found]] = smaller[found]
    return subgraphs


def inherited_values(n: int, ids: np.ndarray, dimensions: np.ndarray) -> np.ndarray:
    """Return what `parameter_values` does, for sorted ids. It is quick if they hold all graphs over their digraphs."""
    subgraphs = _subgraphs(n, ids, dimensions)
    is_heir = (subgraphs >= 0).any(axis=0)
    solved = parameter_values(n, ids[~is_heir])
    values = np.zeros((len(ids), solved.shape[1]), solved.dtype)
    values[~is_heir] = solved
    compiled(_inherit)(n, np.array(ids), np.flatnonzero(is_heir), subgraphs, values)
    return values
