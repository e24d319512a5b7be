"""Make, relabel and print FLINT's integer polynomials in the entries of a covariance matrix.

Nodes are 0..n-1, and the covariance of nodes i ≤ j is the variable `s_{i+1}_{j+1}`. Scaling a node preserves every
model, so each constraint has a multidegree: the number of times that each node occurs in any one of its terms.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, groupby
from typing import Any, TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from census.kernels.jit import Matrix

Polynomial: TypeAlias = fmpz_mpoly

# Longer sums are nested: that shortens them, and sympy cannot read a flat sum of thousands of terms.
FLAT_TERMS = 100
_COVARIANCE = re.compile(r"(s_\d+_\d+)")


def covariance_name(a: int, b: int) -> str:
    return f"s_{min(a, b) + 1}_{max(a, b) + 1}"


def coefficient_name(tail: int, head: int) -> str:
    return f"l_{tail + 1}_{head + 1}"


@cache
def covariance_pairs(n: int) -> tuple[tuple[int, int], ...]:
    """Return the pairs a ≤ b in the order of the ring's variables: row by row."""
    return tuple(combinations_with_replacement(range(n), 2))


def covariance_entries(sigma: Matrix) -> list[Any]:
    """Return a symmetric matrix as a point: its entries in the order of the ring's variables."""
    return [sigma[a][b] for a, b in covariance_pairs(len(sigma))]


def identity(n: int) -> list[int]:
    """Return the identity matrix as a point."""
    return [int(a == b) for a, b in covariance_pairs(n)]


@cache
def covariance_ring(n: int, unknowns: tuple[str, ...] = ()) -> fmpz_mpoly_ctx:
    """Return the polynomials in the covariances of n nodes, followed by `unknowns`, in lexicographic order."""
    return fmpz_mpoly_ctx.get((*(covariance_name(*pair) for pair in covariance_pairs(n)), *unknowns), "lex")


@cache
def covariance_matrix(n: int, unknowns: tuple[str, ...] = ()) -> tuple[tuple[Polynomial, ...], ...]:
    """Return the symbolic Σ, with entries in `covariance_ring(n, unknowns)`."""
    entries = dict(zip(covariance_pairs(n), covariance_ring(n, unknowns).gens(), strict=False))
    return tuple(tuple(entries[min(a, b), max(a, b)] for b in range(n)) for a in range(n))


def determinant(square: Sequence[Sequence[Any]]) -> Any:
    """Return the determinant of a small matrix over any ring, without division. An empty one has 1."""
    if not square:
        return 1
    minors = {1 << column: entry for column, entry in enumerate(square[0]) if entry != 0}
    for row in square[1:]:
        larger: dict[int, Any] = {}
        for columns, smaller in minors.items():
            for column, entry in enumerate(row):
                if not columns >> column & 1 and entry != 0:
                    term = (-entry if (columns >> column).bit_count() % 2 else entry) * smaller
                    key = columns | 1 << column
                    larger[key] = larger[key] + term if key in larger else term
        minors = larger
    return minors.popitem()[1] if minors else square[0][0] * 0


def minor(n: int, rows: Sequence[int], columns: Sequence[int]) -> Polynomial:
    """Return det Σ[rows, columns]."""
    sigma = covariance_matrix(n)
    return covariance_ring(n).constant(1) * determinant([[sigma[a][b] for b in columns] for a in rows])


def normalised(polynomial: Polynomial) -> Polynomial:
    """Return the multiple with coprime coefficients, of which the first is positive."""
    primitive = polynomial.primitive()[1]
    return -primitive if primitive.leading_coefficient() < 0 else primitive


def distinct(polynomials: Iterable[Polynomial]) -> list[Polynomial]:
    """Return the polynomials normalised and without repeats, by degree and then by length."""
    kept: list[Polynomial] = []
    for polynomial in map(normalised, polynomials):
        if polynomial not in kept:
            kept.append(polynomial)
    return sorted(kept, key=lambda polynomial: (polynomial.total_degree(), len(polynomial)))


@cache
def all_minors(n: int) -> tuple[Polynomial, ...]:
    """Return the minors of Σ, the small ones first. A minor and its transpose count as one."""
    subsets = [combinations(range(n), order) for order in range(1, n + 1)]
    return tuple(minor(n, *pair) for sets in subsets for pair in combinations_with_replacement(sets, 2))


@cache
def principal_minors(n: int) -> tuple[Polynomial, ...]:
    """Return the minors with equal rows and columns, the small ones first. All are positive on covariance matrices."""
    return tuple(minor(n, nodes, nodes) for order in range(1, n + 1) for nodes in combinations(range(n), order))


def multidegree(polynomial: Polynomial, n: int) -> tuple[int, ...]:
    """Return how often each node occurs in the first term; a variance counts twice."""
    degrees = [0] * n
    for (a, b), exponent in zip(covariance_pairs(n), polynomial.monomial(0), strict=False):
        degrees[a] += int(exponent)
        degrees[b] += int(exponent)
    return tuple(degrees)


def relabel(polynomial: Polynomial, images: Sequence[int]) -> Polynomial:
    """Return the polynomial of `covariance_ring(len(images))` in which node v is called images[v]."""
    n = len(images)
    sigma = covariance_matrix(n)
    return polynomial.compose(*(sigma[images[a]][images[b]] for a, b in covariance_pairs(n)))


def evaluate(polynomial: Polynomial, sigma: Matrix, prime: int) -> int:
    """Return the value modulo `prime` of a polynomial of `covariance_ring(len(sigma))`."""
    return int(polynomial(*map(int, covariance_entries(sigma)))) % prime


def to_text(polynomial: Polynomial) -> str:
    """Return text that `from_text` and `sympy.sympify` read. A long sum is nested, with common factors taken out.

    `Formula.of_polynomial` nests alike, but its trees take five times as long, and a build writes millions of terms.
    """
    if len(polynomial) <= FLAT_TERMS:
        return str(polynomial).replace("^", "**")
    terms = list(zip(polynomial.monoms(), map(int, polynomial.coeffs()), strict=True))
    return _nested(terms, polynomial.context().names(), 0).removeprefix("+")


def _power(name: str, exponent: int) -> str:
    return "" if exponent == 0 else f"*{name}" if exponent == 1 else f"*{name}**{exponent}"


def _nested(terms: list[tuple[Any, int]], names: Sequence[str], start: int) -> str:
    """Return signed summands for terms that agree in the variables before `start`, which are left out."""
    summands = []
    for _, grouped in groupby(terms, key=lambda term: term[0][start]):
        group = list(grouped)
        (first, coefficient), last = group[0], group[-1][0]
        end = next((i for i in range(start, len(names)) if first[i] != last[i]), len(names))
        common = "".join(map(_power, names[start:end], first[start:end]))
        if len(group) == 1:
            unit = abs(coefficient) == 1 and common
            summands.append(f"{coefficient:+}"[0] + common[1:] if unit else f"{coefficient:+}{common}")
        elif common:
            summands.append(f"+{common[1:]}*({_nested(group, names, end).removeprefix('+')})")
        else:
            summands.append(_nested(group, names, end))
    return "".join(summands)


def from_text(text: str, ring: fmpz_mpoly_ctx) -> Polynomial:
    return fmpz_mpoly(text.replace("**", "^"), ring)


def relabel_text(text: str, images: Sequence[int] | Mapping[int, int]) -> str:
    """Return the text in which the covariances call node v images[v]. Nothing is parsed, and terms keep their order."""
    pieces = _COVARIANCE.split(text)
    renamed = {}
    for name in set(pieces[1::2]):
        _, a, b = name.split("_")
        renamed[name] = covariance_name(images[int(a) - 1], images[int(b) - 1])
    pieces[1::2] = map(renamed.__getitem__, pieces[1::2])
    return "".join(pieces)
