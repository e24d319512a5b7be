"""Take fingerprints of a model's variety, which spare most exact tests of equivalence.

At a generic point Σ with a generic conormal vector N, which minors of Σ, N, ΣN and ΣNΣ vanish depends on the
variety alone. Different fingerprints therefore mean different ideals.
"""

from census.identify.jacobian import random_relation
from census.kernels.bits import lowest, members
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.linalg import multiply, transpose
from census.kernels.minors import all_minors
from census.kernels.sampling import mix, model_point

# The census stores these bits of each 6-node class's fingerprint, so a change to it is a change of format.
STORED_BITS = (1 << 24) - 1
_ROUNDS = 3
# Sums of colours stay within a machine word, so that they are the same interpreted and compiled.
_COLOUR_BITS = (1 << 36) - 1


@kernel
def _vanishing(parents: Vector, siblings: Vector, pairs: Vector, seed: int) -> Vector:
    """Return for each pair of node sets four bits, which say in which of the four matrices its minor is 0."""
    structure, half_treks, covariance = model_point(parents, siblings, seed, PRIME)
    relation = random_relation(parents, siblings, half_treks, mix(seed, 0), PRIME)[0]
    conormal = multiply(multiply(structure, relation, PRIME), transpose(structure), PRIME)
    mixed = multiply(covariance, conormal, PRIME)
    kinds = vector(len(pairs))
    for entries in [covariance, conormal, mixed, multiply(mixed, covariance, PRIME)]:
        minors = all_minors(entries, pairs)
        for place in range(len(pairs)):
            kinds[place] = kinds[place] << 1 | (minors[pairs[place]] == 0)
    return kinds


@kernel
def fingerprint(parents: Vector, siblings: Vector, pairs: Vector, seed: int, colours: Vector) -> int:
    """Return a number that no relabelling changes, and write such a number for each node into `colours`.

    `pairs` is `square_pairs`. A minor counts as 0 if it is at two points, as millions of graphs are tested.
    """
    n, total = len(parents), 0
    kinds, again = (
        _vanishing(parents, siblings, pairs, mix(seed, 1)),
        _vanishing(parents, siblings, pairs, mix(seed, 2)),
    )
    # The colour of a set is the sum of its nodes' colours. Each round tells more nodes apart.
    of_set = vector(1 << n)
    for node in range(n):
        colours[node] = 1
    for _ in range(_ROUNDS):
        as_rows, as_columns, as_both = vector(1 << n), vector(1 << n), vector(1 << n)
        for nodes in range(1, 1 << n):
            of_set[nodes] = of_set[nodes & nodes - 1] + colours[lowest(nodes)]
        for place in range(len(pairs)):
            rows, columns = pairs[place] >> n, pairs[place] & (1 << n) - 1
            sides = of_set[rows] + 0x65 * of_set[columns] + 0x2717 * of_set[rows & columns]
            mark = mix(sides, kinds[place] & again[place]) & _COLOUR_BITS
            as_rows[rows] += mark
            as_columns[columns] += mark
            as_both[rows & columns] += mark
        for node in range(n):
            colours[node] = 0
        for nodes in range(1, 1 << n):
            mark = mix(mix(as_rows[nodes], as_columns[nodes]), as_both[nodes]) & _COLOUR_BITS
            for node in members(nodes):
                colours[node] += mark
    for node in range(n):
        total += colours[node]
    return mix(total, 0)


@kernel
def matchings(colours: Vector, target: Vector, images: Matrix) -> list[int]:
    """List the relabellings, as rows of `images`, that take each node to one of its colour in `target`."""
    found = []
    for move in range(len(images)):
        node = 0
        while node < len(colours) and colours[node] == target[images[move][node]]:
            node += 1
        if node == len(colours):
            found.append(move)
    return found
