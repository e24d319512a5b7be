"""Count, in compiled form, what the minors and Verma-type constraints of acyclic graphs with one ideal test.

`catalogue` gives the same rank with the constraints themselves, but is too slow for the classes on 6 nodes.
A table here has n rows of values, as in `tian.conditional_model`, and then n rows of their slopes in one direction.
A step is an integer: the nodes of its order as digits in base n + 1, counted from 1, and then the n bits of its block.
"""

from census.constraints.verma import blocks_on_the_way
from census.graph.label import bidirected_bit, decode_parents, decode_siblings
from census.graph.structure import reach, union_over
from census.identify.tian import regression_place
from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME, add, invert, mul, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import determinant
from census.kernels.minors import all_minors
from census.kernels.sampling import error_matrix, mix, model_point


@kernel
def pairs_between(n: int, first: int, second: int) -> int:
    """Return the pairs of different nodes, one from each set, as the bits of their bidirected edges."""
    pairs = 0
    for a in members(first):
        for b in members(second & ~(1 << a)):
            pairs |= 1 << bidirected_bit(n, a, b)
    return pairs


@kernel
def _step(parents: Vector, block: int, within: int, places: Vector) -> int:
    """Return `tian.tian_step` as an integer, whose lowest digit is the first node."""
    n, left, order = len(parents), block | union_over(parents, block), 0
    for node in members(left):
        places[node] = regression_place(parents, node, block, within)
    while left:
        last = lowest(left)
        for node in members(left):
            last = node if places[node] >= places[last] else last
        order, left = order * (n + 1) + last + 1, left ^ 1 << last
    return order << n | block


@kernel
def _nodes(n: int, step: int) -> int:
    nodes, order = 0, step >> n
    while order:
        nodes, order = nodes | 1 << order % (n + 1) - 1, order // (n + 1)
    return nodes


@kernel
def _times(value: int, slope: int, other: int, other_slope: int) -> tuple[int, int]:
    return mul(value, other, PRIME), add(mul(value, other_slope, PRIME), mul(slope, other, PRIME), PRIME)


@kernel
def _conditional_table(swept: Matrix, random: int, step: int) -> Matrix:
    """Do as `tian.conditional_model` does, and overwrite the given table."""
    n = len(swept) // 2
    block, order, nodes = step & (1 << n) - 1, step >> n, _nodes(n, step)
    result, later = matrix(2 * n, n), nodes & random
    while later & block:
        node, order = order % (n + 1) - 1, order // (n + 1)
        if not later >> node & 1:
            continue
        later ^= 1 << node
        # The node's own entry comes last, as it needs the others.
        for others in (nodes & ~later & ~(1 << node), 1 << node):
            for other in members(others if block >> node & 1 else 0):
                value, slope = 0, 0
                if other == node or not block >> other & 1:
                    value, slope = swept[other][node], swept[n + other][node]
                for via in members(block & ~later & ~(1 << node)):
                    term = _times(swept[via][node], swept[n + via][node], result[other][via], result[n + other][via])
                    value, slope = add(value, term[0], PRIME), add(slope, term[1], PRIME)
                result[other][node] = result[node][other] = value
                result[n + other][node] = result[n + node][other] = slope
        inverse = invert(swept[node][node], PRIME) if later & block else 0
        inverse_slope = sub(0, mul(mul(inverse, inverse, PRIME), swept[n + node][node], PRIME), PRIME)
        for column in members(later if later & block else 0):
            value, slope = _times(swept[node][column], swept[n + node][column], inverse, inverse_slope)
            for row in members(nodes & ~(1 << node)):
                term = _times(swept[row][node], swept[n + row][node], value, slope)
                swept[row][column] = sub(swept[row][column], term[0], PRIME)
                swept[n + row][column] = sub(swept[n + row][column], term[1], PRIME)
            swept[node][column], swept[n + node][column] = value, slope
    return result


@kernel
def _final_table(sigma: Matrix, direction: Vector, steps: Vector) -> Matrix:
    n = len(sigma)
    table, random = matrix(2 * n, n), (1 << n) - 1
    for a in range(n):
        for b in range(n):
            table[a][b], table[n + a][b] = sigma[a][b], direction[a * n + b]
    for step in steps:
        table, random = _conditional_table(table, random, step), step & (1 << n) - 1
    return table


@kernel
def _regressed_pairs(n: int, steps: Vector) -> int:
    """Return the pairs whose entries in the last table are their covariances, to first order at Σ = I."""
    pairs = -1
    for step in steps:
        kept, earlier, order = 0, 0, step >> n
        while order:
            node, order = order % (n + 1) - 1, order // (n + 1)
            kept |= pairs_between(n, step & 1 << node, earlier)
            earlier |= 1 << node
        pairs &= kept
    return pairs


@kernel
def _slope(table: Matrix, minors: Vector, rows: int, columns: int) -> tuple[int, bool]:
    """Return a minor's slope, and whether it is minimal: none of its cofactors vanishes."""
    n, slope, minimal = len(table) // 2, 0, True
    for a in members(rows):
        for b in members(columns):
            cofactor = minors[(rows ^ 1 << a) << n | columns ^ 1 << b]
            term, minimal = mul(cofactor, table[n + a][b], PRIME), minimal and cofactor != 0
            odd = size(rows & (1 << a) - 1) + size(columns & (1 << b) - 1) & 1
            slope = sub(slope, term, PRIME) if odd else add(slope, term, PRIME)
    return slope, minimal


@kernel
def _vanishes(table: Matrix, rows: int, columns: int) -> bool:
    entries = matrix(size(rows), size(rows))
    for a in members(rows):
        for b in members(columns):
            entries[size(rows & (1 << a) - 1)][size(columns & (1 << b) - 1)] = table[a][b]
    return determinant(entries, size(rows), PRIME) == 0


@kernel
def _read_chain(
    points: Matrix, steps: Vector, pairs: Vector, directions: Matrix, untested: int, separated: int, solved: Vector
) -> tuple[int, int]:
    """Add the constraints at the end of one chain, and return the new values of `untested` and `separated`.

    The first `untested` directions are random among those along which no constraint so far has a slope.
    """
    n = len(points) // 2
    nodes = _nodes(n, steps[-1]) if len(steps) else (1 << n) - 1
    sources, whole = nodes & ~steps[-1] if len(steps) else 0, _nodes(n, steps[0]) if len(steps) else 0
    ours, count, outside = vector(len(pairs)), 0, ~(nodes << n | nodes)
    for pair in pairs:
        ours[count] = pair
        count += not (pair & outside | pair >> n & pair & sources)
    table = _final_table(points[:n], directions[max(untested - 1, 0)], steps)
    minors, regressed = all_minors(table[:n], ours[:count]), _regressed_pairs(n, steps)
    for pair in ours[:count]:
        rows, columns = pair >> n, pair & (1 << n) - 1
        if minors[pair] or rows >= columns:
            continue
        slope, minimal = _slope(table, minors, rows, columns)
        # At Σ = I, the terms of lowest order are the determinant of these covariances, if all are regressed.
        leading = pairs_between(n, rows & ~columns, columns & ~rows)
        leading = 0 if leading & ~regressed else leading
        separates, tests = size(leading) == 1 and not leading & separated, untested > 0 and slope != 0
        irreducible = minimal and leading != 0 and whole != 0 and not solved[whole]
        # Thousands of millions of minors are evaluated, so a 0 that has any effect is confirmed at the second point.
        if not (separates or tests or irreducible):
            continue
        if not _vanishes(_final_table(points[n:], directions[0], steps), rows, columns):
            continue
        separated |= leading if separates else 0
        solved[whole] |= irreducible
        if tests:
            untested -= 1
            for other in range(untested):
                theirs = _slope(_final_table(points[:n], directions[other], steps), minors, rows, columns)[0]
                for cell in range(n * n):
                    scaled = mul(directions[other][cell], slope, PRIME)
                    directions[other][cell] = sub(scaled, mul(directions[untested][cell], theirs, PRIME), PRIME)
            table = _final_table(points[:n], directions[max(untested - 1, 0)], steps)
    return untested, separated


@kernel
def chain_ranks(n: int, codes: Vector, codimension: int, pairs: Vector) -> tuple[int, int, int, Vector]:
    """Go through the chains of these graphs, where `pairs` is `square_pairs`.

    Return the rank of all constraints' gradients; the pairs whose covariance is the linear part at Σ = I of an
    independence; those for which it is that of any constraint; and for each set of nodes 1 if an irreducible
    Verma-type constraint has only its covariances.
    """
    parents, siblings, points, directions = vector(n), vector(n), matrix(2 * n, n), matrix(codimension, n * n)
    decode_parents(codes[0], parents)
    decode_siblings(codes[0], siblings)
    for point in range(2):
        sigma = model_point(parents, siblings, mix(codes[0], point), PRIME)[2]
        for a in range(n):
            points[point * n + a][:] = sigma[a]
    for a in range(n):
        siblings[a] = (1 << n) - 1
    for index in range(codimension):
        direction = error_matrix(siblings, mix(codes[0], 2 + index), PRIME)
        for cell in range(n * n):
            directions[index][cell] = direction[cell // n][cell % n]
    steps, places, solved, seen = vector(n), vector(n), vector(1 << n), {0}
    untested, independent = _read_chain(points, steps[:0], pairs, directions, codimension, 0, solved)
    separated = independent
    for code in codes:
        decode_parents(code, parents)
        decode_siblings(code, siblings)
        for target in range(1, (1 << n) - 1):
            if reach(siblings, target & -target, target) != target:
                continue
            count, within, mark = 0, (1 << n) - 1, 0
            for block in blocks_on_the_way(parents, siblings, target):
                if block:
                    steps[count] = _step(parents, block, within, places)
                    count, within, mark = count + 1, block, mix(mark, steps[count])
            if mark not in seen:
                seen.add(mark)
                untested, separated = _read_chain(points, steps[:count], pairs, directions, untested, separated, solved)
    return codimension - untested, independent, separated, solved
