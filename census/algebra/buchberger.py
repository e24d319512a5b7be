"""Compute Gröbner bases of small systems modulo a prime, by Buchberger's algorithm with Gebauer and Möller's rules.

All the pairs of the least degree are reduced together, by `macaulay`.

The census solves millions of systems in a few unknowns. A call into Singular costs more than most of them take,
and its primes are too small to bound the chance of one wrong row among so many.
"""

from census.algebra.macaulay import reduce_together
from census.algebra.monomials import (
    ModularPolynomial,
    ModularRing,
    constant,
    degree,
    divides,
    largest_degree,
    lcm,
    product,
    subtract_multiple,
    variable,
)
from census.kernels.field import SMALL_PRIMES
from census.kernels.jit import kernel, matrix, vector
from census.kernels.linalg import rank

MAX_SOLUTIONS = 4096

# A pair of polynomials is held as the least common multiple of their leading monomials, and their positions.
Pair = tuple[int, int, int]


@kernel
def normal_form(ring: ModularRing, f: ModularPolynomial, basis: list[ModularPolynomial]) -> ModularPolynomial:
    """Return the remainder of f by monic polynomials."""
    return remainder_by(ring, f, basis, [g[0][0] for g in basis])


@kernel
def remainder_by(
    ring: ModularRing, f: ModularPolynomial, basis: list[ModularPolynomial], leads: list[int]
) -> ModularPolynomial:
    """Return the normal form, given the leading monomials of the basis."""
    remainder, position = f[:0], 0
    while position < len(f):
        monomial, coefficient = f[position]
        divisor = 0
        while divisor < len(leads) and not divides(ring, leads[divisor], monomial):
            divisor += 1
        if divisor == len(leads):
            remainder.append(f[position])
            position += 1
        else:
            f = subtract_multiple(f, position, basis[divisor], monomial - leads[divisor], coefficient, ring.prime)
            position = 0
    return remainder


@kernel
def _activate(ring: ModularRing, pairs: list[Pair], leads: list[int], active: list[int], new: int) -> None:
    """Let polynomial `new` join the `active` ones, and keep only the pairs that still need reducing."""
    lead, kept = leads[new], 0
    for multiple, i, j in pairs:
        if (
            not divides(ring, lead, multiple)
            or lcm(ring, leads[i], lead) == multiple
            or lcm(ring, leads[j], lead) == multiple
        ):
            pairs[kept] = multiple, i, j
            kept += 1
    del pairs[kept:]
    multiples = vector(len(active))
    for a in range(len(active)):
        multiples[a] = lcm(ring, leads[active[a]], lead)
    for a in range(len(active)):
        needed, b = multiples[a] != leads[active[a]] + lead, 0
        while needed and b < len(active):
            if b != a and divides(ring, multiples[b], multiples[a]):
                needed = multiples[b] == multiples[a] and b > a and multiples[b] != leads[active[b]] + lead
            b += 1
        if needed:
            pairs.append((multiples[a], active[a], new))
    kept = 0
    for old in active:
        if not divides(ring, lead, leads[old]):
            active[kept] = old
            kept += 1
    del active[kept:]
    active.append(new)


@kernel
def buchberger(
    ring: ModularRing, generators: list[ModularPolynomial], work_limit: int
) -> tuple[list[ModularPolynomial], bool]:
    """Return a minimal monic basis, and whether it was finished within the limit and the ring's degrees."""
    found, active = [f for f in generators if len(f)], [0][:0]
    leads = [f[0][0] for f in found]
    # A generator takes its turn among the pairs, as one that has itself as both members.
    unread = [(leads[i], i, i) for i in range(len(found))]
    pairs = unread[:0]
    while len(unread) or len(pairs):
        waiting = unread + pairs
        least = min(waiting)[0]
        if degree(ring, least) > largest_degree(ring) or least < 0:
            return found[:0], False
        last = degree(ring, least) << ring.width * ring.variables
        due = [(pair[0], pair[1 + side]) for pair in waiting if pair[0] <= last for side in range(2)]
        unread, pairs = [pair for pair in unread if pair[0] > last], [pair for pair in pairs if pair[0] > last]
        remainders, work_limit = reduce_together(ring, found, due, active, work_limit)
        if len(remainders) and remainders[0][0][0] == 0:
            return remainders[:1], True
        first_new = len(found)
        for f in remainders:
            lead, new, smaller = f[0][0], len(found), first_new
            found.append(f)
            leads.append(lead)
            while smaller < new and not divides(ring, leads[smaller], lead):
                smaller += 1
            # What another remainder can reduce is not worth making pairs with.
            if smaller < new:
                unread.append((lead, new, new))
            elif work_limit >= 0:
                work_limit -= len(pairs) + len(active)
                _activate(ring, pairs, leads, active, new)
        if work_limit < 0:
            return found[:0], False
    return [found[k] for k in active], True


@kernel
def staircase(ring: ModularRing, basis: list[ModularPolynomial]) -> list[int]:
    """Return the monomials that no leading monomial divides, one for each solution, or none if they are too many."""
    monomials, last_variables, position = [0], [0], 0
    leads = [g[0][0] for g in basis]
    for index in range(ring.variables):
        if not len([lead for lead in leads if lead == degree(ring, lead) * variable(ring, index)]):
            return monomials[:0]
    while position < len(monomials):
        # Singular's primes mark an attempt that only its time and memory may end.
        too_many = position > MAX_SOLUTIONS and ring.prime > SMALL_PRIMES[0]
        if too_many or degree(ring, monomials[position]) + 2 > largest_degree(ring):
            return monomials[:0]
        for index in range(last_variables[position], ring.variables):
            candidate, is_outside = monomials[position] + variable(ring, index), True
            for lead in leads:
                is_outside = is_outside and not divides(ring, lead, candidate)
            if is_outside:
                monomials.append(candidate)
                last_variables.append(index)
        position += 1
    return monomials


@kernel
def count_values(ring: ModularRing, f: ModularPolynomial, basis: list[ModularPolynomial], monomials: list[int]) -> int:
    """Return the degree of the minimal polynomial of f on the solutions; `monomials` is the staircase."""
    reduced = normal_form(ring, f, basis)
    if not len(reduced) or reduced[0][0] == 0:
        return 1
    count = len(monomials)
    powers, power = matrix(count, count), constant(1)
    for row in range(count):
        for monomial, coefficient in power:
            powers[row][monomials.index(monomial)] = coefficient
        if row + 1 < count:
            power = normal_form(ring, product(power, reduced, ring.prime), basis) if row else reduced
    return rank(powers, count, count, ring.prime)
