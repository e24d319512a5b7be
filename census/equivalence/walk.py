"""List labelled acyclic graphs with one ideal, by reversing bows, and by adding and dropping single edges."""

from census.graph.label import bidirected_bit, decode_parents, decode_siblings, directed_bit, pair_count
from census.graph.structure import closure
from census.identify.jacobian import edge_jacobian, random_relation
from census.kernels.bits import members, size
from census.kernels.field import PRIME, add, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import multiply, null_space
from census.kernels.sampling import draw, mix, model_point


@kernel
def _edges_to_add(parents: Vector, relation: Matrix, half_treks: Matrix) -> int:
    """Return the bits of the edges that keep the graph acyclic, and that at first move Σ along the model."""
    n, bits, ancestors, across = len(parents), 0, closure(parents), multiply(relation, half_treks, PRIME)
    for head in range(n):
        for tail in range(n):
            if not ancestors[tail] >> head & 1 and not across[head][tail]:
                bits |= 1 << directed_bit(n, tail, head)
            if tail < head and not relation[tail][head]:
                bits |= 1 << bidirected_bit(n, tail, head)
    return bits


@kernel
def _edges_to_drop(parents: Vector, siblings: Vector, half_treks: Matrix, seed: int) -> int:
    """Return the bits of the edges whose parameters change along a random direction within the fibre."""
    n, bits = len(parents), 0
    tails, heads, _, jacobian = edge_jacobian(parents, siblings, half_treks)
    directions, free = null_space(jacobian, len(jacobian), len(heads), PRIME)
    change = matrix(n, n)
    for edge in range(len(heads)):
        for index in range(size(free)):
            step = mul(directions[edge][index], draw(seed, index, PRIME), PRIME)
            change[tails[edge]][heads[edge]] = add(change[tails[edge]][heads[edge]], step, PRIME)
        if change[tails[edge]][heads[edge]]:
            bits |= 1 << directed_bit(n, tails[edge], heads[edge])
    errors = multiply(half_treks, change, PRIME)
    for a in range(n):
        for b in members(siblings[a]):
            if add(errors[a][b], errors[b][a], PRIME):
                bits |= 1 << bidirected_bit(n, a, b)
    return bits


@kernel
def _reversals(parents: Vector, siblings: Vector) -> list[int]:
    """List the sets of bits to flip that reverse a bow a -> b, a <-> b, and swap the other edges into a and b.

    If a has all the other parents and siblings of b, then the error of b is an equation for a, and a combination of
    the two errors is one for b. So the ideal stays the same, and the graph acyclic.
    """
    n = len(parents)
    flips = []
    for b in range(n):
        for a in members(parents[b] & siblings[b]):
            if not (parents[b] & ~parents[a] | siblings[b] & ~siblings[a]) & ~(1 << a):
                bits = 1 << directed_bit(n, a, b) | 1 << directed_bit(n, b, a)
                for other in members(parents[a] & ~parents[b]):
                    bits |= 1 << directed_bit(n, other, a) | 1 << directed_bit(n, other, b)
                for other in members(siblings[a] & ~siblings[b] & ~(1 << b)):
                    bits |= 1 << bidirected_bit(n, other, a) | 1 << bidirected_bit(n, other, b)
                flips.append(bits)
    return flips


@kernel
def walk(n: int, starts: Vector, codimension: int, most: int) -> Vector:
    """Return the codes of up to `most` graphs that such moves join to the `starts`, the nearest first."""
    waiting, found, count = list(starts), vector(most), 0
    seen, parents, siblings, place = set(waiting), vector(n), vector(n), 0
    while place < len(waiting) and count < most:
        code = waiting[place]
        place += 1
        decode_parents(code, parents)
        decode_siblings(code, siblings)
        half_treks = model_point(parents, siblings, code, PRIME)[1]
        relation, freedom = random_relation(parents, siblings, half_treks, mix(code, 0), PRIME)
        # The tests of single edges only rule some out, so each graph's own dimension decides.
        if freedom != codimension:
            continue
        found[count] = code
        count += 1
        changes = _edges_to_add(parents, relation, half_treks) & ~code
        if size(code) - 1 > pair_count(n) - codimension:
            changes |= _edges_to_drop(parents, siblings, half_treks, mix(code, 1))
        flips = _reversals(parents, siblings)
        for bit in members(changes):
            flips.append(1 << bit)
        for bits in flips:
            if code ^ bits not in seen:
                seen.add(code ^ bits)
                waiting.append(code ^ bits)
    return found[:count]
