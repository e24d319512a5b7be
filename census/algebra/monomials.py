"""In kernels, a polynomial modulo a prime is a list of (monomial, coefficient), with the largest monomial first.

A monomial is one integer: its degree in the high bits, less its exponents packed into the low bits. Adding two
multiplies them, and comparing two is the graded reverse lexicographic order.
"""

from typing import NamedTuple

from census.kernels.field import invert, mul, sub
from census.kernels.jit import kernel, word_bits

ModularPolynomial = list[tuple[int, int]]


class ModularRing(NamedTuple):
    variables: int
    prime: int
    # One exponent has this many bits. The top one stays clear, to catch the borrow in `divides`.
    width: int
    guards: int


@kernel
def make_ring(variables: int, prime: int) -> ModularRing:
    width = min(8, (word_bits() + 1) // (variables + 1))
    guards = 0
    for index in range(variables):
        guards |= 1 << width * index + width - 1
    return ModularRing(variables, prime, width, guards)


@kernel
def largest_degree(ring: ModularRing) -> int:
    """Return the degree up to which monomials fit."""
    return (1 << ring.width - 1) - 1 if ring.width else 0


@kernel
def variable(ring: ModularRing, index: int) -> int:
    return (1 << ring.width * ring.variables) - (1 << ring.width * index)


@kernel
def degree(ring: ModularRing, monomial: int) -> int:
    return -(-monomial >> ring.width * ring.variables)


@kernel
def divides(ring: ModularRing, divisor: int, monomial: int) -> bool:
    return (divisor - monomial) & ring.guards == 0


@kernel
def lcm(ring: ModularRing, a: int, b: int) -> int:
    """Take the larger of each pair of exponents, and add them up, on all variables at once."""
    span, top = ring.width * ring.variables, ring.width - 1
    first, second = -a & (1 << span) - 1, -b & (1 << span) - 1
    first_is_larger = (first | ring.guards) - second & ring.guards
    exponents = second ^ (first ^ second) & first_is_larger - (first_is_larger >> top)
    total = exponents * (ring.guards >> top) >> span - ring.width & (1 << ring.width) - 1
    return (total << span) - exponents


@kernel
def constant(value: int) -> ModularPolynomial:
    return [(0, value) for _ in range(1 if value else 0)]


@kernel
def subtract_multiple(
    f: ModularPolynomial, start: int, g: ModularPolynomial, shift: int, factor: int, prime: int
) -> ModularPolynomial:
    """Return f[start:] − factor · shift · g, for a monomial `shift` and a factor that is not zero."""
    i, end, count = start, len(f), 0
    result = [(0, 0)] * (end - start + len(g))
    for monomial, coefficient in g:
        monomial += shift
        while i < end and f[i][0] > monomial:
            result[count] = f[i]
            count += 1
            i += 1
        value = 0
        if i < end and f[i][0] == monomial:
            value = f[i][1]
            i += 1
        value = sub(value, mul(factor, coefficient, prime), prime)
        if value:
            result[count] = (monomial, value)
            count += 1
    while i < end:
        result[count] = f[i]
        count += 1
        i += 1
    del result[count:]
    return result


@kernel
def add_term(f: ModularPolynomial, monomial: int, coefficient: int) -> None:
    """Give f a term whose monomial it lacks."""
    if coefficient:
        position = len(f)
        f.append((monomial, coefficient))
        while position and f[position - 1][0] < monomial:
            f[position] = f[position - 1]
            position -= 1
        f[position] = (monomial, coefficient)


@kernel
def product(f: ModularPolynomial, g: ModularPolynomial, prime: int) -> ModularPolynomial:
    result = f[:0]
    for monomial, coefficient in f:
        result = subtract_multiple(result, 0, g, monomial, prime - coefficient, prime)
    return result


@kernel
def monic(f: ModularPolynomial, prime: int) -> ModularPolynomial:
    scale = invert(f[0][1], prime)
    return [(monomial, mul(coefficient, scale, prime)) for monomial, coefficient in f]
