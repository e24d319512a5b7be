"""Give ids to the graphs with latent factors, and list those graphs.

Such a graph is a DAG on the observed nodes, and independent factors without parents, each given by its set of
children. In binary, its code is the number of observed nodes from bit 45 up; and below that the directed edges as in
the code of a mixed graph, followed by the sets of children in increasing order, with empty sets for absent factors.
Its id has the largest directed part among its relabellings, and with that the smallest sets of children.
"""

from itertools import permutations
from typing import NamedTuple

from census.graph.canonical import bit_images, canonical, relabel_code, relabellings
from census.graph.label import LARGEST_WITH_ID, decode_parents, empty_code, pair_count
from census.graph.mixed import MixedGraph
from census.kernels.bits import members, size
from census.kernels.jit import Matrix, Vector, kernel, vector

SIZE_BIT = 45
# The census has every DAG of these sizes with one or two factors, and every pattern of loadings alone on 9 nodes.
DAG_SIZES, PATTERN_SIZE = range(2, LARGEST_WITH_ID + 1), 9


class LatentGraph(NamedTuple):
    """parents[v] has the observed parents of the observed node v, and factors[h] the children of the factor h."""

    parents: tuple[int, ...]
    factors: tuple[int, ...]


@kernel
def most_factors(n: int) -> int:
    return 4 if n == PATTERN_SIZE else 2


@kernel
def fewest_children(n: int) -> int:
    return 1 if n == PATTERN_SIZE else 2


@kernel
def latent_code(n: int, digraph: int, factors: int) -> int:
    """Return a graph's code from those of its factors and of its DAG as a mixed graph, which may be 0 for no edges."""
    edges = (digraph ^ empty_code(n)) >> pair_count(n) if digraph else 0
    return n << SIZE_BIT | edges << n * most_factors(n) | factors


@kernel
def decode_latent(code: int) -> tuple[Vector, Vector]:
    """Return the parents, and the sets of children with the empty ones."""
    n = code >> SIZE_BIT
    parents, factors = vector(n), vector(most_factors(n))
    for slot in range(len(factors)):
        factors[slot] = code >> n * (len(factors) - 1 - slot) & (1 << n) - 1
    edges = (code & (1 << SIZE_BIT) - 1) >> n * len(factors)
    if edges:
        decode_parents(edges << pair_count(n), parents)
    return parents, factors


def is_latent_id(code: int) -> bool:
    """Say whether a number lies among the ids of graphs with latent factors, which are above those of mixed graphs."""
    return code >> SIZE_BIT >= DAG_SIZES[0]


def graph_of_latent_id(code: int) -> LatentGraph:
    parents, factors = decode_latent(code)
    return LatentGraph(tuple(parents), tuple(filter(None, factors)))


@kernel
def _image(nodes: int, images: Vector) -> int:
    result = 0
    for node in members(nodes):
        result |= 1 << images[node]
    return result


@kernel
def _smallest_pair(first: int, second: int, symmetries: Matrix) -> int:
    """Return the smallest code of two sets of children under some relabellings."""
    n, smallest = len(symmetries[0]), -1
    for images in symmetries:
        a, b = _image(first, images), _image(second, images)
        if smallest < 0 or min(a, b) << n | max(a, b) < smallest:
            smallest = min(a, b) << n | max(a, b)
    return smallest


@kernel
def ids_over_dag(digraph: int, symmetries: Matrix) -> list[int]:
    """Return the ids of the graphs over a DAG, in increasing order. `symmetries` are its automorphisms."""
    n, found = len(symmetries[0]), [0][:0]
    for first in range(1 << n):
        for second in range(first, 1 << n):
            if (
                size(first) != 1
                and size(second) > 1
                and _smallest_pair(first, second, symmetries) == first << n | second
            ):
                found.append(latent_code(n, digraph, first << n | second))
    return found


@kernel
def _smallest_pattern(n: int, factors: Vector, orders: Matrix) -> int:
    """Return the smallest code of a pattern of loadings. For one order of the factors, that sorts the nodes."""
    smallest, rows = -1, vector(n)
    for order in orders:
        for node in range(n):
            rows[node] = 0
            for factor in order:
                rows[node] = rows[node] << 1 | ~factors[factor] >> node & 1
        rows.sort()
        code = 0
        for place in range(len(order) - 1, -1, -1):
            for node in range(n - 1, -1, -1):
                code = code << 1 | ~rows[node] >> place & 1
        if smallest < 0 or code < smallest:
            smallest = code
    return smallest


def factor_orders() -> list[tuple[int, ...]]:
    return list(permutations(range(most_factors(PATTERN_SIZE))))


@kernel
def pattern_ids(n: int, orders: Matrix) -> list[int]:
    """Return the ids of the patterns of loadings, in increasing order. An id without its last factor is an id too."""
    found, position = [0], 0
    while position < len(found) and not found[position] >> n * (most_factors(n) - 1):
        for children in range(max(1, found[position] & (1 << n) - 1), 1 << n):
            code = found[position] << n | children
            factors = decode_latent(latent_code(n, 0, code))[1]
            if _smallest_pattern(n, factors, orders[:1]) == code and _smallest_pattern(n, factors, orders) == code:
                found.append(code)
        position += 1
    return [latent_code(n, 0, code) for code in found[1:]]


def automorphisms(digraph: int, n: int) -> list[tuple[int, ...]]:
    table = bit_images(n)
    return [images for index, images in enumerate(relabellings(n)) if relabel_code(digraph, table, index) == digraph]


def latent_id(graph: LatentGraph) -> int | None:
    """Return the id of a graph, or None if the census has no graphs of its kind."""
    n, observed = len(graph.parents), MixedGraph(graph.parents, (0,) * len(graph.parents))
    if not 0 < len(graph.factors) <= most_factors(n) or min(map(size, graph.factors)) < fewest_children(n):
        return None
    factors = [0] * (most_factors(n) - len(graph.factors)) + list(graph.factors)
    if n == PATTERN_SIZE and not observed.directed:
        return latent_code(n, 0, _smallest_pattern(n, factors, factor_orders()))
    if n not in DAG_SIZES or not observed.acyclic:
        return None
    digraph, images, count = canonical(observed)
    first, second = (_image(children, images) for children in factors)
    symmetries = automorphisms(digraph, n) if count > 1 else relabellings(n)[:1]
    return latent_code(n, digraph, _smallest_pair(first, second, symmetries))
